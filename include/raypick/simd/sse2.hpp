// Four floats on any x86-64 processor. The interface is described in portable.hpp.
#pragma once

#if defined(__SSE2__) || defined(_M_X64)
#define RAYPICK_HAS_SSE2 1

#include <cstdint>

#include <emmintrin.h>

namespace raypick::detail::sse2 {

struct Lanes {
    static constexpr unsigned width = 4;
    __m128 v;

    static Lanes splat(float value) { return {_mm_set1_ps(value)}; }
    static Lanes load(const float* from) { return {_mm_load_ps(from)}; }
    void store(float* to) const { _mm_store_ps(to, v); }
    static Lanes gather(const float* table, const std::uint8_t* slots) {
        return {_mm_setr_ps(table[slots[0]], table[slots[1]], table[slots[2]], table[slots[3]])};
    }

    friend Lanes operator+(Lanes a, Lanes b) { return {_mm_add_ps(a.v, b.v)}; }
    friend Lanes operator-(Lanes a, Lanes b) { return {_mm_sub_ps(a.v, b.v)}; }
    friend Lanes operator*(Lanes a, Lanes b) { return {_mm_mul_ps(a.v, b.v)}; }
    friend Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return a * b + c; }
    friend Lanes lesser(Lanes a, Lanes b) { return {_mm_min_ps(a.v, b.v)}; }
    friend Lanes greater(Lanes a, Lanes b) { return {_mm_max_ps(a.v, b.v)}; }
    friend Lanes rounded(Lanes a) {
#ifdef __GNUC__
        __asm__("" : "+x"(a.v));
#endif
        return a;
    }
    friend unsigned is_less(Lanes a, Lanes b) { return static_cast<unsigned>(_mm_movemask_ps(_mm_cmplt_ps(a.v, b.v))); }
    friend unsigned is_at_most(Lanes a, Lanes b) {
        return static_cast<unsigned>(_mm_movemask_ps(_mm_cmple_ps(a.v, b.v)));
    }
};

}  // namespace raypick::detail::sse2

#endif
