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

/// Four cache lines in `float`.
template <Scalar T>
struct alignas(64) TriangleLeaf {
    /// Rows of x, y and z, with a lane for each vertex. Spare lanes repeat the first vertex.
    std::array<std::array<T, leaf_capacity>, 3> coordinates;
    /// Rows of a, b and c, with a lane for each triangle. Each entry is a vertex's lane.
    std::array<std::array<std::uint8_t, leaf_capacity>, 3> corners;
    std::uint32_t count;
    std::uint32_t first;  ///< Where its triangles start in the tree's list of primitive numbers.

    [[nodiscard]] RAYPICK_INLINE Vec3<T> vertex(unsigned lane) const {
        return {coordinates[0][lane], coordinates[1][lane], coordinates[2][lane]};
    }

    RAYPICK_INLINE void set_vertex(unsigned lane, const Vec3<T>& position) {
        coordinates[0][lane] = position.x;
        coordinates[1][lane] = position.y;
        coordinates[2][lane] = position.z;
    }

    [[nodiscard]] RAYPICK_INLINE Triangle<T> triangle(unsigned lane) const {
        return {vertex(corners[0][lane]), vertex(corners[1][lane]), vertex(corners[2][lane])};
    }

    [[nodiscard]] Aabb<T> bounds() const {
        Aabb<T> box;
        for (unsigned lane = 0; lane < leaf_capacity; ++lane) {
            box.grow(vertex(lane));
        }
        return box;
    }
};

/// Packs triangles into leaves. It shares vertices by position, so a soup or a flat-shaded mesh packs as
/// tightly as an indexed one.
template <Scalar T>
class LeafPacker {
public:
    /// Fills all of `leaf` but `first` with `triangle_at(0)` to `triangle_at(count - 1)`, where `count` is from 1
    /// to `leaf_capacity`. False if they have too many vertices.
    template <class TriangleAt>
    bool pack(TriangleLeaf<T>& leaf, unsigned count, TriangleAt triangle_at) {
        leaf.corners = {};
        leaf.count = count;
        unsigned used = 0;
        for (unsigned lane = 0; lane < count; ++lane) {
            const Triangle<T> triangle = triangle_at(lane);
            leaf.corners[0][lane] = lane_for(triangle.a, used);
            leaf.corners[1][lane] = lane_for(triangle.b, used);
            leaf.corners[2][lane] = lane_for(triangle.c, used);
            if (used > leaf_capacity) {
                return false;
            }
        }
        for (unsigned lane = 0; lane < leaf_capacity; ++lane) {
            const Key& key = keys_[lane < used ? lane : 0];
            leaf.set_vertex(lane, {std::bit_cast<T>(key[0]), std::bit_cast<T>(key[1]), std::bit_cast<T>(key[2])});
        }
        return true;
    }

private:
    using Bits = decltype(magnitude_bits(T{}));
    using Key = std::array<Bits, 3>;

    /// A hash table with no probing and no clearing: an entry is only a guess, checked against the vertex. A
    /// collision costs one repeated vertex. Whether a corner is new is a coin toss, so nothing branches on it.
    RAYPICK_INLINE std::uint8_t lane_for(const Vec3<T>& position, unsigned& used) {
        const Key key{std::bit_cast<Bits>(position.x), std::bit_cast<Bits>(position.y), std::bit_cast<Bits>(position.z)};
        const std::uint64_t hash = key[0] * 0x9E3779B97F4A7C15U + key[1] * 0xC2B2AE3D27D4EB4FU + key[2] * 0xD6E8FEB86659FD93U;
        std::uint8_t& entry = guesses_[hash >> 52];
        const unsigned guess = entry;
        const Key& known = keys_[guess];
        const Bits difference = (known[0] ^ key[0]) | (known[1] ^ key[1]) | (known[2] ^ key[2]);
        const unsigned is_new = unsigned{difference != 0} | unsigned{guess >= used};
        const auto lane = static_cast<std::uint8_t>(guess + (used - guess) * is_new);
        keys_[used] = key;
        entry = lane;
        used += is_new;
        return lane;
    }

    std::array<Key, leaf_capacity + 3> keys_{};
    std::array<std::uint8_t, 4096> guesses_{};
};

/// The first half of the watertight test for a whole leaf. It shears the vertices just as the scalar test does,
/// and rules out each triangle that certainly has edge functions of both signs.
template <class Lanes, Scalar T>
RAYPICK_INLINE unsigned leaf_candidates(const TriangleLeaf<T>& leaf, const Shear<T>& shear) {
    alignas(64) std::array<T, leaf_capacity> x;  // NOLINT(*-member-init): written in full below
    alignas(64) std::array<T, leaf_capacity> y;  // NOLINT(*-member-init)
    RAYPICK_UNROLL
    for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
        const Lanes z = rounded(Lanes::load(&leaf.coordinates[shear.z_axis][lane]) - Lanes::splat(shear.origin.z));
        sheared(Lanes::load(&leaf.coordinates[shear.x_axis][lane]), Lanes::splat(shear.origin.x), Lanes::splat(shear.slope.x), z)
            .store(&x[lane]);
        sheared(Lanes::load(&leaf.coordinates[shear.y_axis][lane]), Lanes::splat(shear.origin.y), Lanes::splat(shear.slope.y), z)
            .store(&y[lane]);
    }
    unsigned misses = 0;
    RAYPICK_UNROLL
    for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
        const Lanes ax = Lanes::gather(x.data(), &leaf.corners[0][lane]);
        const Lanes ay = Lanes::gather(y.data(), &leaf.corners[0][lane]);
        const Lanes bx = Lanes::gather(x.data(), &leaf.corners[1][lane]);
        const Lanes by = Lanes::gather(y.data(), &leaf.corners[1][lane]);
        const Lanes cx = Lanes::gather(x.data(), &leaf.corners[2][lane]);
        const Lanes cy = Lanes::gather(y.data(), &leaf.corners[2][lane]);
        // Rounding keeps the order of two products, so a difference that is not zero has its true sign.
        const Lanes u = rounded(bx * cy) - rounded(by * cx);
        const Lanes v = rounded(cx * ay) - rounded(cy * ax);
        const Lanes w = rounded(ax * by) - rounded(ay * bx);
        const Lanes zero = Lanes::splat(0);
        misses |= (is_less(lesser(u, lesser(v, w)), zero) & is_less(zero, greater(u, greater(v, w)))) << lane;
    }
    return ~misses & ((1U << leaf.count) - 1);
}

}  // namespace raypick::detail
