// Implements the SIMD interface of portable.hpp for four floats, with the SSE2 of any x86-64 processor.
#pragma once

#include <raypick/detail/compiler.hpp>
#include <raypick/detail/simd/targets.hpp>

#ifdef RAYPICK_HAS_SSE2

#include <cstdint>
#include <cstring>

#include <emmintrin.h>

namespace raypick::detail::sse2 {

struct Bytes {
    __m128i v;

    static Bytes splat(std::uint8_t value) { return {_mm_set1_epi8(static_cast<char>(value))}; }
    static Bytes low_bits(const float* values) {
        return {_mm_packus_epi16(_mm_packs_epi32(masked(values), masked(values + 4)),
                                 _mm_packs_epi32(masked(values + 8), masked(values + 12)))};
    }
    static Bytes from_nibbles(std::uint64_t nibbles) {
        const __m128i low = _mm_set_epi64x(0, static_cast<long long>(nibbles));
        return {_mm_and_si128(_mm_unpacklo_epi8(low, _mm_srli_epi16(low, 4)), _mm_set1_epi8(0xF))};
    }
    void store(std::uint8_t* to) const { std::memcpy(to, &v, sizeof(v)); }
    /// SSE2 cannot shuffle bytes, so this goes through memory.
    [[nodiscard]] Bytes shuffle(std::uint64_t nibbles) const {
        std::uint8_t table[16];
        store(table);
        return {_mm_setr_epi32(gather_four(table, nibbles), gather_four(table, nibbles >> 16U),
                               gather_four(table, nibbles >> 32U), gather_four(table, nibbles >> 48U))};
    }

    friend Bytes operator-(Bytes a, Bytes b) { return {_mm_sub_epi8(a.v, b.v)}; }
    friend Bytes lesser(Bytes a, Bytes b) { return {_mm_min_epu8(a.v, b.v)}; }
    friend Bytes greater(Bytes a, Bytes b) { return {_mm_max_epu8(a.v, b.v)}; }
    friend unsigned is_at_most(Bytes a, Bytes b) {
        return static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(lesser(a, b).v, a.v)));
    }

private:
    static __m128i masked(const float* values) {
        return _mm_and_si128(_mm_castps_si128(_mm_load_ps(values)), _mm_set1_epi32(0xFF));
    }
    static int gather_four(const std::uint8_t* table, std::uint64_t nibbles) {
        return table[nibbles & 0xFU] | table[nibbles >> 4U & 0xFU] << 8 | table[nibbles >> 8U & 0xFU] << 16 |
               table[nibbles >> 12U & 0xFU] << 24;
    }
};

struct Lanes {
    using Bytes = sse2::Bytes;
    static constexpr unsigned width = 4;
    __m128 v;

    static Lanes splat(float value) { return {_mm_set1_ps(value)}; }
    static Lanes load(const float* from) { return {_mm_load_ps(from)}; }
    static Lanes load_unaligned(const float* from) { return {_mm_loadu_ps(from)}; }
    void store(float* to) const { _mm_store_ps(to, v); }

    friend Lanes operator+(Lanes a, Lanes b) { return {_mm_add_ps(a.v, b.v)}; }
    friend Lanes operator-(Lanes a, Lanes b) { return {_mm_sub_ps(a.v, b.v)}; }
    friend Lanes operator*(Lanes a, Lanes b) { return {_mm_mul_ps(a.v, b.v)}; }
    friend Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return a * b + c; }
    friend Lanes lesser(Lanes a, Lanes b) { return {_mm_min_ps(a.v, b.v)}; }
    friend Lanes greater(Lanes a, Lanes b) { return {_mm_max_ps(a.v, b.v)}; }
    friend Lanes magnitude(Lanes a) { return {_mm_andnot_ps(sign_bits(), a.v)}; }
    friend Lanes with_sign(Lanes size, Lanes sign) {
        return {_mm_or_ps(size.v, _mm_and_ps(sign_bits(), sign.v))};
    }
    friend Lanes rough_reciprocal(Lanes a) { return {_mm_rcp_ps(a.v)}; }
    friend Lanes rounded(Lanes a) {
#if defined(__GNUC__) || defined(__clang__)
        __asm__("" : "+x"(a.v));
#elif defined(_M_FP_FAST) || defined(_M_FP_CONTRACT)
        const volatile int all_bits = -1;  // MSVC has no asm, and cannot see through this mask
        a.v = _mm_and_ps(a.v, _mm_castsi128_ps(_mm_set1_epi32(all_bits)));
#endif
        return a;
    }
    friend unsigned is_less(Lanes a, Lanes b) {
        return static_cast<unsigned>(_mm_movemask_ps(_mm_cmplt_ps(a.v, b.v)));
    }
    friend unsigned is_at_most(Lanes a, Lanes b) {
        return static_cast<unsigned>(_mm_movemask_ps(_mm_cmple_ps(a.v, b.v)));
    }
    friend Lanes operator/(Lanes a, Lanes b) {
        return {_mm_div_ps(a.v, b.v)};
    }
    friend Lanes blend(unsigned bits, Lanes a, Lanes b) {
        const __m128i lanes = _mm_setr_epi32(1, 2, 4, 8);
        const __m128 mask = _mm_castsi128_ps(
            _mm_cmpeq_epi32(_mm_and_si128(_mm_set1_epi32(static_cast<int>(bits)), lanes), lanes));
        return {_mm_or_ps(_mm_and_ps(mask, a.v), _mm_andnot_ps(mask, b.v))};
    }

    static Lanes of(float x, float y, float z, float spare = 0) {
        return {_mm_setr_ps(x, y, z, spare)};
    }
    friend Lanes greatest(Lanes a) {
        const __m128 pairs = _mm_max_ps(a.v, _mm_shuffle_ps(a.v, a.v, _MM_SHUFFLE(2, 3, 0, 1)));
        return {_mm_max_ps(pairs, _mm_shuffle_ps(pairs, pairs, _MM_SHUFFLE(1, 0, 3, 2)))};
    }

private:
    /// Returns the sign bit in each lane. It is made from integers, since -ffast-math may drop the sign of
    /// -0.0F.
    static __m128 sign_bits() {
        return _mm_castsi128_ps(_mm_set1_epi32(INT32_MIN));
    }
};

}  // namespace raypick::detail::sse2

#endif
