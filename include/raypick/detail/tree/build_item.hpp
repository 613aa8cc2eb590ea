// What a build sorts.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/detail/math/boxes.hpp>
#include <raypick/detail/simd/simd.hpp>

namespace raypick::detail {

/// An item's number, which is below 2^29, travels in a fourth lane. This bit makes it read as an ordinary
/// float, which SIMD arithmetic is quick on, and tells an item from one that is all zeros.
inline constexpr std::uint32_t item_tag = std::uint32_t{1} << 29;

/// Builds work in `float` whatever the tree's scalar, since they only decide the grouping. Within this limit,
/// areas times counts stay in range.
inline constexpr float item_limit = 1e15F;

/// A box to be sorted into a tree, and the number of what it bounds.
struct alignas(32) BuildItem {
    std::array<float, 4> lo;  ///< The fourth lane holds the number.
    std::array<float, 4> hi;

    /// Boxes are measured from `origin`, which keeps the digits of far-away doubles.
    template <Scalar T>
    static BuildItem create(const Aabb<T>& box, const Vec3<T>& origin, std::uint32_t number) {
        const Vec3<T> limit(item_limit);
        const glm::vec3 low(clamped(box.lo - origin, -limit, limit));
        const glm::vec3 high(clamped(box.hi - origin, -limit, limit));
        return {{low.x, low.y, low.z, std::bit_cast<float>(number | item_tag)}, {high.x, high.y, high.z, 0}};
    }

    /// Each corner has the tagged number in its fourth lane.
    RAYPICK_INLINE void surround(const BaseLanes& a, const BaseLanes& b, const BaseLanes& c) {
        lesser(a, lesser(b, c)).store(lo.data());
        greater(a, greater(b, c)).store(hi.data());
    }

    [[nodiscard]] float key(std::size_t axis) const { return lo[axis] + hi[axis]; }
    [[nodiscard]] std::uint32_t tagged_number() const { return std::bit_cast<std::uint32_t>(lo[3]); }
};

/// Half of a `BuildItem`, and so quicker to sort.
struct alignas(16) CenterItem {
    std::array<float, 4> center;  ///< The fourth lane holds the number.

    RAYPICK_INLINE void surround(const BaseLanes& a, const BaseLanes& b, const BaseLanes& c) {
        const BaseLanes ends = rounded(lesser(a, lesser(b, c)) + greater(a, greater(b, c)));
        (ends * BaseLanes::splat(0.5F)).store(center.data());
    }

    [[nodiscard]] float key(std::size_t axis) const { return center[axis]; }
    [[nodiscard]] std::uint32_t tagged_number() const { return std::bit_cast<std::uint32_t>(center[3]); }
};

std::uint32_t number_of(const auto& item) {
    return item.tagged_number() & ~item_tag;
}

/// An origin for items: the median of three samples. Were it one far outlier, the rest would round together.
template <Scalar T, class PointAt>
Vec3<T> typical_point(std::size_t count, PointAt point_at) {
    const Vec3<T> a = point_at(count / 6);
    const Vec3<T> b = point_at(count / 2);
    const Vec3<T> c = point_at(count * 5 / 6);
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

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
        const auto size = values_of(greater(hi, lo) - lo);
        return size[0] * (size[1] + size[2]) + size[1] * size[2];
    }
};

}  // namespace raypick::detail
