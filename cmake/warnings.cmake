# Warnings for this project's own programs. They never reach a user of raypick::raypick.
add_library(raypick_warnings INTERFACE)
if(MSVC)
  target_compile_options(raypick_warnings INTERFACE /W4 /permissive- /utf-8 /bigobj)
else()
  target_compile_options(raypick_warnings INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
endif()
