# Builds SOURCE for separate compilation with COMMAND, but with no implementation. The linker must name the remedy.
execute_process(COMMAND ${COMMAND} -DRAYPICK_SEPARATE_COMPILATION ${SOURCE} -o never_linked ERROR_VARIABLE said)
if(NOT said MATCHES "include_implementation_hpp_in_one_file")
  message(FATAL_ERROR "the linker does not say what is missing:\n${said}")
endif()
