// A leaf of a mesh's tree: up to sixteen triangles that share up to sixteen vertices.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/bvh/node.hpp>
#include <raypick/shapes/triangle.hpp>
#include <raypick/simd/simd.hpp>

namespace raypick::detail {

inline constexpr unsigned leaf_capacity = 16;

/// Triangles joined by their edges have at most two more vertices than their number, so this many always fit.
inline constexpr unsigned leaf_target = leaf_capacity - 2;

/// A vertex's lane less eight, as the SIMD gather takes it.
using Slot = std::int8_t;

RAYPICK_INLINE std::size_t lane_of(Slot slot) {
    return static_cast<std::size_t>(std::ptrdiff_t{slot} + 8);
}

/// Five cache lines in `float`. Only a hit reads the last.
template <Scalar T>
struct alignas(64) TriangleLeaf {
    /// Rows of x, y and z, with a lane for each vertex. Spare lanes repeat the first vertex.
    std::array<std::array<T, leaf_capacity>, 3> coordinates;
    /// Rows of a, b and c, with a lane for each triangle.
    std::array<std::array<Slot, leaf_capacity>, 3> corners;
    std::uint32_t used;  ///< One bit for each triangle. They are the first `count()` lanes.
    /// The caller's numbers for the triangles.
    alignas(64) std::array<std::uint32_t, leaf_capacity> primitives;

    [[nodiscard]] unsigned count() const { return static_cast<unsigned>(std::bit_width(used)); }

    [[nodiscard]] RAYPICK_INLINE Vec3<T> vertex(std::size_t lane) const {
        return {coordinates[0][lane], coordinates[1][lane], coordinates[2][lane]};
    }

    RAYPICK_INLINE void set_vertex(std::size_t lane, const Vec3<T>& position) {
        coordinates[0][lane] = position.x;
        coordinates[1][lane] = position.y;
        coordinates[2][lane] = position.z;
    }

    [[nodiscard]] RAYPICK_INLINE Triangle<T> triangle(unsigned lane) const {
        return {vertex(lane_of(corners[0][lane])), vertex(lane_of(corners[1][lane])),
                vertex(lane_of(corners[2][lane]))};
    }

    [[nodiscard]] Aabb<T> bounds() const {
        using Q = Quad<T>;
        Aabb<T> box;
        RAYPICK_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const T* row = coordinates[static_cast<std::size_t>(axis)].data();
            const std::array quads{Q::load(row), Q::load(row + 4), Q::load(row + 8), Q::load(row + 12)};
            alignas(32) std::array<T, 4> out{};
            greatest(Q::splat(0) - lesser(lesser(quads[0], quads[1]), lesser(quads[2], quads[3])))
                .store(out.data());
            box.lo[axis] = -out[0];
            greatest(greater(greater(quads[0], quads[1]), greater(quads[2], quads[3]))).store(out.data());
            box.hi[axis] = out[0];
        }
        return box;
    }

    /// Also false for coordinates so large that their sum is not finite.
    [[nodiscard]] bool is_finite() const {
        Quad<T> sum = Quad<T>::splat(0);
        for (const auto& row : coordinates) {
            sum = sum + ((Quad<T>::load(&row[0]) + Quad<T>::load(&row[4])) +
                         (Quad<T>::load(&row[8]) + Quad<T>::load(&row[12])));
        }
        alignas(32) std::array<T, 4> out{};
        sum.store(out.data());
        return detail::is_finite(out[0] + out[1] + out[2] + out[3]);
    }
};

/// Packs triangles into leaves. It shares vertices by position, so a soup or a flat-shaded mesh packs as
/// tightly as an indexed one.
template <Scalar T>
class LeafPacker {
public:
    /// Fills all of `leaf` but `primitives` with `triangle_at(0)` to `triangle_at(count - 1)`, where `count`
    /// is from 1 to `leaf_capacity`. False if they have too many vertices.
    template <class TriangleAt>
    bool pack(TriangleLeaf<T>& leaf, unsigned count, TriangleAt triangle_at) {
        leaf.corners = {};
        leaf.used = (1U << count) - 1;
        unsigned used = 0;
        for (unsigned lane = 0; lane < count; ++lane) {
            const Triangle<T> triangle = triangle_at(lane);
            leaf.corners[0][lane] = slot_for(triangle.a, used);
            leaf.corners[1][lane] = slot_for(triangle.b, used);
            leaf.corners[2][lane] = slot_for(triangle.c, used);
            if (used > leaf_capacity) {
                return false;
            }
        }
        for (unsigned lane = 0; lane < leaf_capacity; ++lane) {
            const Key& key = keys_[lane < used ? lane : 0];
            leaf.set_vertex(lane,
                            {std::bit_cast<T>(key[0]), std::bit_cast<T>(key[1]), std::bit_cast<T>(key[2])});
        }
        return true;
    }

private:
    using Bits = decltype(magnitude_bits(T{}));
    using Key = std::array<Bits, 3>;

    /// A hash table with no probing and no clearing: an entry is only a guess, checked against the vertex. A
    /// collision costs one repeated vertex. Whether a corner is new is a coin toss, so nothing branches on
    /// it.
    RAYPICK_INLINE Slot slot_for(const Vec3<T>& position, unsigned& used) {
        const Key key{std::bit_cast<Bits>(position.x), std::bit_cast<Bits>(position.y),
                      std::bit_cast<Bits>(position.z)};
        const std::uint64_t hash =
            key[0] * 0x9E3779B97F4A7C15U + key[1] * 0xC2B2AE3D27D4EB4FU + key[2] * 0xD6E8FEB86659FD93U;
        std::uint8_t& entry = guesses_[hash >> 52];
        const unsigned guess = entry;
        const Key& known = keys_[guess];
        const Bits difference = (known[0] ^ key[0]) | (known[1] ^ key[1]) | (known[2] ^ key[2]);
        const unsigned is_new = unsigned{difference != 0} | unsigned{guess >= used};
        const auto lane = static_cast<std::uint8_t>(guess + (used - guess) * is_new);
        keys_[used] = key;
        entry = lane;
        used += is_new;
        return static_cast<Slot>(lane - 8);
    }

    std::array<Key, leaf_capacity + 3> keys_{};
    std::array<std::uint8_t, 4096> guesses_{};
};

/// The vertices of a leaf in a ray's sheared space, rounded just as the scalar test rounds them.
template <Scalar T>
struct ShearedLeaf {
    alignas(64) std::array<T, leaf_capacity> x;
    alignas(64) std::array<T, leaf_capacity> y;
    alignas(64) std::array<T, leaf_capacity> z;

    [[nodiscard]] RAYPICK_INLINE ShearedPoint point(Slot slot) const {
        return {x[lane_of(slot)], y[lane_of(slot)], z[lane_of(slot)]};
    }
};

/// The first half of the watertight test for a whole leaf. It rules out each triangle that certainly has edge
/// functions of both signs, and returns one bit for each of the others.
template <class Lanes, Scalar T>
RAYPICK_INLINE unsigned leaf_candidates(const TriangleLeaf<T>& leaf, const Shear<T>& shear,
                                        ShearedLeaf<T>& out) {
    auto& x = out.x;
    auto& y = out.y;
    RAYPICK_UNROLL
    for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
        const Lanes z =
            rounded(Lanes::load(&leaf.coordinates[shear.z_axis][lane]) - Lanes::splat(shear.origin.z));
        z.store(&out.z[lane]);
        sheared(Lanes::load(&leaf.coordinates[shear.x_axis][lane]), Lanes::splat(shear.origin.x),
                Lanes::splat(shear.slope.x), z)
            .store(&x[lane]);
        sheared(Lanes::load(&leaf.coordinates[shear.y_axis][lane]), Lanes::splat(shear.origin.y),
                Lanes::splat(shear.slope.y), z)
            .store(&y[lane]);
    }
    const Lanes zero = Lanes::splat(0);
    unsigned misses = 0;
    RAYPICK_UNROLL
    for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
        const Lanes ax = Lanes::gather(&x[8], &leaf.corners[0][lane]);
        const Lanes ay = Lanes::gather(&y[8], &leaf.corners[0][lane]);
        const Lanes bx = Lanes::gather(&x[8], &leaf.corners[1][lane]);
        const Lanes by = Lanes::gather(&y[8], &leaf.corners[1][lane]);
        const Lanes cx = Lanes::gather(&x[8], &leaf.corners[2][lane]);
        const Lanes cy = Lanes::gather(&y[8], &leaf.corners[2][lane]);
        // Rounding keeps the order of two products, so a difference that is not zero has its true sign.
        const Lanes u = rounded(bx * cy) - rounded(by * cx);
        const Lanes v = rounded(cx * ay) - rounded(cy * ax);
        const Lanes w = rounded(ax * by) - rounded(ay * bx);
        misses |= is_less(greater(lesser(u, lesser(v, w)), zero - greater(u, greater(v, w))), zero) << lane;
    }
    return ~misses & leaf.used;
}

}  // namespace raypick::detail
