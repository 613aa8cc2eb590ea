// Implements the SIMD interface of portable.hpp for eight floats, with AVX2 and FMA.
//
// On GCC and Clang these functions name their own target, so they exist in a build without -mavx2.
#pragma once

#include <raypick/detail/simd/sse2.hpp>

#ifdef RAYPICK_HAS_AVX2

#include <cstdint>

// GCC takes half a second over <immintrin.h>, nearly all of it for AVX-512. So each operation is spelt twice:
// with the vector extensions and built-in functions of GCC's manual, and with Intel's intrinsics for the
// other compilers.
#if defined(__GNUC__) && !defined(__clang__)
#define RAYPICK_AVX2(builtin, intrinsic) builtin
#else
#define RAYPICK_AVX2(builtin, intrinsic) intrinsic
#include <immintrin.h>
#endif
#if defined(RAYPICK_DISPATCHES_AVX2) && !defined(__GNUC__)
#include <intrin.h>
#endif

namespace raypick::detail::avx2 {

#if defined(__GNUC__) && !defined(__clang__)
using Floats [[gnu::vector_size(32), gnu::may_alias]] = float;
using UnalignedFloats [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(4)]] = float;
using Ints [[gnu::vector_size(32), gnu::may_alias]] = int;
using Chars [[gnu::vector_size(16), gnu::may_alias]] = char;
#else
using Floats = __m256;
using Ints = __m256i;
#endif

/// The byte arithmetic is that of SSE2. Only packing and shuffling have quicker instructions.
struct Bytes : sse2::Bytes {
    RAYPICK_AVX2_TARGET static Bytes low_bits(const float* values) {
        const auto words = RAYPICK_AVX2(Ints(__builtin_ia32_packusdw256(masked(values), masked(values + 8))),
                                        _mm256_packus_epi32(masked(values), masked(values + 8)));
        const auto low = RAYPICK_AVX2(__m128i(__builtin_ia32_si_si256(words)), _mm256_castsi256_si128(words));
        const auto high = RAYPICK_AVX2(__m128i(__builtin_ia32_vextractf128_si256(words, 1)),
                                       _mm256_extracti128_si256(words, 1));
        // Packing works within each half of a register, which leaves the middle quarters swapped.
        return {{_mm_shuffle_epi32(_mm_packus_epi16(low, high), _MM_SHUFFLE(3, 1, 2, 0))}};
    }
    [[nodiscard]] RAYPICK_AVX2_TARGET sse2::Bytes shuffle(std::uint64_t nibbles) const {
        const __m128i from = from_nibbles(nibbles).v;
        return {RAYPICK_AVX2(__m128i(__builtin_ia32_pshufb128(Chars(v), Chars(from))),
                             _mm_shuffle_epi8(v, from))};
    }

private:
    RAYPICK_AVX2_TARGET static Ints masked(const float* values) {
        const Ints bits = *static_cast<const Ints*>(static_cast<const void*>(values));
        return RAYPICK_AVX2(bits & 0xFF, _mm256_and_si256(bits, _mm256_set1_epi32(0xFF)));
    }
};

/// The immediate operands of `vcmpps`, which Intel calls `_CMP_LT_OQ` and `_CMP_LE_OQ`.
inline constexpr int less_than = 0x11;
inline constexpr int at_most = 0x12;

/// Four doubles. They are loaded from either scalar and stored as either, at an aligned address.
struct Doubles {
#if defined(__GNUC__) && !defined(__clang__)
    using Vector [[gnu::vector_size(32), gnu::may_alias]] = double;
    using Longs [[gnu::vector_size(32), gnu::may_alias]] = long long;
#else
    using Vector = __m256d;
    using Longs = __m256i;
#endif
    static constexpr unsigned width = 4;
    Vector v;

    ~Doubles() {}  // NOLINT(modernize-use-equals-default): as for `Lanes`

    RAYPICK_AVX2_TARGET static Doubles splat(double x) {
        return {RAYPICK_AVX2((Vector{x, x, x, x}), _mm256_set1_pd(x))};
    }
    RAYPICK_AVX2_TARGET static Doubles load(const double* from) {
        return {
            RAYPICK_AVX2(*static_cast<const Vector*>(static_cast<const void*>(from)), _mm256_load_pd(from))};
    }
    RAYPICK_AVX2_TARGET static Doubles load(const float* from) {
        return {
            RAYPICK_AVX2(__builtin_ia32_cvtps2pd256(_mm_load_ps(from)), _mm256_cvtps_pd(_mm_load_ps(from)))};
    }
    RAYPICK_AVX2_TARGET void store(double* to) const {
        RAYPICK_AVX2(*static_cast<Vector*>(static_cast<void*>(to)) = v, _mm256_store_pd(to, v));
    }
    RAYPICK_AVX2_TARGET void store(float* to) const {
        _mm_store_ps(to, RAYPICK_AVX2(__builtin_ia32_cvtpd2ps256(v), _mm256_cvtpd_ps(v)));
    }
};

RAYPICK_AVX2_TARGET inline Doubles operator+(const Doubles& a, const Doubles& b) {
    return {RAYPICK_AVX2(a.v + b.v, _mm256_add_pd(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Doubles operator-(const Doubles& a, const Doubles& b) {
    return {RAYPICK_AVX2(a.v - b.v, _mm256_sub_pd(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Doubles operator*(const Doubles& a, const Doubles& b) {
    return {RAYPICK_AVX2(a.v * b.v, _mm256_mul_pd(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Doubles operator/(const Doubles& a, const Doubles& b) {
    return {RAYPICK_AVX2(a.v / b.v, _mm256_div_pd(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Doubles square_root(const Doubles& a) {
    return {RAYPICK_AVX2(__builtin_ia32_sqrtpd256(a.v), _mm256_sqrt_pd(a.v))};
}
RAYPICK_AVX2_TARGET inline Doubles lesser(const Doubles& a, const Doubles& b) {
    return {RAYPICK_AVX2(__builtin_ia32_minpd256(a.v, b.v), _mm256_min_pd(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Doubles greater(const Doubles& a, const Doubles& b) {
    return {RAYPICK_AVX2(__builtin_ia32_maxpd256(a.v, b.v), _mm256_max_pd(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Doubles rounded(const Doubles& a) {
    Doubles::Vector v = a.v;
#if defined(__GNUC__) || defined(__clang__)
    __asm__("" : "+x"(v));
#elif defined(_M_FP_FAST) || defined(_M_FP_CONTRACT)
    const volatile int all_bits = -1;  // as for `Lanes`
    v = _mm256_and_pd(v, _mm256_castsi256_pd(_mm256_set1_epi32(all_bits)));
#endif
    return {v};
}
RAYPICK_AVX2_TARGET inline unsigned is_less(const Doubles& a, const Doubles& b) {
    return static_cast<unsigned>(
        RAYPICK_AVX2(__builtin_ia32_movmskpd256(__builtin_ia32_cmppd256(a.v, b.v, less_than)),
                     _mm256_movemask_pd(_mm256_cmp_pd(a.v, b.v, less_than))));
}
RAYPICK_AVX2_TARGET inline Doubles blend(unsigned bits, const Doubles& a, const Doubles& b) {
    using Longs = Doubles::Longs;
    const long long all = bits;
    const Longs signs =
        RAYPICK_AVX2(__builtin_ia32_psllv4di(Longs{} + all, Longs{63, 62, 61, 60}),
                     _mm256_sllv_epi64(_mm256_set1_epi64x(all), _mm256_setr_epi64x(63, 62, 61, 60)));
    return {RAYPICK_AVX2(__builtin_ia32_blendvpd256(b.v, a.v, Doubles::Vector(signs)),
                         _mm256_blendv_pd(b.v, a.v, _mm256_castsi256_pd(signs)))};
}

struct Lanes {
    using Bytes = avx2::Bytes;
    using Doubles = avx2::Doubles;
    static constexpr unsigned width = 8;
    Floats v;

    /// The destructor is not trivial, on purpose. It makes every function return `Lanes` in memory, so an
    /// unoptimised kernel that was compiled without AVX agrees with the functions below. Inlining removes the
    /// cost.
    ~Lanes() {}  // NOLINT(modernize-use-equals-default)

    RAYPICK_AVX2_TARGET static Lanes splat(float x) {
        return {RAYPICK_AVX2((Floats{x, x, x, x, x, x, x, x}), _mm256_set1_ps(x))};
    }
    RAYPICK_AVX2_TARGET static Lanes load(const float* from) {
        return {
            RAYPICK_AVX2(*static_cast<const Floats*>(static_cast<const void*>(from)), _mm256_load_ps(from))};
    }
    RAYPICK_AVX2_TARGET static Lanes load_unaligned(const float* from) {
        return {RAYPICK_AVX2(*static_cast<const UnalignedFloats*>(static_cast<const void*>(from)),
                             _mm256_loadu_ps(from))};
    }
    RAYPICK_AVX2_TARGET void store(float* to) const {
        RAYPICK_AVX2(*static_cast<Floats*>(static_cast<void*>(to)) = v, _mm256_store_ps(to, v));
    }
};

RAYPICK_AVX2_TARGET inline Lanes operator+(const Lanes& a, const Lanes& b) {
    return {RAYPICK_AVX2(a.v + b.v, _mm256_add_ps(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Lanes operator-(const Lanes& a, const Lanes& b) {
    return {RAYPICK_AVX2(a.v - b.v, _mm256_sub_ps(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Lanes operator*(const Lanes& a, const Lanes& b) {
    return {RAYPICK_AVX2(a.v * b.v, _mm256_mul_ps(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Lanes operator/(const Lanes& a, const Lanes& b) {
    return {RAYPICK_AVX2(a.v / b.v, _mm256_div_ps(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Lanes multiply_add(const Lanes& a, const Lanes& b, const Lanes& c) {
    return {RAYPICK_AVX2(__builtin_ia32_vfmaddps256(a.v, b.v, c.v), _mm256_fmadd_ps(a.v, b.v, c.v))};
}
RAYPICK_AVX2_TARGET inline Lanes lesser(const Lanes& a, const Lanes& b) {
    return {RAYPICK_AVX2(__builtin_ia32_minps256(a.v, b.v), _mm256_min_ps(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Lanes greater(const Lanes& a, const Lanes& b) {
    return {RAYPICK_AVX2(__builtin_ia32_maxps256(a.v, b.v), _mm256_max_ps(a.v, b.v))};
}
RAYPICK_AVX2_TARGET inline Lanes magnitude(const Lanes& a) {
    return {RAYPICK_AVX2(__builtin_ia32_andps256(a.v, Floats(Ints{} + INT32_MAX)),
                         _mm256_and_ps(a.v, _mm256_castsi256_ps(_mm256_set1_epi32(INT32_MAX))))};
}
RAYPICK_AVX2_TARGET inline Lanes with_sign(const Lanes& size, const Lanes& sign) {
    return {RAYPICK_AVX2(__builtin_ia32_orps256(size.v, __builtin_ia32_xorps256(sign.v, magnitude(sign).v)),
                         _mm256_or_ps(size.v, _mm256_xor_ps(sign.v, magnitude(sign).v)))};
}
RAYPICK_AVX2_TARGET inline Lanes rough_reciprocal(const Lanes& a) {
    return {RAYPICK_AVX2(__builtin_ia32_rcpps256(a.v), _mm256_rcp_ps(a.v))};
}
RAYPICK_AVX2_TARGET inline Lanes rounded(const Lanes& a) {
    Floats v = a.v;
#if defined(__GNUC__) || defined(__clang__)
    __asm__("" : "+x"(v));
#elif defined(_M_FP_FAST) || defined(_M_FP_CONTRACT)
    const volatile int all_bits = -1;  // MSVC has no asm, and cannot see through this mask
    v = _mm256_and_ps(v, _mm256_castsi256_ps(_mm256_set1_epi32(all_bits)));
#endif
    return {v};
}

/// Returns one bit for each lane in which a comparison holds. `Predicate` is the immediate operand of
/// `vcmpps`.
template <int Predicate>
RAYPICK_AVX2_TARGET inline unsigned compare(const Lanes& a, const Lanes& b) {
    return static_cast<unsigned>(
        RAYPICK_AVX2(__builtin_ia32_movmskps256(__builtin_ia32_cmpps256(a.v, b.v, Predicate)),
                     _mm256_movemask_ps(_mm256_cmp_ps(a.v, b.v, Predicate))));
}
RAYPICK_AVX2_TARGET inline unsigned is_less(const Lanes& a, const Lanes& b) {
    return compare<less_than>(a, b);
}
RAYPICK_AVX2_TARGET inline unsigned is_at_most(const Lanes& a, const Lanes& b) {
    return compare<at_most>(a, b);
}
RAYPICK_AVX2_TARGET inline Lanes blend(unsigned bits, const Lanes& a, const Lanes& b) {
    // Each lane's bit is shifted into its sign, which is all that the blend reads.
    const auto all = static_cast<int>(bits);
    const Ints signs = RAYPICK_AVX2(
        __builtin_ia32_psllv8si(Ints{} + all, Ints{31, 30, 29, 28, 27, 26, 25, 24}),
        _mm256_sllv_epi32(_mm256_set1_epi32(all), _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24)));
    return {RAYPICK_AVX2(__builtin_ia32_blendvps256(b.v, a.v, Floats(signs)),
                         _mm256_blendv_ps(b.v, a.v, _mm256_castsi256_ps(signs)))};
}

#if defined(RAYPICK_DISPATCHES_AVX2) && defined(__GNUC__)
inline bool is_supported() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi");
}
#elif defined(RAYPICK_DISPATCHES_AVX2)
inline bool is_supported() {
    static const bool answer = [] {
        const auto has = [](int leaf, int in_register, unsigned bits) {
            int registers[4] = {};  // EAX, EBX, ECX and EDX
            __cpuid(registers, 0);
            const bool has_leaf = registers[0] >= leaf;
            __cpuidex(registers, leaf, 0);
            return has_leaf && (static_cast<unsigned>(registers[in_register]) & bits) == bits;
        };
        constexpr unsigned fma_osxsave_and_avx = 1U << 12U | 1U << 27U | 1U << 28U;
        constexpr unsigned bmi_and_avx2 = 1U << 3U | 1U << 5U;
        constexpr unsigned saves_xmm_and_ymm = 6;  // The operating system must keep the registers too.
        return has(1, 2, fma_osxsave_and_avx) && has(7, 1, bmi_and_avx2) &&
               (_xgetbv(0) & saves_xmm_and_ymm) == saves_xmm_and_ymm;
    }();
    return answer;
}
#endif

/// Runs a kernel with AVX2 lanes. The kernel is inlined into this function, and so is compiled for AVX2. This
/// function is never inlined, so no AVX instruction can move ahead of the check for it.
template <class Kernel>
RAYPICK_AVX2_TARGET RAYPICK_NOINLINE void run(Kernel& kernel) {
    kernel.template run<Lanes>();
}

}  // namespace raypick::detail::avx2

#undef RAYPICK_AVX2

#endif
