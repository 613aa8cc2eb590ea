raypick_need_catch2()

add_library(raypick_test_main STATIC support/main.cpp)
target_include_directories(raypick_test_main PUBLIC .)
target_link_libraries(raypick_test_main PUBLIC Catch2::Catch2 raypick_models)
target_compile_options(raypick_test_main PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# One program for each folder, compiled as one unit so that the library and Catch2 are parsed once.
function(raypick_test name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(test_${name} PRIVATE raypick_test_main)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# Runs a test with floating-point traps unmasked. An optimising Clang assumes that nothing traps, and so computes
# quotients that the code never asked for.
function(raypick_unmask_traps name)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU OR name STREQUAL flags_O0)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT RAYPICK_TRAPS=1)
  endif()
endfunction()

add_custom_target(suites)
foreach(folder core view shapes mesh bvh fields scene select gpu threads)
  raypick_test(${folder} ${folder})
  set_tests_properties(${folder} PROPERTIES LABELS suite)
  raypick_unmask_traps(${folder})
  add_dependencies(suites test_${folder})
endforeach()

# These would each compile most of the library, so they share one copy of it. The rest use it header-only.
foreach(folder fields scene select)
  target_link_libraries(test_${folder} PRIVATE raypick::compiled)
endforeach()
# These run for so short a time that optimising them would cost far more than it saved.
foreach(folder core view shapes mesh gpu)
  target_compile_options(test_${folder} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
endforeach()
option(RAYPICK_TEST_THREADS_ALONE "Only test_threads will be built, so it has nothing to share the library with" OFF)
if(NOT RAYPICK_TEST_THREADS_ALONE)
  target_link_libraries(test_threads PRIVATE raypick::compiled)
endif()
set_tests_properties(select PROPERTIES COST 50)  # the slowest tests start first

add_library(raypick_test_allocations OBJECT support/allocations.cpp)
target_link_libraries(raypick_test_allocations PRIVATE raypick_test_main)
target_link_libraries(test_bvh PRIVATE raypick_test_allocations)
target_link_libraries(test_scene PRIVATE raypick_test_allocations)
find_package(Threads REQUIRED)
target_link_libraries(test_threads PRIVATE Threads::Threads)
set_source_files_properties(core/hostile_macros.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The guarantees must hold under the user's compiler flags, so flags/ is built several ways.
function(raypick_flags_test name)
  raypick_test(flags_${name} flags)
  target_link_libraries(test_flags_${name} PRIVATE raypick_files)
  target_compile_options(test_flags_${name} PRIVATE ${ARGN})
  target_link_options(test_flags_${name} PRIVATE ${ARGN})
  set_tests_properties(flags_${name} PROPERTIES LABELS flags)
  add_dependencies(flags_tests test_flags_${name})
endfunction()

add_custom_target(flags_tests)
option(RAYPICK_TEST_FLAGS "Build tests/flags with several sets of compiler flags, not just the current one" ON)
if(NOT RAYPICK_TEST_FLAGS)
  raypick_flags_test(current)
  target_link_libraries(test_flags_current PRIVATE raypick::compiled)
elseif(MSVC)
  raypick_flags_test(fast_math /fp:fast)
else()
  if(NOT CMAKE_CROSSCOMPILING)
    set(native -march=native)
  endif()
  # Between them, these three run batches and heightfields on SSE2, on AVX2, and on the best that there is.
  raypick_flags_test(O0 -O0 -DRAYPICK_NO_DISPATCH)
  # Unoptimised, the real models would take a minute.
  set_tests_properties(flags_O0 PROPERTIES COST 200 ENVIRONMENT_MODIFICATION RAYPICK_MODELS=unset:)
  raypick_flags_test(O3_native -O3 ${native} -ffp-contract=fast)
  raypick_flags_test(fast_math -O3 ${native} -ffast-math -DRAYPICK_NO_AVX512)
  foreach(name flags_O0 flags_O3_native)
    raypick_unmask_traps(${name})
    target_compile_definitions(test_${name} PRIVATE $<$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>:TEST_STACK>)
  endforeach()
endif()

# Stands in for a test that lacks something. With RAYPICK_REQUIRE_GPU in the environment, a skip is a failure.
function(raypick_skipped_test name label missing)
  if(RAYPICK_GPU AND DEFINED ENV{RAYPICK_REQUIRE_GPU})
    message(FATAL_ERROR "RAYPICK_REQUIRE_GPU is set, but the test '${name}' cannot run: ${missing} is missing")
  elseif(RAYPICK_GPU)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${missing} is missing")
    set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION skipped)
  endif()
endfunction()

set(test_files TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}/examples/files/")
find_path(RAYPICK_ASSIMP_MODELS glTF2 PATHS /usr/share/assimp/models DOC "The folder of Assimp's test models")

add_subdirectory(drivers)

# editor/ works the editor example with real pointer events.
find_program(RAYPICK_XVFB Xvfb)
find_program(RAYPICK_XDOTOOL xdotool)
if(TARGET editor AND TARGET assimp::assimp AND RAYPICK_XVFB AND RAYPICK_XDOTOOL AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  raypick_test(editor editor)
  add_dependencies(test_editor editor)
  target_compile_definitions(test_editor PRIVATE ${test_files}
    EDITOR="$<TARGET_FILE:editor>" XVFB="${RAYPICK_XVFB}" XDOTOOL="${RAYPICK_XDOTOOL}")
  set_tests_properties(editor PROPERTIES LABELS editor COST 100)
elseif(RAYPICK_BUILD_EXAMPLES)
  raypick_skipped_test(editor editor "Linux, Xvfb, xdotool or a library of the editor's")
endif()

# web/ works the live page with real pointer events. It leaves its screenshots in this folder.
if(TARGET web)
  find_program(RAYPICK_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED DOC "A Python with Selenium and Pillow")
  add_test(NAME web COMMAND ${RAYPICK_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/web/page.py $<TARGET_FILE_DIR:web> screenshots)
  set_tests_properties(web PROPERTIES LABELS web)
endif()

add_subdirectory(api)
add_test(NAME layout
  COMMAND ${CMAKE_COMMAND} -DINCLUDE=${PROJECT_SOURCE_DIR}/include -P ${CMAKE_CURRENT_SOURCE_DIR}/layout/check.cmake)
add_test(NAME layout_faults
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/layout_faults -P ${CMAKE_CURRENT_SOURCE_DIR}/layout/faults.cmake)
if(RAYPICK_TEST_FLAGS AND NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
  set(includes $<TARGET_PROPERTY:raypick,INTERFACE_INCLUDE_DIRECTORIES>)
  add_test(NAME misuse COMMAND ${CMAKE_COMMAND}
    "-DCOMMAND=${CMAKE_CXX_COMPILER};-std=c++20;-fsyntax-only;-w;-I$<JOIN:${includes},;-I>"
    -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/misuse/slips.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse/check.cmake)
  add_test(NAME misuse_cpp17 COMMAND ${CMAKE_COMMAND}
    "-DCOMMAND=${CMAKE_CXX_COMPILER};-std=c++17;-fsyntax-only;-I$<JOIN:${includes},;-I>"
    -DREFERENCE=${PROJECT_SOURCE_DIR}/docs/reference.md -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse/cpp17.cmake)
  add_test(NAME instruction_sets COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DHEADER=${PROJECT_SOURCE_DIR}/include/raypick/detail/simd/targets.hpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/portability/instruction_sets.cmake)
  add_test(NAME misuse_link COMMAND ${CMAKE_COMMAND}
    "-DCOMMAND=${CMAKE_CXX_COMPILER};-std=c++20;-I$<JOIN:${includes},;-I>"
    -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/packaging/main.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse/link.cmake)
  find_program(RAYPICK_CLANG clang++)
  if(RAYPICK_CLANG)
    add_test(NAME misuse_dangling COMMAND ${RAYPICK_CLANG} -std=c++20 -fsyntax-only -DRAYPICK_SEPARATE_COMPILATION
      -Xclang -verify "-I$<JOIN:${includes},;-I>" ${CMAKE_CURRENT_SOURCE_DIR}/misuse/dangling.cpp COMMAND_EXPAND_LISTS)
  endif()
  add_subdirectory(plugin)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_subdirectory(mixed)
  endif()
endif()

add_subdirectory(docs)
add_subdirectory(fuzz)
if(RAYPICK_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
