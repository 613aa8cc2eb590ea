# raypick_write_shaders(folder) writes trace.comp, id_texel.glsl and id_texel.hlsl, for compiling ahead of time.
# The headers are their one source.
function(raypick_write_shaders folder)
  set(headers ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../include/raypick/gpu)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers}/trace_shader.hpp ${headers}/id_shaders.hpp)
  file(READ ${headers}/trace_shader.hpp trace)
  file(READ ${headers}/id_shaders.hpp ids)
  set(constants glsl_trace_shader glsl_id_texel hlsl_id_texel)
  set(files trace.comp id_texel.glsl id_texel.hlsl)
  foreach(constant name IN ZIP_LISTS constants files)
    string(REGEX MATCH "${constant} = R\"\\(([^\"]*)\\)\"" found "${trace}${ids}")
    file(CONFIGURE OUTPUT ${folder}/${name} CONTENT "${CMAKE_MATCH_1}" @ONLY)
  endforeach()
endfunction()
