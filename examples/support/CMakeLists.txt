# Models and pictures, for the examples, the tests and the benchmarks.
raypick_need_example_libraries()

add_library(raypick_models STATIC models.cpp noise.cpp)
target_include_directories(raypick_models PUBLIC ..)
target_link_libraries(raypick_models PUBLIC raypick::raypick raypick_warnings)

add_library(raypick_files STATIC obj.cpp picture.cpp third_party.cpp)
target_link_libraries(raypick_files PUBLIC raypick_models PRIVATE raypick_deps::tinyobjloader raypick_deps::stb)
set_source_files_properties(third_party.cpp PROPERTIES COMPILE_OPTIONS -w SKIP_UNITY_BUILD_INCLUSION ON)

if(RAYPICK_GPU)
  add_subdirectory(gpu)
endif()
