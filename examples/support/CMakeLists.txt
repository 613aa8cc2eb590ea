# Models and pictures, for the examples, the tests and the benchmarks.
raypick_need_example_libraries()

add_library(raypick_models STATIC models.cpp noise.cpp)
target_include_directories(raypick_models PUBLIC ..)
target_link_libraries(raypick_models PUBLIC raypick::raypick raypick_warnings)

add_library(raypick_files STATIC picture.cpp third_party.cpp)
target_link_libraries(raypick_files PUBLIC raypick_models PRIVATE raypick_deps::stb)

# Whole scenes from files, with their materials and animations. Only what links it builds it.
add_library(raypick_assets STATIC EXCLUDE_FROM_ALL asset_shapes.cpp instances.cpp texture.cpp)
target_link_libraries(raypick_assets PUBLIC raypick_files raypick::compiled PRIVATE raypick_deps::stb)

if(TARGET assimp::assimp)
  target_sources(raypick_files PRIVATE assimp_file.cpp files.cpp prepared_file.cpp triangulate.cpp)
  target_sources(raypick_assets PRIVATE assimp_asset.cpp assimp_material.cpp third_party_reader.cpp)
  target_link_libraries(raypick_files PUBLIC assimp::assimp)
else()
  target_sources(raypick_files PRIVATE no_assimp.cpp)
endif()

set_target_properties(raypick_files raypick_assets PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(third_party.cpp third_party_reader.cpp PROPERTIES COMPILE_OPTIONS -w SKIP_UNITY_BUILD_INCLUSION ON)

set(raypick_apis "" CACHE INTERNAL "")
if(RAYPICK_GPU)
  add_subdirectory(gpu)
endif()
