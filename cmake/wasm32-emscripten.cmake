# Compiles to WebAssembly with the Emscripten that is on the PATH, and runs the tests in Chromium.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten_root OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/../tests/support/in_chromium)
include(${emscripten_root}/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_CXX_FLAGS_INIT -fwasm-exceptions)
set(CMAKE_EXE_LINKER_FLAGS_INIT "--emrun -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB")
set(CMAKE_PROJECT_raypick_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)
