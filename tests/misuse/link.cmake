# Builds SOURCE for separate compilation with COMMAND, but with no implementation. The linker must name the remedy, even
# when it drops unused sections.
if(CMAKE_HOST_SYSTEM_NAME STREQUAL Linux)
  set(drop_unused -ffunction-sections -fdata-sections -Wl,--gc-sections)
endif()
execute_process(COMMAND ${COMMAND} ${drop_unused} -DRAYPICK_SEPARATE_COMPILATION ${SOURCE} -o never_linked ERROR_VARIABLE said)
if(NOT said MATCHES "include_implementation_hpp_in_one_file")
  message(FATAL_ERROR "the linker does not say what is missing:\n${said}")
endif()
