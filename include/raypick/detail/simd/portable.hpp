// The SIMD interface in plain C++. It serves double, and processors that have no file of their own here.
//
// Each instruction set has a `Lanes` and a `Bytes` with these same members, in a namespace of its own name.
// Comparisons return one bit for each lane. The two widest also have `Lanes::Doubles`, for packets of rays.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// Adding this to a small number rounds it to an integer and leaves that in the low bits of the mantissa,
/// where `Bytes::low_bits` reads it. The factor of 1.5 keeps the exponent the same for negative numbers.
template <Scalar T>
inline constexpr T to_low_bits = T(1.5) / epsilon<T>;

namespace portable {

/// Sixteen unsigned bytes, whose arithmetic wraps modulo 256.
struct Bytes {
    std::array<std::uint8_t, 16> v;

    static Bytes splat(std::uint8_t value) {
        return each([=](unsigned) { return value; });
    }
    /// Packs the lowest eight bits of each of sixteen aligned values.
    template <Scalar T>
    static Bytes low_bits(const T* values) {
        return each([=](unsigned i) { return magnitude_bits(values[i]); });
    }
    /// Unpacks sixteen numbers of four bits, the lowest first.
    static Bytes from_nibbles(std::uint64_t nibbles) {
        return each([=](unsigned i) { return nibbles >> 4 * i & 0xFU; });
    }
    /// The address need not be aligned.
    void store(std::uint8_t* to) const { std::memcpy(to, v.data(), sizeof(v)); }
    /// Returns in each lane the byte that the same lane of `from_nibbles(nibbles)` names.
    [[nodiscard]] Bytes shuffle(std::uint64_t nibbles) const {
        const Bytes lanes = from_nibbles(nibbles);
        return each([&](unsigned i) { return v[lanes.v[i]]; });
    }

    friend Bytes operator-(const Bytes& a, const Bytes& b) {
        return each([&](unsigned i) { return a.v[i] - b.v[i]; });
    }
    friend Bytes lesser(const Bytes& a, const Bytes& b) {
        return each([&](unsigned i) { return detail::lesser(a.v[i], b.v[i]); });
    }
    friend Bytes greater(const Bytes& a, const Bytes& b) {
        return each([&](unsigned i) { return detail::greater(a.v[i], b.v[i]); });
    }
    friend unsigned is_at_most(const Bytes& a, const Bytes& b) {
        unsigned bits = 0;
        for (unsigned i = 0; i < 16; ++i) {
            bits |= unsigned{a.v[i] <= b.v[i]} << i;
        }
        return bits;
    }

private:
    template <class Lane>
    RAYPICK_INLINE static Bytes each(Lane lane) {
        Bytes bytes{};
        for (unsigned i = 0; i < 16; ++i) {
            bytes.v[i] = static_cast<std::uint8_t>(lane(i));
        }
        return bytes;
    }
};

template <Scalar T>
struct Lanes {
    using Bytes = portable::Bytes;
    static constexpr unsigned width = 4;
    std::array<T, width> v;

    static Lanes splat(T value) { return {{value, value, value, value}}; }
    /// The addresses given to `load` and `store` must be aligned to the size of `Lanes`.
    static Lanes load(const T* from) {
        Lanes lanes{};
        std::memcpy(lanes.v.data(), from, sizeof(v));
        return lanes;
    }
    static Lanes load_unaligned(const T* from) { return load(from); }
    void store(T* to) const { std::memcpy(to, v.data(), sizeof(v)); }

    friend Lanes operator+(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return a.v[i] + b.v[i]; });
    }
    friend Lanes operator-(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return a.v[i] - b.v[i]; });
    }
    friend Lanes operator*(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return a.v[i] * b.v[i]; });
    }
    /// Returns a * b + c, which may or may not be fused.
    friend Lanes multiply_add(const Lanes& a, const Lanes& b, const Lanes& c) { return a * b + c; }
    friend Lanes lesser(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return detail::lesser(a.v[i], b.v[i]); });
    }
    friend Lanes greater(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return detail::greater(a.v[i], b.v[i]); });
    }
    friend Lanes magnitude(const Lanes& a) {
        return each([&](unsigned i) { return std::abs(a.v[i]); });
    }
    /// Returns `size`, which must not be negative, with the sign of `sign`.
    friend Lanes with_sign(const Lanes& size, const Lanes& sign) {
        return each([&](unsigned i) { return std::copysign(size.v[i], sign.v[i]); });
    }
    /// Returns 1 / a, to one part in 2,000 or better.
    friend Lanes rough_reciprocal(const Lanes& a) { return splat(1) / a; }
    friend Lanes rounded(const Lanes& a) {
        return each([&](unsigned i) { return detail::rounded(a.v[i]); });
    }
    friend unsigned is_less(const Lanes& a, const Lanes& b) {
        return bits([&](unsigned i) { return a.v[i] < b.v[i]; });
    }
    friend unsigned is_at_most(const Lanes& a, const Lanes& b) {
        return bits([&](unsigned i) { return a.v[i] <= b.v[i]; });
    }
    friend Lanes operator/(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return a.v[i] / b.v[i]; });
    }
    /// Returns `a` in the lanes whose bit is set, and `b` in the others.
    friend Lanes blend(unsigned bits, const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return (bits >> i & 1U) != 0 ? a.v[i] : b.v[i]; });
    }

    // Only four-lane types have `of` and `greatest`, which treat the lanes as x, y, z and a spare.
    static Lanes of(T x, T y, T z, T spare = 0) { return {{x, y, z, spare}}; }
    /// Returns the greatest of the four, in every lane.
    friend Lanes greatest(const Lanes& a) {
        return splat(detail::greater(detail::greater(a.v[0], a.v[1]), detail::greater(a.v[2], a.v[3])));
    }

private:
    template <class Lane>
    RAYPICK_INLINE static Lanes each(Lane lane) {
        return {{lane(0U), lane(1U), lane(2U), lane(3U)}};
    }
    template <class Lane>
    RAYPICK_INLINE static unsigned bits(Lane lane) {
        return unsigned{lane(0U)} | unsigned{lane(1U)} << 1U | unsigned{lane(2U)} << 2U |
               unsigned{lane(3U)} << 3U;
    }
};

}  // namespace portable
}  // namespace raypick::detail
