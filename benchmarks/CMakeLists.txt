find_package(benchmark REQUIRED)
find_package(embree 4 QUIET)
if(NOT embree_FOUND)
  find_package(embree 3 REQUIRED)
endif()
message(STATUS "raypick: benchmarks run beside Embree ${embree_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(benchmarks ${sources})
target_include_directories(benchmarks PRIVATE .)
target_link_libraries(benchmarks PRIVATE raypick_files benchmark::benchmark embree)

# An Embree from a Conda environment needs that environment's C++ library, which lies beside it.
cmake_path(ABSOLUTE_PATH embree_DIR OUTPUT_VARIABLE embree_config)
if(EXISTS ${embree_config}/../../libstdc++.so.6)
  target_link_libraries(benchmarks PRIVATE ${embree_config}/../../libstdc++.so.6)
endif()

if(TARGET raypick_gpu)
  target_link_libraries(benchmarks PRIVATE raypick_gpu)
  set_source_files_properties(gpu.cpp PROPERTIES COMPILE_DEFINITIONS RAYPICK_HAS_GPU)
endif()
