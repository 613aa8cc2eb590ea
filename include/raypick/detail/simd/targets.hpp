// Decides from the compiler's macros which instruction sets are compiled. Each RAYPICK_HAS_ macro turns on
// the header of that name.
#pragma once

#ifndef RAYPICK_NO_SIMD

#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#define RAYPICK_HAS_NEON 1
#elif defined(_M_ARM64) || defined(_M_ARM64EC) || defined(__arm64ec__)
// ARM64EC defines the macros of x64 too, but only emulates SSE.
#define RAYPICK_HAS_NEON 1
#elif defined(__SSE2__) || defined(_M_X64)
#define RAYPICK_HAS_SSE2 1

// Run-time dispatch does not depend on the -m flags, so that files with different flags define it
// alike.
#if defined(__GNUC__) && !defined(__clang__) && (defined(_WIN32) || defined(__CYGWIN__))
// GCC cannot align the stack for AVX registers on Windows (its bug 54412), whatever the flags.
#elif defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32) && !defined(RAYPICK_NO_DISPATCH)
#define RAYPICK_HAS_AVX2 1
#define RAYPICK_DISPATCHES_AVX2 1
#define RAYPICK_AVX2_TARGET __attribute__((target("avx2,fma,bmi,popcnt")))
// Unoptimised, AVX-512 gains nothing, and its temporaries would take more stack than is promised.
#if defined(__OPTIMIZE__) && !defined(RAYPICK_NO_AVX512)
#define RAYPICK_HAS_AVX512 1
#define RAYPICK_AVX512_TARGET \
    __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,avx2,fma,bmi,bmi2,popcnt")))
#endif
#elif defined(_M_X64) && defined(_MSC_VER) && !defined(__clang__) && !defined(RAYPICK_NO_DISPATCH)
// MSVC compiles any intrinsic in any function.
#define RAYPICK_HAS_AVX2 1
#define RAYPICK_DISPATCHES_AVX2 1
#define RAYPICK_AVX2_TARGET
#elif defined(__AVX2__) && (defined(__FMA__) || (defined(_MSC_VER) && !defined(__clang__)))
#define RAYPICK_HAS_AVX2 1
#define RAYPICK_AVX2_TARGET
#endif

#endif
#endif
