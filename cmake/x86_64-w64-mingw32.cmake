# Cross-compiles for Windows with Debian's MinGW-w64, and runs the tests under Wine, which needs a display.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_PROJECT_raypick_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/host_headers.cmake)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
