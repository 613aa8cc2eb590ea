// The SIMD interface in plain C++. It serves double, and processors that have no file of their own here.
//
// Each instruction set has a `Lanes` type with these same members, in a namespace of its own name.
// Comparisons return one bit for each lane.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <raypick/core/math.hpp>

namespace raypick::detail::portable {

template <Scalar T>
struct Lanes {
    static constexpr unsigned width = 4;
    std::array<T, width> v;

    static Lanes splat(T value) { return {{value, value, value, value}}; }
    /// `from` and `to` are aligned to the size of `Lanes`.
    static Lanes load(const T* from) {
        Lanes lanes{};
        std::memcpy(lanes.v.data(), from, sizeof(v));
        return lanes;
    }
    void store(T* to) const { std::memcpy(to, v.data(), sizeof(v)); }
    /// Picks each lane from an aligned table of sixteen values. Slots run from -8 to 7, about its `middle`.
    static Lanes gather(const T* middle, const std::int8_t* slots) {
        return {{middle[slots[0]], middle[slots[1]], middle[slots[2]], middle[slots[3]]}};
    }

    friend Lanes operator+(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return a.v[i] + b.v[i]; });
    }
    friend Lanes operator-(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return a.v[i] - b.v[i]; });
    }
    friend Lanes operator*(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return a.v[i] * b.v[i]; });
    }
    /// a * b + c, fused or not.
    friend Lanes multiply_add(const Lanes& a, const Lanes& b, const Lanes& c) { return a * b + c; }
    friend Lanes lesser(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return detail::lesser(a.v[i], b.v[i]); });
    }
    friend Lanes greater(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return detail::greater(a.v[i], b.v[i]); });
    }
    friend Lanes rounded(const Lanes& a) {
        return each([&](unsigned i) { return detail::rounded(a.v[i]); });
    }
    friend unsigned is_less(const Lanes& a, const Lanes& b) {
        return bits([&](unsigned i) { return a.v[i] < b.v[i]; });
    }
    friend unsigned is_at_most(const Lanes& a, const Lanes& b) {
        return bits([&](unsigned i) { return a.v[i] <= b.v[i]; });
    }

    // Only four-lane types have the rest, which treats the lanes as x, y, z and a spare.
    static Lanes of(T x, T y, T z) { return {{x, y, z, 0}}; }
    friend Lanes operator/(const Lanes& a, const Lanes& b) {
        return each([&](unsigned i) { return a.v[i] / b.v[i]; });
    }
    friend Lanes magnitude(const Lanes& a) {
        return each([&](unsigned i) { return std::abs(a.v[i]); });
    }
    /// `size` is not negative.
    friend Lanes with_sign(const Lanes& size, const Lanes& sign) {
        return each([&](unsigned i) { return std::copysign(size.v[i], sign.v[i]); });
    }
    /// The greatest of the four, in every lane.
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

}  // namespace raypick::detail::portable
