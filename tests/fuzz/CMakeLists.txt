set(subjects cameras.cpp changes.cpp fields.cpp id_images.cpp meshes.cpp scenes.cpp selections.cpp target.cpp)

add_executable(test_fuzz replay.cpp ${subjects})
set_target_properties(test_fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(test_fuzz PRIVATE raypick::compiled raypick_warnings)
# It uses nearly all of the library on few inputs, so optimising would cost far more than it saved.
target_compile_options(test_fuzz PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
add_test(NAME fuzz COMMAND test_fuzz ${CMAKE_CURRENT_SOURCE_DIR}/inputs)
set_tests_properties(fuzz PROPERTIES LABELS suite)
add_dependencies(suites test_fuzz)
