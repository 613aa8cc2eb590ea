# Compiles each header that the reference lists as C++17 with COMMAND. It must either compile, as the shader sources do,
# or give one error, which names the standard and the tutorial's header.
file(READ ${REFERENCE} reference)
string(REGEX MATCHALL "[|] `[a-z_/]+[.]hpp`" headers "${reference}")
list(TRANSFORM headers REPLACE "[| `]" "")
list(REMOVE_DUPLICATES headers)
foreach(header raypick.hpp ${headers})
  execute_process(COMMAND ${COMMAND} -include raypick/${header} -xc++ /dev/null RESULT_VARIABLE status ERROR_VARIABLE said)
  string(REGEX MATCHALL "error: [^\n]*" errors "${said}")
  list(LENGTH errors count)
  if(NOT (count EQUAL 1 AND errors MATCHES "needs C[+][+]20.*docs/tutorial/picking.hpp") AND
     NOT (status EQUAL 0 AND header MATCHES "version|shader"))
    message(SEND_ERROR "${header} gives ${count} errors:\n${said}")
  endif()
endforeach()
