# The `lint` target: clang-format, clang-tidy, and each library header alone with strict warnings as errors.
find_program(CLANG_FORMAT clang-format REQUIRED)
find_program(RUN_CLANG_TIDY run-clang-tidy REQUIRED)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)
file(GLOB_RECURSE programs CONFIGURE_DEPENDS tests/*.?pp examples/*.?pp benchmarks/*.?pp docs/*.?pp)

set(units "")
foreach(header IN LISTS headers)
  cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/include)
  file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
  list(APPEND units ${PROJECT_BINARY_DIR}/alone/${header}.cpp)
endforeach()
add_library(headers_alone OBJECT ${units})
set_target_properties(headers_alone PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(headers_alone PRIVATE raypick::raypick raypick_warnings)
target_compile_options(headers_alone PRIVATE -Werror -fno-exceptions -fno-rtti
  -Wsign-conversion -Wold-style-cast -Wcast-qual -Wcast-align -Wundef -Wextra-semi -Woverloaded-virtual)

# The preset joins each program's files into one unit, so that clang-tidy parses the headers once for each. Separate
# compilation leaves the heavy parts to the implementation file, where they are checked once, for both scalars.
add_custom_target(lint
  COMMAND ${CLANG_FORMAT} --dry-run --Werror ${headers} ${programs}
  COMMAND ${RUN_CLANG_TIDY} -quiet -p ${PROJECT_BINARY_DIR} -extra-arg=-DRAYPICK_SEPARATE_COMPILATION
    "^(?!.*(third_party|snippets|tutorial/alone))"
  COMMAND ${RUN_CLANG_TIDY} -quiet -p ${PROJECT_BINARY_DIR} -header-filter=/docs/tutorial/ tutorial/alone
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  USES_TERMINAL VERBATIM)
add_dependencies(lint headers_alone raypick_spirv)
