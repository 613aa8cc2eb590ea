# Runs each example as a user would. `pattern` must appear in what it prints.
function(raypick_example_test name pattern)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}" LABELS examples)
endfunction()

set(small --size 80 60)
raypick_example_test(demo_built_in "front face.*wrote a.png" demo ${small} -o a.png)
raypick_example_test(demo_miss "nothing is under the cursor" demo ${small} --cursor 1 1 -o d.png)
raypick_example_test(demo_bad_cursor "error: --cursor is outside" demo --cursor 900 1)
raypick_example_test(faces "12 triangles, 6 faces.*wrote f.png" faces --size 60 -o f.png)
raypick_example_test(lasso "faces through.*wrote l-front.png.*wrote l-side.png" lasso --prefix l)
raypick_example_test(sculpt "raised.*dug.*wrote s-before.png.*wrote s-after.png" sculpt --prefix s)
raypick_example_test(demo_bad_output "error: cannot write" demo ${small} -o missing/e.png)

if(TARGET raypick_gpu)
  foreach(api opengl vulkan)
    raypick_example_test(${api} "CPU: +object 2.*ID attachment: object 2.*compute: +object 2" ${api})
    set_tests_properties(${api} PROPERTIES LABELS gpu)
    if(NOT DEFINED ENV{RAYPICK_REQUIRE_GPU})
      set_tests_properties(${api} PROPERTIES SKIP_REGULAR_EXPRESSION "error: there is no")
    endif()
  endforeach()
endif()

if(TARGET editor AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  raypick_example_test(editor_no_display "error: there is no display"
    ${CMAKE_COMMAND} -E env --unset=DISPLAY --unset=WAYLAND_DISPLAY --unset=XDG_RUNTIME_DIR $<TARGET_FILE:editor>)
endif()

# The rest read files.
if(NOT TARGET assimp::assimp)
  raypick_skipped_test(files examples Assimp)
  return()
endif()

raypick_test(files .)
target_link_libraries(test_files PRIVATE raypick_assets)
target_compile_definitions(test_files PRIVATE ${test_files})
target_compile_options(test_files PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
set_tests_properties(files PROPERTIES LABELS examples)

# Two quads, one behind the other. The centre of the picture is on the second triangle of the nearer one.
set(quads "v -2 -2 -1\nv 2 -2 -1\nv 2 2 -1\nv -2 2 -1\nv -2 -2 1\nv 2 -2 1\nv 2 1 1\nv -2 2 1\nf 1 2 3\nf 1 3 4\nf 5 6 8\nf 6 7 8\n")
string(ASCII 239 187 191 byte_order_mark)
string(REPLACE "\n" "\r\n" windows_quads "${byte_order_mark}${quads}")
set(here ${CMAKE_CURRENT_BINARY_DIR})
file(WRITE ${here}/quads.obj "${quads}")
file(WRITE ${here}/windows_quads.obj "${windows_quads}")
file(WRITE ${here}/bad_index.obj "${quads}f 1 2 99\n")
file(WRITE ${here}/no_faces.obj "Not a model.\n")

set(on_quad "triangle +3 .front face.*position +0.4[45][0-9]* 0.(3|29)[0-9]* 1\n.*wrote")
raypick_example_test(demo_file "${on_quad}" demo quads.obj ${small} -o b.png)
raypick_example_test(demo_windows_file "${on_quad}" demo windows_quads.obj ${small} -o c.png)
raypick_example_test(demo_bad_index "error: bad_index.obj: .*out of" demo bad_index.obj)
raypick_example_test(demo_no_faces "error: no_faces.obj: no faces" demo no_faces.obj)
raypick_example_test(lasso_no_faces "error: no_faces.obj: no faces" lasso no_faces.obj)

# The camera looks at the middle of a model's bounds, where these have a point and a line.
file(WRITE ${here}/cloud.ply "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
  "end_header\n0 0 0\n4 2 6\n2 1 3\n")
file(WRITE ${here}/lines.obj "v 0 0 0\nv 4 0 0\nv 0 2 6\nl 1 2 3\n")
set(odd --size 81 61)
raypick_example_test(demo_cloud "point +2\n.*position +2 1 3\n" demo cloud.ply ${odd} -o g.png)
raypick_example_test(demo_lines "line +1\n" demo lines.obj ${odd} -o h.png)
set(arm ${CMAKE_CURRENT_SOURCE_DIR}/files/arm.gltf)
raypick_example_test(demo_time "animation 0 lasts 2 s.*wrote" demo ${arm} --time 1 ${small} -o i.png)
raypick_example_test(demo_bad_animation "error: there is no animation 3: the model has 1" demo ${arm} --time 1 --animation 3)

if(TARGET editor)
  file(WRITE ${here}/one_point.obj "v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n")
  raypick_example_test(editor_bad_index "error: bad_index.obj: .*out of" editor bad_index.obj)
  raypick_example_test(editor_one_point "error: the model has no size" editor one_point.obj)
endif()

if(NOT RAYPICK_ASSIMP_MODELS)
  raypick_skipped_test(demo_real_files examples "the folder of Assimp's test models")
  return()
endif()

function(raypick_real_file_test name pattern file)
  raypick_example_test(demo_${name} "${pattern}" demo ${RAYPICK_ASSIMP_MODELS}/${file} ${small} -o ${name}.png)
endfunction()
raypick_real_file_test(glb "^12 triangles.*front face" glTF2/BoxTextured-glTF-Binary/BoxTextured.glb)
raypick_real_file_test(stl "^1368 triangles.*wrote" STL/Spider_binary.stl)
raypick_real_file_test(ply "^3732 triangles.*wrote" PLY/Wuson.ply)
raypick_real_file_test(dropped_faces "warning: .*out-of-range indices" glTF2/IndexOutOfRange/IndexOutOfRange.gltf)
raypick_real_file_test(missing_buffer "error: .*BoxTextured0.bin" glTF2/MissingBin/BoxTextured.gltf)
