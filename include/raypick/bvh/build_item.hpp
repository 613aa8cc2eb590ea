// What a build sorts.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/core/aabb.hpp>
#include <raypick/simd/simd.hpp>

namespace raypick::detail {

/// A box to be sorted into a tree, and the number of what it bounds. Builds work in `float` whatever the
/// tree's scalar, since these boxes only decide the grouping.
struct alignas(32) BuildItem {
    std::array<float, 4> lo;  ///< The fourth lane holds the number.
    std::array<float, 4> hi;

    /// Set in the number's lane so that it reads as an ordinary float, which SIMD arithmetic is quick on.
    static constexpr std::uint32_t tag = std::uint32_t{1} << 29;

    /// `number` is below 2^29. Boxes are measured from `center`, which keeps the digits of far-away doubles.
    template <Scalar T>
    static BuildItem create(const Aabb<T>& box, const Vec3<T>& center, std::uint32_t number) {
        const Vec3<T> limit(T(1e15));  // areas times counts stay in range
        const glm::vec3 low(clamped(box.lo - center, -limit, limit));
        const glm::vec3 high(clamped(box.hi - center, -limit, limit));
        return {{low.x, low.y, low.z, std::bit_cast<float>(number | tag)}, {high.x, high.y, high.z, 0}};
    }

    [[nodiscard]] std::uint32_t number() const { return std::bit_cast<std::uint32_t>(lo[3]) & ~tag; }
};

/// A box in two registers.
struct BuildBox {
    BaseLanes lo;
    BaseLanes hi;

    static BuildBox empty() {
        return {BaseLanes::splat(unbounded<float>), BaseLanes::splat(-unbounded<float>)};
    }
    static BuildBox of(const BuildItem& item) {
        return {BaseLanes::load(item.lo.data()), BaseLanes::load(item.hi.data())};
    }

    void grow(const BuildBox& other) {
        lo = lesser(lo, other.lo);
        hi = greater(hi, other.hi);
    }

    /// Twice the centre.
    [[nodiscard]] BaseLanes doubled_center() const { return lo + hi; }

    /// Half the surface area, or zero if it is empty.
    [[nodiscard]] float half_area() const {
        alignas(16) std::array<float, 4> size{};
        (greater(hi, lo) - lo).store(size.data());
        return size[0] * (size[1] + size[2]) + size[1] * size[2];
    }
};

}  // namespace raypick::detail
