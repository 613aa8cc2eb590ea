find_package(benchmark REQUIRED)
find_package(nanoflann REQUIRED)
find_package(embree 4 QUIET)
if(NOT embree_FOUND)
  find_package(embree 3 REQUIRED)
endif()
message(STATUS "raypick: benchmarks run beside Embree ${embree_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(benchmarks ${sources})
target_include_directories(benchmarks PRIVATE .)
find_package(Threads REQUIRED)
target_link_libraries(benchmarks PRIVATE raypick_files raypick_deps::CLI11 benchmark::benchmark embree
  nanoflann::nanoflann Threads::Threads)

# The real house and engine are among Assimp's test models.
find_path(RAYPICK_ASSIMP_MODELS glTF2 PATHS /usr/share/assimp/models DOC "The folder of Assimp's test models" REQUIRED)
target_compile_definitions(benchmarks PRIVATE ASSIMP_MODELS="${RAYPICK_ASSIMP_MODELS}")

set(includes "$<JOIN:$<TARGET_PROPERTY:raypick,INTERFACE_INCLUDE_DIRECTORIES>,' -I'>")
target_compile_definitions(benchmarks PRIVATE
  "COMPILE=\"'${CMAKE_CXX_COMPILER}' -std=c++20 -O2 -I'${includes}' -c -o /dev/null -x c++\""
  PICK_FILE="${CMAKE_CURRENT_SOURCE_DIR}/compiled/pick.cpp")
add_library(benchmark_compiled OBJECT EXCLUDE_FROM_ALL compiled/pick.cpp)  # so that lint sees it
target_link_libraries(benchmark_compiled PRIVATE raypick::raypick)

foreach(way optimised debug debug_separate)
  add_executable(frame_${way} compiled/frame.cpp)
  target_link_libraries(frame_${way} PRIVATE raypick_models)
  add_dependencies(benchmarks frame_${way})
endforeach()
target_compile_options(frame_debug PRIVATE -O0)
target_compile_options(frame_debug_separate PRIVATE -O0)
target_link_libraries(frame_debug_separate PRIVATE raypick::compiled)
set_target_properties(frame_debug frame_optimised PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # lint it once
target_compile_definitions(benchmarks PRIVATE PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}")

# An Embree from a Conda environment needs that environment's C++ library, which lies beside it.
cmake_path(ABSOLUTE_PATH embree_DIR OUTPUT_VARIABLE embree_config)
if(EXISTS ${embree_config}/../../libstdc++.so.6)
  target_link_libraries(benchmarks PRIVATE ${embree_config}/../../libstdc++.so.6)
endif()

if(vulkan IN_LIST raypick_apis)
  target_link_libraries(benchmarks PRIVATE raypick_gpu)
  set_source_files_properties(gpu.cpp PROPERTIES COMPILE_DEFINITIONS RAYPICK_HAS_GPU)
endif()
