# The `lint` target: clang-format, clang-tidy, and each library header alone with strict warnings as errors.
find_program(CLANG_FORMAT clang-format REQUIRED)
find_program(RUN_CLANG_TIDY run-clang-tidy REQUIRED)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)
file(GLOB_RECURSE programs CONFIGURE_DEPENDS tests/*.?pp examples/*.?pp benchmarks/*.?pp docs/*.?pp)

find_program(MINGW x86_64-w64-mingw32-g++-posix REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)
set(strict -Werror -fno-exceptions -fno-rtti
  -Wsign-conversion -Wold-style-cast -Wcast-qual -Wcast-align -Wundef -Wextra-semi -Woverloaded-virtual)

set(units "")
foreach(header IN LISTS headers)
  cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/include)
  file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
  list(APPEND units ${PROJECT_BINARY_DIR}/alone/${header}.cpp)
endforeach()
# This header exists only for Windows, so MinGW compiles it.
set(for_windows ${PROJECT_BINARY_DIR}/alone/raypick/gpu/d3d11.hpp.cpp)
list(REMOVE_ITEM units ${for_windows})
add_library(headers_alone OBJECT ${units})
set_target_properties(headers_alone PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(headers_alone PRIVATE raypick::raypick raypick_warnings raypick_deps::d3d12 raypick_deps::webgpu)
target_compile_options(headers_alone PRIVATE ${strict})
add_custom_target(windows_header_alone
  COMMAND ${MINGW} -std=c++20 -fsyntax-only $<TARGET_PROPERTY:raypick_warnings,INTERFACE_COMPILE_OPTIONS> ${strict}
    -I${PROJECT_SOURCE_DIR}/include -isystem ${host_headers} ${for_windows}
  COMMAND_EXPAND_LISTS)

# These are never built. They give clang-tidy a command for the code that is only for Windows or for a browser.
add_library(lint_windows OBJECT EXCLUDE_FROM_ALL examples/d3d11.cpp examples/support/gpu/d3d11_renderer.cpp tests/drivers/d3d11.cpp)
target_include_directories(lint_windows PRIVATE include examples tests)
execute_process(COMMAND ${MINGW} -print-file-name=include/c++ OUTPUT_VARIABLE mingw_library OUTPUT_STRIP_TRAILING_WHITESPACE)
target_include_directories(lint_windows SYSTEM PRIVATE ${host_headers} ${mingw_library} ${mingw_library}/x86_64-w64-mingw32)
target_compile_options(lint_windows PRIVATE --target=x86_64-w64-mingw32 -std=c++20)
target_link_libraries(lint_windows PRIVATE raypick_warnings)
add_library(lint_browser OBJECT EXCLUDE_FROM_ALL examples/webgl.cpp examples/support/gpu/webgl_context.cpp
  examples/web/answers.cpp)
set_source_files_properties(examples/web/answers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(lint_browser PRIVATE raypick_gpu)
target_sources(test_drivers PRIVATE tests/drivers/webgl.cpp)

# The preset joins each program's files into one unit, so that clang-tidy parses the headers once for each. Separate
# compilation leaves the heavy parts to the implementation file, where they are checked once, for both scalars.
add_custom_target(lint
  COMMAND ${CLANG_FORMAT} --dry-run --Werror ${headers} ${programs}
  COMMAND ${RUN_CLANG_TIDY} -quiet -p ${PROJECT_BINARY_DIR} -extra-arg=-DRAYPICK_SEPARATE_COMPILATION
    "^(?!.*(third_party|snippets|tutorial/alone))"
  COMMAND ${RUN_CLANG_TIDY} -quiet -p ${PROJECT_BINARY_DIR} -header-filter=/docs/tutorial/ tutorial/alone
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  USES_TERMINAL VERBATIM)
add_dependencies(lint headers_alone windows_header_alone raypick_spirv)
