# Adds the Direct3D renderers to the lists of CMakeLists.txt: 11 and 12 on Windows, and 12 through vkd3d elsewhere.
#
# Few Linux systems have a compiler for HLSL, so its output is kept beside ids.hlsl. To make that again, copy
# id_texel.hlsl from this folder's build directory, and run either of these for `vs` and then for `ps`:
#
#     vkd3d-compiler -x hlsl -b dxbc-tpf -p vs_5_0 -e vs -o ids.vs.dxbc ids.hlsl    (version 2.1 made these files)
#     fxc /T vs_5_0 /E vs /Fo ids.vs.dxbc ids.hlsl
set(compiled_from 02753685853c6c9f21c35b23548afc0c3c91abb3)
file(READ ids.hlsl shaders)
file(READ ${generated}/id_texel.hlsl id_function)
string(REGEX REPLACE "//[^\n]*|[ \r\n]" "" hlsl "${id_function}${shaders}")
string(SHA1 hash "${hlsl}")
if(NOT hash STREQUAL compiled_from)
  message(FATAL_ERROR "raypick: the HLSL has changed. Compile it again as ${CMAKE_CURRENT_LIST_FILE} says, and put ${hash} there")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ids.hlsl ids.vs.dxbc ids.ps.dxbc)
foreach(stage vs ps)
  file(READ ids.${stage}.dxbc bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  file(CONFIGURE OUTPUT ids.${stage}.inc CONTENT "${bytes}\n")
endforeach()

find_path(RAYPICK_VKD3D_INCLUDE_DIR vkd3d_utils.h PATH_SUFFIXES vkd3d)
find_library(RAYPICK_VKD3D vkd3d-utils)
if(WIN32)
  list(APPEND apis d3d11 d3d12)
  list(APPEND sources direct3d.cpp d3d11_renderer.cpp d3d12_renderer.cpp)
  list(APPEND libraries d3d11 d3d12)
elseif(RAYPICK_VKD3D_INCLUDE_DIR AND RAYPICK_VKD3D AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  # vkd3d's header has another name. Without these macros it returns structs wrongly to C++, and defines `min`.
  file(CONFIGURE OUTPUT vkd3d/d3d12.h CONTENT "#pragma once
#define WIDL_EXPLICIT_AGGREGATE_RETURNS
#define NOMINMAX
#define typeof __typeof__
#include <vkd3d_utils.h>
")
  add_library(raypick_deps::d3d12 INTERFACE IMPORTED GLOBAL)
  target_include_directories(raypick_deps::d3d12 INTERFACE ${generated}/vkd3d ${RAYPICK_VKD3D_INCLUDE_DIR})
  list(APPEND apis d3d12)
  list(APPEND sources direct3d.cpp d3d12_renderer.cpp)
  list(APPEND libraries raypick_deps::d3d12 ${RAYPICK_VKD3D})
endif()
