# The live page. The target `web` leaves a folder of static files in `page`, which also works without a server.
find_path(RAYPICK_JSON_INCLUDE_DIR nlohmann/json.hpp HINTS ${host_headers} NO_CMAKE_FIND_ROOT_PATH REQUIRED)

add_executable(web answers.cpp)
target_include_directories(web SYSTEM PRIVATE ${RAYPICK_JSON_INCLUDE_DIR})
target_link_libraries(web PRIVATE raypick_models)
set_target_properties(web PROPERTIES OUTPUT_NAME raypick RUNTIME_OUTPUT_DIRECTORY page)
# Linking at -O1 does without Binaryen, of which conda-forge pairs Emscripten with too old a version.
target_link_options(web PRIVATE -O1 -Wl,--strip-all --no-entry -sSINGLE_FILE -sMODULARIZE -sEXPORT_NAME=loadRaypick -sENVIRONMENT=web
  -sEXPORTED_FUNCTIONS=_ask,_free -sEXPORTED_RUNTIME_METHODS=UTF8ToString,stringToNewUTF8 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} page/*)
foreach(file IN LISTS files)
  configure_file(${file} ${file} COPYONLY)
endforeach()
