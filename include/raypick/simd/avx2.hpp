// Eight floats with AVX2 and FMA. The interface is described in portable.hpp.
//
// On GCC and Clang these functions name their own target, so they exist in a build without -mavx2.
#pragma once

#if defined(__AVX2__) && (defined(__FMA__) || defined(_MSC_VER))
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

#include <immintrin.h>

namespace raypick::detail::avx2 {

struct Lanes {
    static constexpr unsigned width = 8;
    __m256 v;

    /// Not trivial, on purpose. It makes every function return `Lanes` in memory, so an unoptimised kernel
    /// that was compiled without AVX agrees with the functions below. Inlining removes the cost.
    ~Lanes() {}  // NOLINT(modernize-use-equals-default)

    RAYPICK_AVX2_TARGET static Lanes splat(float value) { return {_mm256_set1_ps(value)}; }
    RAYPICK_AVX2_TARGET static Lanes load(const float* from) { return {_mm256_load_ps(from)}; }
    RAYPICK_AVX2_TARGET void store(float* to) const { _mm256_store_ps(to, v); }
    RAYPICK_AVX2_TARGET static Lanes gather(const float* middle, const std::int8_t* slots) {
        // A permute reaches eight values by the slot's low bits, and its sign chooses between two.
        const __m256i wide = _mm256_cvtepi8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(slots)));
        return {_mm256_blendv_ps(_mm256_permutevar8x32_ps(_mm256_load_ps(middle), wide),
                                 _mm256_permutevar8x32_ps(_mm256_load_ps(middle - 8), wide),
                                 _mm256_castsi256_ps(wide))};
    }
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
RAYPICK_AVX2_TARGET inline Lanes rounded(const Lanes& a) {
    __m256 v = a.v;
#ifdef __GNUC__
    __asm__("" : "+x"(v));
#endif
    return {v};
}
RAYPICK_AVX2_TARGET inline unsigned is_less(const Lanes& a, const Lanes& b) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ)));
}
RAYPICK_AVX2_TARGET inline unsigned is_at_most(const Lanes& a, const Lanes& b) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a.v, b.v, _CMP_LE_OQ)));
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
