# Small OpenGL and Vulkan renderers. The target raypick_gpu exists only if all that they need is installed.
find_library(RAYPICK_EPOXY epoxy)
find_package(Vulkan QUIET GLOBAL)
find_program(RAYPICK_GLSLANG glslangValidator)
if(NOT (RAYPICK_EPOXY AND Vulkan_FOUND AND RAYPICK_GLSLANG AND CMAKE_SYSTEM_NAME STREQUAL Linux))
  message(NOTICE "raypick: leaving out the GPU programs, which need Linux, libepoxy, Vulkan and glslangValidator")
  return()
endif()

raypick_write_shaders(${CMAKE_CURRENT_BINARY_DIR})

set(compiled "")
foreach(shader ${CMAKE_CURRENT_BINARY_DIR}/trace.comp ids.vert ids.frag ids.frag.hlsl)
  cmake_path(ABSOLUTE_PATH shader)
  cmake_path(GET shader FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} array)
  add_custom_command(
    OUTPUT ${name}.h
    COMMAND ${RAYPICK_GLSLANG} --quiet -V -e main -I. --vn ${array} -o ${name}.h ${shader}
    DEPENDS ${shader} ${CMAKE_CURRENT_BINARY_DIR}/id_texel.glsl ${CMAKE_CURRENT_BINARY_DIR}/id_texel.hlsl)
  list(APPEND compiled ${name}.h)
endforeach()

add_custom_target(raypick_spirv DEPENDS ${compiled})

add_library(raypick_gpu STATIC gl_renderer.cpp vulkan_context.cpp vulkan_renderer.cpp)
add_dependencies(raypick_gpu raypick_spirv)
target_include_directories(raypick_gpu SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(raypick_gpu PUBLIC raypick_models ${RAYPICK_EPOXY} Vulkan::Vulkan)
# Vulkan's structures are meant to be left zero.
set_source_files_properties(vulkan_context.cpp vulkan_renderer.cpp PROPERTIES COMPILE_OPTIONS -Wno-missing-field-initializers)
