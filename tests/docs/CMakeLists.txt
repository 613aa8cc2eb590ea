# Compiles and runs every C++ snippet of the README and the manual.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(
  OUTPUT snippets.cpp
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=snippets.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake
  DEPENDS ${pages} extract.cmake
  VERBATIM)
add_executable(test_docs snippets.cpp)
target_link_libraries(test_docs PRIVATE raypick_test_main)
target_compile_options(test_docs PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/W1,-O0>)
set_source_files_properties(snippets.cpp PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-Wno-unused;-Wno-shadow>")
add_test(NAME docs COMMAND test_docs)
