# cmake -DFOLDER=scratch -P faults.cmake
#
# Shows that check.cmake refuses each kind of fault, in a library of two headers.
cmake_minimum_required(VERSION 3.24)

function(expect_refusal header text complaint)
  file(REMOVE_RECURSE "${FOLDER}")
  file(WRITE "${FOLDER}/raypick/scene/scene.hpp" "#pragma once\n#include <raypick/${header}>\n")
  file(WRITE "${FOLDER}/raypick/${header}" "#pragma once\n${text}\n")
  execute_process(COMMAND ${CMAKE_COMMAND} -DINCLUDE=${FOLDER} -P ${CMAKE_CURRENT_LIST_DIR}/check.cmake
    RESULT_VARIABLE status ERROR_VARIABLE said)
  string(REGEX REPLACE "[ \n]+" " " said "${said}")
  if(status EQUAL 0 OR NOT said MATCHES "${complaint}")
    message(SEND_ERROR "${header} should be refused with '${complaint}', and the check says: ${said}")
  endif()
endfunction()

set(detail "namespace raypick::detail {\n}  // namespace raypick::detail")
expect_refusal(core/ray.hpp "#include <raypick/view/camera.hpp>" "later layer")
expect_refusal(scene/ids.hpp "#include <raypick/scene/scene.hpp>" "cycle")
expect_refusal(core/ray.hpp "${detail}" "opens the namespace detail")
expect_refusal(detail/math/rays.hpp "namespace raypick {\n}  // namespace raypick" "something public")
expect_refusal(detail/math/rays.hpp "${detail}\nvoid stray()\n${detail}" "something public")
expect_refusal(core/ray.hpp "ObjectRecord" "records")
expect_refusal(core/ray.hpp "std::fputs(message, stderr)" "prints, exits or throws")
expect_refusal(core/ray.hpp "std::abort()" "prints, exits or throws")
expect_refusal(core/ray.hpp "throw error" "prints, exits or throws")
expect_refusal(misc/ray.hpp "" "no layer")
