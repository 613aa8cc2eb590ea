# cmake -DCOMPILER=c++ -DHEADER=targets.hpp -P instruction_sets.cmake
#
# Preprocesses HEADER with the macros of compilers that cannot all be run here, and checks which instruction sets it chooses.
function(expect chosen)
  list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE macros)
  execute_process(COMMAND ${COMPILER} -undef -w -E -dM ${macros} -xc++ ${HEADER} OUTPUT_VARIABLE defined COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "RAYPICK_(HAS|DISPATCHES)_[A-Z0-9]+" found "${defined}")
  list(TRANSFORM found REPLACE "RAYPICK_(HAS_)?" "")
  list(SORT found)
  if(NOT found STREQUAL chosen)
    message(SEND_ERROR "with ${ARGN} it chooses '${found}', not '${chosen}'")
  endif()
endfunction()

set(gcc_x64 __GNUC__ __x86_64__ __SSE2__)
set(avx2 __AVX2__ __FMA__)
set(msvc _MSC_VER _WIN32)
expect("AVX2;DISPATCHES_AVX2;SSE2" ${gcc_x64})
expect("AVX2;AVX512;DISPATCHES_AVX2;SSE2" ${gcc_x64} __OPTIMIZE__)
expect("AVX2;DISPATCHES_AVX2;SSE2" ${gcc_x64} __OPTIMIZE__ RAYPICK_NO_AVX512)
expect("SSE2" ${gcc_x64} RAYPICK_NO_DISPATCH)
expect("AVX2;SSE2" ${gcc_x64} ${avx2} RAYPICK_NO_DISPATCH)
expect("" ${gcc_x64} ${avx2} RAYPICK_NO_SIMD)
expect("NEON" __GNUC__ __aarch64__ __ARM_NEON)

# MinGW and Cygwin, with GCC and then with Clang.
expect("SSE2" ${gcc_x64} _WIN32 _M_X64)
expect("SSE2" ${gcc_x64} _WIN32 _M_X64 ${avx2})
expect("SSE2" ${gcc_x64} __CYGWIN__)
expect("AVX2;SSE2" ${gcc_x64} __clang__ _WIN32 ${avx2})

# MSVC, and then clang-cl.
expect("AVX2;DISPATCHES_AVX2;SSE2" ${msvc} _M_X64)
expect("AVX2;DISPATCHES_AVX2;SSE2" ${msvc} _M_X64 __AVX2__)
expect("AVX2;SSE2" ${msvc} _M_X64 __AVX2__ RAYPICK_NO_DISPATCH)
expect("NEON" ${msvc} _M_ARM64)
expect("NEON" ${msvc} _M_ARM64EC _M_X64)
expect("SSE2" ${msvc} __clang__ _M_X64 __x86_64__ __SSE2__)
expect("NEON" ${msvc} __clang__ _M_ARM64EC _M_X64 __x86_64__ __arm64ec__)
