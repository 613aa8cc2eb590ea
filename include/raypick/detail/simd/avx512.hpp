// Implements the SIMD interface of portable.hpp for sixteen floats, with AVX-512. It has only what the
// kernels of `dispatch_wide` use. A row of a node, of a leaf or of a packet then fills one register.
#pragma once

#include <raypick/detail/simd/avx2.hpp>

#ifdef RAYPICK_HAS_AVX512

#include <cstdint>

// As in avx2.hpp, GCC is spared <immintrin.h>. Clang has the same vector extensions, and uses the intrinsics.
#if defined(__clang__)
#define RAYPICK_AVX512(builtin, intrinsic) intrinsic
#else
#define RAYPICK_AVX512(builtin, intrinsic) builtin
#endif

namespace raypick::detail::avx512 {

using Floats [[gnu::vector_size(64), gnu::may_alias]] = float;
using Ints [[gnu::vector_size(64), gnu::may_alias]] = int;
using Chars [[gnu::vector_size(16), gnu::may_alias]] = char;

/// The masks of every lane, and the operand that leaves rounding as it is set (`_MM_FROUND_CUR_DIRECTION`).
inline constexpr short all_lanes = -1;
inline constexpr char all_eight = -1;
inline constexpr int usual_rounding = 4;

/// Eight doubles, with the members of `avx2::Doubles`.
struct Doubles {
    using Vector [[gnu::vector_size(64), gnu::may_alias]] = double;
    static constexpr unsigned width = 8;
    Vector v;

    ~Doubles() {}  // NOLINT(modernize-use-equals-default): as for `avx2::Lanes`

    RAYPICK_AVX512_TARGET static Doubles splat(double x) { return {Vector{x, x, x, x, x, x, x, x}}; }
    RAYPICK_AVX512_TARGET static Doubles load(const double* from) {
        return {*static_cast<const Vector*>(static_cast<const void*>(from))};
    }
    RAYPICK_AVX512_TARGET static Doubles load(const float* from) {
        return {RAYPICK_AVX512(
            __builtin_ia32_cvtps2pd512_mask(avx2::Lanes::load(from).v, Vector{}, all_eight, usual_rounding),
            _mm512_cvtps_pd(avx2::Lanes::load(from).v))};
    }
    RAYPICK_AVX512_TARGET void store(double* to) const { *static_cast<Vector*>(static_cast<void*>(to)) = v; }
    RAYPICK_AVX512_TARGET void store(float* to) const {
        avx2::Lanes{
            RAYPICK_AVX512(__builtin_ia32_cvtpd2ps512_mask(v, avx2::Floats{}, all_eight, usual_rounding),
                           _mm512_cvtpd_ps(v))}
            .store(to);
    }
};

RAYPICK_AVX512_TARGET inline Doubles operator+(const Doubles& a, const Doubles& b) {
    return {a.v + b.v};
}
RAYPICK_AVX512_TARGET inline Doubles operator-(const Doubles& a, const Doubles& b) {
    return {a.v - b.v};
}
RAYPICK_AVX512_TARGET inline Doubles operator*(const Doubles& a, const Doubles& b) {
    return {a.v * b.v};
}
RAYPICK_AVX512_TARGET inline Doubles operator/(const Doubles& a, const Doubles& b) {
    return {a.v / b.v};
}
RAYPICK_AVX512_TARGET inline Doubles square_root(const Doubles& a) {
    return {RAYPICK_AVX512(__builtin_ia32_sqrtpd512_mask(a.v, a.v, all_eight, usual_rounding),
                           _mm512_sqrt_pd(a.v))};
}
RAYPICK_AVX512_TARGET inline Doubles lesser(const Doubles& a, const Doubles& b) {
    return {RAYPICK_AVX512(__builtin_ia32_minpd512_mask(a.v, b.v, a.v, all_eight, usual_rounding),
                           _mm512_min_pd(a.v, b.v))};
}
RAYPICK_AVX512_TARGET inline Doubles greater(const Doubles& a, const Doubles& b) {
    return {RAYPICK_AVX512(__builtin_ia32_maxpd512_mask(a.v, b.v, a.v, all_eight, usual_rounding),
                           _mm512_max_pd(a.v, b.v))};
}
RAYPICK_AVX512_TARGET inline Doubles rounded(const Doubles& a) {
    Doubles::Vector v = a.v;
    __asm__("" : "+v"(v));
    return {v};
}
RAYPICK_AVX512_TARGET inline unsigned is_less(const Doubles& a, const Doubles& b) {
    return RAYPICK_AVX512(__builtin_ia32_cmppd512_mask(a.v, b.v, avx2::less_than, UINT8_MAX, usual_rounding),
                          _mm512_cmp_pd_mask(a.v, b.v, avx2::less_than));
}
RAYPICK_AVX512_TARGET inline Doubles blend(unsigned bits, const Doubles& a, const Doubles& b) {
    const auto mask = static_cast<std::uint8_t>(bits);
    return {RAYPICK_AVX512(__builtin_ia32_blendmpd_512_mask(b.v, a.v, mask),
                           _mm512_mask_blend_pd(mask, b.v, a.v))};
}

struct Lanes {
    using Bytes = avx2::Bytes;
    using Doubles = avx512::Doubles;
    static constexpr unsigned width = 16;
    Floats v;

    /// It is not trivial for the same reason as that of `avx2::Lanes`.
    ~Lanes() {}  // NOLINT(modernize-use-equals-default)

    RAYPICK_AVX512_TARGET static Lanes splat(float x) {
        return {Floats{x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x}};
    }
    RAYPICK_AVX512_TARGET static Lanes load(const float* from) {
        return {*static_cast<const Floats*>(static_cast<const void*>(from))};
    }
    RAYPICK_AVX512_TARGET void store(float* to) const { *static_cast<Floats*>(static_cast<void*>(to)) = v; }

    /// Loads eight floats from each of two addresses, which need not be aligned. No narrower type has this.
    RAYPICK_AVX512_TARGET static Lanes load_halves(const float* low, const float* high) {
        const avx2::Floats first = avx2::Lanes::load_unaligned(low).v;
        const avx2::Floats second = avx2::Lanes::load_unaligned(high).v;
        return {RAYPICK_AVX512(__builtin_ia32_insertf32x8_mask(__builtin_ia32_ps512_256ps(first), second, 1,
                                                               Floats{}, all_lanes),
                               _mm512_insertf32x8(_mm512_castps256_ps512(first), second, 1))};
    }

    /// Does for floats what `Bytes::shuffle` does. No narrower type has this.
    [[nodiscard]] RAYPICK_AVX512_TARGET Lanes shuffle(std::uint64_t nibbles) const {
        const __m128i from = Bytes::from_nibbles(nibbles).v;
        return {RAYPICK_AVX512(
            __builtin_ia32_permvarsf512_mask(
                v, __builtin_ia32_pmovzxbd512_mask(Chars(from), Ints{}, all_lanes), v, all_lanes),
            _mm512_permutexvar_ps(_mm512_cvtepu8_epi32(from), v))};
    }
};

RAYPICK_AVX512_TARGET inline Lanes operator+(const Lanes& a, const Lanes& b) {
    return {a.v + b.v};
}
RAYPICK_AVX512_TARGET inline Lanes operator-(const Lanes& a, const Lanes& b) {
    return {a.v - b.v};
}
RAYPICK_AVX512_TARGET inline Lanes operator*(const Lanes& a, const Lanes& b) {
    return {a.v * b.v};
}
RAYPICK_AVX512_TARGET inline Lanes multiply_add(const Lanes& a, const Lanes& b, const Lanes& c) {
    return {RAYPICK_AVX512(__builtin_ia32_vfmaddps512_mask(a.v, b.v, c.v, all_lanes, usual_rounding),
                           _mm512_fmadd_ps(a.v, b.v, c.v))};
}
RAYPICK_AVX512_TARGET inline Lanes lesser(const Lanes& a, const Lanes& b) {
    return {RAYPICK_AVX512(__builtin_ia32_minps512_mask(a.v, b.v, a.v, all_lanes, usual_rounding),
                           _mm512_min_ps(a.v, b.v))};
}
RAYPICK_AVX512_TARGET inline Lanes greater(const Lanes& a, const Lanes& b) {
    return {RAYPICK_AVX512(__builtin_ia32_maxps512_mask(a.v, b.v, a.v, all_lanes, usual_rounding),
                           _mm512_max_ps(a.v, b.v))};
}
RAYPICK_AVX512_TARGET inline Lanes magnitude(const Lanes& a) {
    return {Floats(Ints(a.v) & INT32_MAX)};
}
RAYPICK_AVX512_TARGET inline Lanes rounded(const Lanes& a) {
    Floats v = a.v;
    __asm__("" : "+v"(v));
    return {v};
}

/// Returns one bit for each lane in which a comparison holds. `Predicate` is the immediate operand of
/// `vcmpps`.
template <int Predicate>
RAYPICK_AVX512_TARGET inline unsigned compare(const Lanes& a, const Lanes& b) {
    return RAYPICK_AVX512(__builtin_ia32_cmpps512_mask(a.v, b.v, Predicate, UINT16_MAX, usual_rounding),
                          _mm512_cmp_ps_mask(a.v, b.v, Predicate));
}
RAYPICK_AVX512_TARGET inline unsigned is_less(const Lanes& a, const Lanes& b) {
    return compare<avx2::less_than>(a, b);
}
RAYPICK_AVX512_TARGET inline unsigned is_at_most(const Lanes& a, const Lanes& b) {
    return compare<avx2::at_most>(a, b);
}
RAYPICK_AVX512_TARGET inline Lanes blend(unsigned bits, const Lanes& a, const Lanes& b) {
    const auto mask = static_cast<std::uint16_t>(bits);
    return {RAYPICK_AVX512(__builtin_ia32_blendmps_512_mask(b.v, a.v, mask),
                           _mm512_mask_blend_ps(mask, b.v, a.v))};
}

/// Nothing here uses VBMI2. It rules out the first processors with AVX-512, which lower their clock for
/// milliseconds after using it, and so would slow the rest of the program.
inline bool is_supported() {
    return __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}

/// Does what `avx2::run` does.
template <class Kernel>
RAYPICK_AVX512_TARGET RAYPICK_NOINLINE void run(Kernel& kernel) {
    kernel.template run<Lanes>();
}

}  // namespace raypick::detail::avx512

#undef RAYPICK_AVX512

#endif
