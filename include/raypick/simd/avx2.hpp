// Eight floats with AVX2 and FMA. The interface is described in portable.hpp.
//
// On GCC and Clang these functions name their own target, so they exist in a build without -mavx2.
#pragma once

#if defined(__AVX2__) && (defined(__FMA__) || (defined(_MSC_VER) && !defined(__clang__)))
#define RAYPICK_HAS_AVX2 1
#define RAYPICK_AVX2_TARGET
#elif defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32) && !defined(RAYPICK_NO_DISPATCH)
// Not on Windows, where GCC cannot align the stack for AVX registers.
#define RAYPICK_HAS_AVX2 1
#define RAYPICK_DISPATCHES_AVX2 1
#define RAYPICK_AVX2_TARGET __attribute__((target("avx2,fma,bmi,popcnt")))
#endif

#ifdef RAYPICK_HAS_AVX2

#include <cstdint>

#include <raypick/simd/sse2.hpp>

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ <= 16 && !defined(_IMMINTRIN_H_INCLUDED)
// GCC takes half a second over <immintrin.h>, nearly all of it for AVX-512. Its parts ask only for this
// macro.
// clang-format off
#include <smmintrin.h>
#define _IMMINTRIN_H_INCLUDED
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#undef _IMMINTRIN_H_INCLUDED
// clang-format on
#else
#include <immintrin.h>
#endif

namespace raypick::detail::avx2 {

/// SSE2 has all the arithmetic.
struct Bytes : sse2::Bytes {
    RAYPICK_AVX2_TARGET static Bytes low_bits(const float* values) {
        const __m256i words = _mm256_packus_epi32(masked(values), masked(values + 8));
        // Packing works within each half of a register, which leaves the middle quarters swapped.
        return {{_mm_shuffle_epi32(
            _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)),
            _MM_SHUFFLE(3, 1, 2, 0))}};
    }
    [[nodiscard]] RAYPICK_AVX2_TARGET sse2::Bytes pick(const std::uint8_t* lanes) const {
        return {_mm_shuffle_epi8(v, _mm_load_si128(reinterpret_cast<const __m128i*>(lanes)))};
    }

private:
    RAYPICK_AVX2_TARGET static __m256i masked(const float* values) {
        return _mm256_and_si256(_mm256_castps_si256(_mm256_load_ps(values)), _mm256_set1_epi32(0xFF));
    }
};

struct Lanes {
    using Bytes = avx2::Bytes;
    static constexpr unsigned width = 8;
    __m256 v;

    /// Not trivial, on purpose. It makes every function return `Lanes` in memory, so an unoptimised kernel
    /// that was compiled without AVX agrees with the functions below. Inlining removes the cost.
    ~Lanes() {}  // NOLINT(modernize-use-equals-default)

    RAYPICK_AVX2_TARGET static Lanes splat(float value) { return {_mm256_set1_ps(value)}; }
    RAYPICK_AVX2_TARGET static Lanes load(const float* from) { return {_mm256_load_ps(from)}; }
    RAYPICK_AVX2_TARGET void store(float* to) const { _mm256_store_ps(to, v); }
};

RAYPICK_AVX2_TARGET inline Lanes operator+(const Lanes& a, const Lanes& b) {
    return {_mm256_add_ps(a.v, b.v)};
}
RAYPICK_AVX2_TARGET inline Lanes operator-(const Lanes& a, const Lanes& b) {
    return {_mm256_sub_ps(a.v, b.v)};
}
RAYPICK_AVX2_TARGET inline Lanes operator*(const Lanes& a, const Lanes& b) {
    return {_mm256_mul_ps(a.v, b.v)};
}
RAYPICK_AVX2_TARGET inline Lanes multiply_add(const Lanes& a, const Lanes& b, const Lanes& c) {
    return {_mm256_fmadd_ps(a.v, b.v, c.v)};
}
RAYPICK_AVX2_TARGET inline Lanes lesser(const Lanes& a, const Lanes& b) {
    return {_mm256_min_ps(a.v, b.v)};
}
RAYPICK_AVX2_TARGET inline Lanes greater(const Lanes& a, const Lanes& b) {
    return {_mm256_max_ps(a.v, b.v)};
}
RAYPICK_AVX2_TARGET inline Lanes magnitude(const Lanes& a) {
    return {_mm256_and_ps(a.v, _mm256_castsi256_ps(_mm256_set1_epi32(INT32_MAX)))};
}
RAYPICK_AVX2_TARGET inline Lanes with_sign(const Lanes& size, const Lanes& sign) {
    return {_mm256_or_ps(size.v, _mm256_xor_ps(sign.v, magnitude(sign).v))};
}
RAYPICK_AVX2_TARGET inline Lanes rough_reciprocal(const Lanes& a) {
    return {_mm256_rcp_ps(a.v)};
}
RAYPICK_AVX2_TARGET inline Lanes rounded(const Lanes& a) {
    __m256 v = a.v;
#if defined(__GNUC__) || defined(__clang__)
    __asm__("" : "+x"(v));
#elif defined(_M_FP_FAST) || defined(_M_FP_CONTRACT)
    const volatile int all_bits = -1;  // MSVC has no asm, and cannot see through this mask
    v = _mm256_and_ps(v, _mm256_castsi256_ps(_mm256_set1_epi32(all_bits)));
#endif
    return {v};
}
RAYPICK_AVX2_TARGET inline unsigned is_less(const Lanes& a, const Lanes& b) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ)));
}
RAYPICK_AVX2_TARGET inline unsigned is_at_most(const Lanes& a, const Lanes& b) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a.v, b.v, _CMP_LE_OQ)));
}
RAYPICK_AVX2_TARGET inline Lanes operator/(const Lanes& a, const Lanes& b) {
    return {_mm256_div_ps(a.v, b.v)};
}
RAYPICK_AVX2_TARGET inline Lanes blend(unsigned bits, const Lanes& a, const Lanes& b) {
    // Each lane's bit is shifted into its sign, which is all that the blend reads.
    const __m256i signs = _mm256_sllv_epi32(_mm256_set1_epi32(static_cast<int>(bits)),
                                            _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24));
    return {_mm256_blendv_ps(b.v, a.v, _mm256_castsi256_ps(signs))};
}

inline bool is_supported() {
#ifdef RAYPICK_DISPATCHES_AVX2
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi");
#else
    return true;
#endif
}

/// The kernel is inlined into this function, and so is compiled for AVX2.
template <class Kernel>
RAYPICK_AVX2_TARGET void run(Kernel& kernel) {
    kernel.template run<Lanes>();
}

}  // namespace raypick::detail::avx2

#endif
