# The target editor exists only if all that it needs is installed.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(RAYPICK_EDITOR QUIET IMPORTED_TARGET glfw3 epoxy imgui)
endif()
if(NOT RAYPICK_EDITOR_FOUND)
  message(NOTICE "raypick: leaving out the editor, which needs pkg-config, GLFW, libepoxy and Dear ImGui")
  return()
endif()

add_executable(editor
  cards.cpp cpu_picker.cpp editor.cpp gizmo.cpp gpu_picker.cpp log.cpp main.cpp meshes.cpp parts.cpp renderer.cpp
  terrain.cpp ui.cpp uploads.cpp window.cpp world.cpp)
set_target_properties(editor PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(editor PRIVATE raypick_assets raypick_deps::CLI11 PkgConfig::RAYPICK_EDITOR ${CMAKE_DL_LIBS})

find_file(RAYPICK_EDITOR_FONT DejaVuSans.ttf PATHS /usr/share/fonts/truetype/dejavu DOC "The editor's TrueType font")
target_compile_definitions(editor PRIVATE EDITOR_FONT="${RAYPICK_EDITOR_FONT}")
