// Four floats on AArch64. The interface is described in portable.hpp.
#pragma once

#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#define RAYPICK_HAS_NEON 1

#include <cstdint>
#include <cstring>

#include <arm_neon.h>

namespace raypick::detail::neon {

struct Lanes {
    static constexpr unsigned width = 4;
    float32x4_t v;

    static Lanes splat(float value) { return {vdupq_n_f32(value)}; }
    static Lanes load(const float* from) { return {vld1q_f32(from)}; }
    void store(float* to) const { vst1q_f32(to, v); }
    static Lanes gather(const float* middle, const std::int8_t* slots) {
        // The table lookup moves bytes, so slot s becomes the byte numbers 32 + 4s to 35 + 4s.
        std::uint32_t packed = 0;
        std::memcpy(&packed, slots, sizeof(packed));
        const int32x4_t wide = vmovl_s16(vget_low_s16(vmovl_s8(vcreate_s8(packed))));
        const int32x4_t bytes = vmlaq_n_s32(vdupq_n_s32(0x23222120), wide, 0x04040404);
        return {vreinterpretq_f32_u8(vqtbl4q_u8(
            vld1q_u8_x4(reinterpret_cast<const std::uint8_t*>(middle - 8)), vreinterpretq_u8_s32(bytes)))};
    }

    friend Lanes operator+(Lanes a, Lanes b) { return {vaddq_f32(a.v, b.v)}; }
    friend Lanes operator-(Lanes a, Lanes b) { return {vsubq_f32(a.v, b.v)}; }
    friend Lanes operator*(Lanes a, Lanes b) { return {vmulq_f32(a.v, b.v)}; }
    friend Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return {vfmaq_f32(c.v, a.v, b.v)}; }
    friend Lanes lesser(Lanes a, Lanes b) { return {vminq_f32(a.v, b.v)}; }
    friend Lanes greater(Lanes a, Lanes b) { return {vmaxq_f32(a.v, b.v)}; }
    friend Lanes rounded(Lanes a) {
        __asm__("" : "+w"(a.v));
        return a;
    }
    friend unsigned is_less(Lanes a, Lanes b) { return bits(vcltq_f32(a.v, b.v)); }
    friend unsigned is_at_most(Lanes a, Lanes b) { return bits(vcleq_f32(a.v, b.v)); }

    static Lanes of(float x, float y, float z) { return {float32x4_t{x, y, z, 0}}; }
    friend Lanes operator/(Lanes a, Lanes b) { return {vdivq_f32(a.v, b.v)}; }
    friend Lanes magnitude(Lanes a) { return {vabsq_f32(a.v)}; }
    friend Lanes with_sign(Lanes size, Lanes sign) {
        return {vbslq_f32(vdupq_n_u32(0x80000000), sign.v, size.v)};
    }
    friend Lanes greatest(Lanes a) { return splat(vmaxvq_f32(a.v)); }

private:
    static unsigned bits(uint32x4_t mask) { return vaddvq_u32(vandq_u32(mask, uint32x4_t{1, 2, 4, 8})); }
};

}  // namespace raypick::detail::neon

#endif
