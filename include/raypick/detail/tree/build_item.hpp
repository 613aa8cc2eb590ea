// The primitive references that a build sorts, and the box type that it measures them with.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/detail/math/boxes.hpp>
#include <raypick/detail/simd/simd.hpp>

namespace raypick::detail {

/// An item's index, which is below 2^29, is stored in the fourth lane of a vector with this bit set. The bit
/// makes the lane a normal float, since SIMD arithmetic is slow on denormals, and tells an item from one that
/// is all zeros.
inline constexpr std::uint32_t item_tag = std::uint32_t{1} << 29;

/// Items' coordinates are clamped to this magnitude, so that an area times a count fits in `float`. Builds
/// work in `float` whatever the tree's scalar, since they only decide the topology.
inline constexpr float max_item_coordinate = 1e15F;

/// A primitive reference: a box to be sorted into a tree, and the index of what it bounds.
struct alignas(32) BuildItem {
    std::array<float, 4> lo;  ///< The fourth lane holds the tagged index.
    std::array<float, 4> hi;

    /// Makes an item whose box is relative to `origin`, so that doubles far from zero keep their precision.
    template <Scalar T>
    static BuildItem create(const Aabb<T>& box, const Vec3<T>& origin, std::uint32_t index) {
        const Vec3<T> limit(max_item_coordinate);
        const glm::vec3 low(clamped(box.lo - origin, -limit, limit));
        const glm::vec3 high(clamped(box.hi - origin, -limit, limit));
        return {{low.x, low.y, low.z, std::bit_cast<float>(index | item_tag)}, {high.x, high.y, high.z, 0}};
    }

    /// Sets the item to the bounds of a triangle. Each corner has the tagged index in its fourth lane.
    RAYPICK_INLINE void set_from_triangle(const BaseLanes& a, const BaseLanes& b, const BaseLanes& c) {
        lesser(a, lesser(b, c)).store(lo.data());
        greater(a, greater(b, c)).store(hi.data());
    }

    [[nodiscard]] float key(std::size_t axis) const { return lo[axis] + hi[axis]; }
    [[nodiscard]] std::uint32_t tagged_index() const { return std::bit_cast<std::uint32_t>(lo[3]); }
};

/// A primitive reference that holds only the centre of its box. It is half the size of a `BuildItem`, and so
/// is quicker to sort.
struct alignas(16) CenterItem {
    std::array<float, 4> center;  ///< The fourth lane holds the tagged index.

    RAYPICK_INLINE void set_from_triangle(const BaseLanes& a, const BaseLanes& b, const BaseLanes& c) {
        const BaseLanes ends = rounded(lesser(a, lesser(b, c)) + greater(a, greater(b, c)));
        (ends * BaseLanes::splat(0.5F)).store(center.data());
    }

    /// `point` is finite, or has overflowed on being made relative to the origin of the items.
    template <Scalar T>
    RAYPICK_INLINE void set_from_point(const Vec3<T>& point, std::uint32_t index) {
        const auto lane = [](T value) {
            return static_cast<float>(clamped<T>(value, -max_item_coordinate, max_item_coordinate));
        };
        BaseLanes::of(lane(point.x), lane(point.y), lane(point.z), std::bit_cast<float>(index | item_tag))
            .store(center.data());
    }

    [[nodiscard]] float key(std::size_t axis) const { return center[axis]; }
    [[nodiscard]] std::uint32_t tagged_index() const { return std::bit_cast<std::uint32_t>(center[3]); }
};

std::uint32_t index_of(const auto& item) {
    return item.tagged_index() & ~item_tag;
}

/// Returns an origin for items: on each axis, the median of three evenly spaced points. A single point might
/// be a far outlier, and then all the other items would round to one place.
template <Scalar T, class PointAt>
Vec3<T> typical_point(std::size_t count, PointAt point_at) {
    const Vec3<T> a = point_at(count / 6);
    const Vec3<T> b = point_at(count / 2);
    const Vec3<T> c = point_at(count * 5 / 6);
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

/// A box that is held in two SIMD registers.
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

    /// Returns twice the centre, which orders boxes as the centre does and saves a multiplication.
    [[nodiscard]] BaseLanes doubled_center() const { return lo + hi; }

    /// Returns half the surface area, or zero if the box is empty.
    [[nodiscard]] float half_area() const {
        const auto size = values_of(greater(hi, lo) - lo);
        return size[0] * (size[1] + size[2]) + size[1] * size[2];
    }
};

}  // namespace raypick::detail
