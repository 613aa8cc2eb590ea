function(raypick_example name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE raypick_files raypick_deps::CLI11)
endfunction()

raypick_example(demo)
raypick_example(lasso)
raypick_example(sculpt)
