# cmake -DINCLUDE=folder -P check.cmake
#
# Checks the rules that docs/architecture.md gives for the headers in folder/raypick.
cmake_minimum_required(VERSION 3.24)

# A header includes only from its own layer and from earlier ones. The first pattern that a path matches is its layer.
set(layers
  "^(core/|detail/math/|detail/[^/]+$)"
  "^detail/simd/"
  "^(view|detail/camera)/"
  "^shapes/"
  "^detail/tree/"
  "^(mesh|bvh|detail/mesh_tree)/"
  "^(detail/)?fields/"
  "^(detail/)?scene/"
  "^detail/screen/"
  "^(detail/)?select/"
  "^(detail/)?gpu/"
  "^[^/]+$")
# These serve one top-level header each, and so are in the last layer.
set(last_layer detail/instantiations.hpp detail/printing.hpp)

# docs/guarantees.md promises that the library does none of these.
set(prints_exits_or_throws
  "std::(cout|cerr|clog|abort|exit|quick_exit|_Exit|terminate)|[^a-z_](f?printf|f?puts|perror)\\(|[^a-z_]throw ")

function(layer_of header result)
  set(number 0)
  foreach(pattern IN LISTS layers)
    math(EXPR number "${number} + 1")
    if(header MATCHES "${pattern}" AND NOT header IN_LIST last_layer)
      set(${result} ${number} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  if(NOT header IN_LIST last_layer)
    message(SEND_ERROR "${header} is in a folder that has no layer")
  endif()
  set(${result} ${number} PARENT_SCOPE)
endfunction()

# Checks the namespaces that a header opens. `code` has no comments.
function(check_namespaces header code)
  if(NOT header MATCHES "^detail/")
    if(code MATCHES "namespace +(raypick::)?detail[a-z0-9_:]* *{")
      message(SEND_ERROR "${header} is public, and opens the namespace detail")
    endif()
    return()
  endif()
  # clang-format ends each namespace with a comment that names it, and the caller has kept those as `end NAME`.
  string(REGEX REPLACE "\nnamespace raypick::detail[a-z0-9_:]* {.*\n} end raypick::detail[a-z0-9_:]*" "" outside "${code}")
  string(REPLACE "\\\n" "" outside "${outside}")  # a macro may go on over several lines
  string(REGEX REPLACE "\n#[^\n]*" "" outside "${outside}")
  string(REGEX MATCHALL "\n} end raypick::detail" ends "${code}")
  list(LENGTH ends count)
  if(outside MATCHES "[^ \n]" OR count GREATER 1)
    message(SEND_ERROR "${header} declares something public: all its code must be in one namespace raypick::detail")
  endif()
endfunction()

file(GLOB_RECURSE headers RELATIVE "${INCLUDE}/raypick" "${INCLUDE}/raypick/*.hpp")
if(NOT headers)
  message(FATAL_ERROR "there are no headers in ${INCLUDE}/raypick")
endif()

foreach(header IN LISTS headers)
  file(READ "${INCLUDE}/raypick/${header}" code)
  string(REPLACE "\n}  // namespace " "\n} end " code "${code}")
  string(REGEX REPLACE "//[^\n]*" "" code "${code}")
  check_namespaces(${header} "${code}")
  if(code MATCHES "(ObjectRecord|ShapeRecord)" AND NOT header MATCHES "^detail/scene/")
    message(SEND_ERROR "${header} reads the scene's records, which only detail/scene/ may do")
  endif()

  if(code MATCHES "${prints_exits_or_throws}")
    message(SEND_ERROR "${header} prints, exits or throws: ${CMAKE_MATCH_0}")
  endif()

  # What a public header includes after its own code may include that header in turn. No other cycle is allowed.
  string(REGEX REPLACE "\n} end raypick\n.*" "" head "${code}")
  string(REGEX MATCHALL "#include <raypick/[^>]+" needs_${header} "${head}")
  list(TRANSFORM needs_${header} REPLACE "#include <raypick/" "")

  layer_of(${header} own_layer)
  string(REGEX MATCHALL "#include <raypick/[^>]+" includes "${code}")
  list(TRANSFORM includes REPLACE "#include <raypick/" "")
  foreach(included IN LISTS includes)
    layer_of(${included} layer)
    if(layer GREATER own_layer)
      message(SEND_ERROR "${header} includes ${included}, which is in a later layer")
    endif()
  endforeach()
endforeach()

# Takes away the headers that need none of the rest, until none is left or only a cycle is.
while(headers)
  set(blocked "")
  foreach(header IN LISTS headers)
    foreach(needed IN LISTS needs_${header})
      if(needed IN_LIST headers)
        list(APPEND blocked ${header})
        break()
      endif()
    endforeach()
  endforeach()
  if(blocked STREQUAL headers)
    message(FATAL_ERROR "there is a cycle of includes among these, or below them: ${blocked}")
  endif()
  set(headers ${blocked})
endwhile()
