// Implements the SIMD interface of portable.hpp for four floats, with NEON on AArch64.
#pragma once

#include <raypick/detail/simd/targets.hpp>

#ifdef RAYPICK_HAS_NEON

#include <cstdint>

#include <arm_neon.h>

namespace raypick::detail::neon {

struct Bytes {
    uint8x16_t v;

    static Bytes splat(std::uint8_t value) { return {vdupq_n_u8(value)}; }
    static Bytes low_bits(const float* values) {
        return {vld4q_u8(reinterpret_cast<const std::uint8_t*>(values)).val[0]};
    }
    static Bytes from_nibbles(std::uint64_t nibbles) {
        const uint8x16_t both = vreinterpretq_u8_u64(vdupq_n_u64(nibbles));
        return {vzip1q_u8(vandq_u8(both, vdupq_n_u8(0xF)), vshrq_n_u8(both, 4))};
    }
    void store(std::uint8_t* to) const { vst1q_u8(to, v); }
    [[nodiscard]] Bytes shuffle(std::uint64_t nibbles) const {
        return {vqtbl1q_u8(v, from_nibbles(nibbles).v)};
    }

    friend Bytes operator-(Bytes a, Bytes b) { return {vsubq_u8(a.v, b.v)}; }
    friend Bytes lesser(Bytes a, Bytes b) { return {vminq_u8(a.v, b.v)}; }
    friend Bytes greater(Bytes a, Bytes b) { return {vmaxq_u8(a.v, b.v)}; }
    friend unsigned is_at_most(Bytes a, Bytes b) {
        // NEON has no movemask. Each lane is masked to its own bit, and each half is then summed.
        const uint8x16_t bits =
            vandq_u8(vcleq_u8(a.v, b.v), vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
        return unsigned{vaddv_u8(vget_low_u8(bits))} | unsigned{vaddv_u8(vget_high_u8(bits))} << 8U;
    }
};

struct Lanes {
    using Bytes = neon::Bytes;
    static constexpr unsigned width = 4;
    float32x4_t v;

    static Lanes splat(float value) { return {vdupq_n_f32(value)}; }
    static Lanes load(const float* from) { return {vld1q_f32(from)}; }
    static Lanes load_unaligned(const float* from) { return load(from); }
    void store(float* to) const { vst1q_f32(to, v); }

    friend Lanes operator+(Lanes a, Lanes b) { return {vaddq_f32(a.v, b.v)}; }
    friend Lanes operator-(Lanes a, Lanes b) { return {vsubq_f32(a.v, b.v)}; }
    friend Lanes operator*(Lanes a, Lanes b) { return {vmulq_f32(a.v, b.v)}; }
    friend Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return {vfmaq_f32(c.v, a.v, b.v)}; }
    friend Lanes lesser(Lanes a, Lanes b) { return {vminq_f32(a.v, b.v)}; }
    friend Lanes greater(Lanes a, Lanes b) { return {vmaxq_f32(a.v, b.v)}; }
    friend Lanes magnitude(Lanes a) { return {vabsq_f32(a.v)}; }
    friend Lanes with_sign(Lanes size, Lanes sign) {
        return {vbslq_f32(vdupq_n_u32(0x80000000), sign.v, size.v)};
    }
    friend Lanes rough_reciprocal(Lanes a) { return splat(1) / a; }
    friend Lanes rounded(Lanes a) {
#if defined(__GNUC__) || defined(__clang__)
        __asm__("" : "+w"(a.v));
#else
        const volatile std::uint32_t all_bits = ~0U;  // MSVC has no asm, and cannot see through this mask
        a.v = vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(a.v), vdupq_n_u32(all_bits)));
#endif
        return a;
    }
    friend unsigned is_less(Lanes a, Lanes b) {
        return bits(vcltq_f32(a.v, b.v));
    }
    friend unsigned is_at_most(Lanes a, Lanes b) {
        return bits(vcleq_f32(a.v, b.v));
    }
    friend Lanes operator/(Lanes a, Lanes b) {
        return {vdivq_f32(a.v, b.v)};
    }
    friend Lanes blend(unsigned bits, Lanes a, Lanes b) {
        return {vbslq_f32(vtstq_u32(vdupq_n_u32(bits), lane_bits()), a.v, b.v)};
    }

    static Lanes of(float x, float y, float z, float spare = 0) {
#if defined(__GNUC__) || defined(__clang__)
        return {float32x4_t{x, y, z, spare}};
#else
        const float values[] = {x, y, z,
                                spare};  // MSVC's vectors are unions, so braces would set other members
        return load(values);
#endif
    }
    friend Lanes greatest(Lanes a) {
        return splat(vmaxvq_f32(a.v));
    }

private:
    static uint32x4_t lane_bits() {
        return vcombine_u32(vcreate_u32(0x200000001), vcreate_u32(0x800000004));
    }
    static unsigned bits(uint32x4_t mask) {
        return vaddvq_u32(vandq_u32(mask, lane_bits()));
    }
};

}  // namespace raypick::detail::neon

#endif
