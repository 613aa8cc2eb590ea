find_package(Threads REQUIRED)
add_executable(test_api main.cpp)
target_link_libraries(test_api PRIVATE raypick::raypick raypick_warnings Threads::Threads)
target_compile_definitions(test_api PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
target_compile_options(test_api PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0 -fno-exceptions>)
target_compile_definitions(test_api PRIVATE RAYPICK_NO_AVX512)
add_test(NAME api COMMAND test_api)

# The same program with separate compilation.
add_executable(test_api_separate main.cpp)
target_link_libraries(test_api_separate PRIVATE raypick::compiled raypick_warnings Threads::Threads)
target_compile_options(test_api_separate PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
set_target_properties(test_api_separate PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # lint it once
add_test(NAME api_separate COMMAND test_api_separate)

# It also uses the backend of each graphics API that is installed.
foreach(api IN LISTS raypick_apis)
  string(TOUPPER ${api} name)
  target_compile_definitions(test_api PRIVATE API_HAS_${name})
  target_link_libraries(test_api PRIVATE $<TARGET_NAME_IF_EXISTS:raypick_deps::${api}>)
endforeach()
