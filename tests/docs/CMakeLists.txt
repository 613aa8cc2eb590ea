# Compiles and runs every C++ snippet of the README and the manual.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(
  OUTPUT snippets.cpp
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=snippets.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake
  DEPENDS ${pages} extract.cmake
  VERBATIM)
add_executable(test_docs snippets.cpp)
target_link_libraries(test_docs PRIVATE raypick::compiled raypick_test_main)
target_compile_options(test_docs PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/W1,-O0>)
set_source_files_properties(snippets.cpp PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wno-unused;-Wno-shadow>")
add_test(NAME docs COMMAND test_docs)

add_test(NAME docs_quotes
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/quotes.cmake)

# The tutorial's stand-alone file: against the library, and then with GLM and nothing else.
set(unoptimised $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
raypick_test(tutorial ../tutorial)
add_executable(test_tutorial_alone ../tutorial/alone/main.cpp)
set_target_properties(test_tutorial_alone PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF UNITY_BUILD OFF)
target_link_libraries(test_tutorial_alone PRIVATE glm::glm raypick_warnings)
add_test(NAME tutorial_alone COMMAND test_tutorial_alone)
set_tests_properties(tutorial_alone PROPERTIES PASS_REGULAR_EXPRESSION "^object 1 at t = 10\\.50")
foreach(target test_tutorial test_tutorial_alone)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/docs/tutorial)
  target_compile_options(${target} PRIVATE ${unoptimised})
endforeach()

if(RAYPICK_GPU)
  add_subdirectory(recipes)
endif()
