// The SIMD half of the watertight test. It finds which of a leaf's triangles a ray may pass through.
#pragma once

#include <array>
#include <cstdint>

#include <raypick/detail/mesh_tree/leaves.hpp>

namespace raypick::detail {

/// The vertices of a leaf in a ray's sheared space, rounded just as the scalar test rounds them.
template <Scalar T>
class ShearedLeaf {
public:
    /// Shears `leaf`, and returns one bit for each triangle that is not certainly missed.
    template <class Lanes>
    RAYPICK_INLINE unsigned candidates(const TriangleLeaf<T>& leaf, const Shear<T>& shear) {
        RAYPICK_UNROLL
        for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
            shear_rows<Lanes>(shear, leaf.coordinates, lane, rows_);
        }
        leaf.corners.unpack(corners_);
        if constexpr (Lanes::width == leaf_capacity) {
            return by_edges<Lanes>(leaf);
        } else {
            return by_angles<Lanes>(leaf);
        }
    }

    [[nodiscard]] RAYPICK_INLINE ShearedPoint point(std::size_t corner, unsigned triangle) const {
        const std::size_t lane = corners_[corner][triangle];
        return {rows_[0][lane], rows_[1][lane], rows_[2][lane]};
    }

private:
    using Row = std::array<T, leaf_capacity>;

    /// Where a row fills one register, a shuffle hands each triangle its corners.
    template <class Lanes>
    [[nodiscard]] RAYPICK_INLINE unsigned by_edges(const TriangleLeaf<T>& leaf) const {
        const Lanes x = Lanes::load(rows_[0].data());
        const Lanes y = Lanes::load(rows_[1].data());
        const auto& [a, b, c] = leaf.corners.rows;
        return ~certain_misses(x.shuffle(a), y.shuffle(a), x.shuffle(b), y.shuffle(b), x.shuffle(c),
                               y.shuffle(c)) &
               leaf.used();
    }

    /// A triangle misses the ray when its corners, as seen along the ray, lie within half a turn around it.
    /// So each vertex gets a one-byte angle around the ray, and a shuffle hands those to all sixteen
    /// triangles at once.
    template <class Lanes>
    [[nodiscard]] RAYPICK_INLINE unsigned by_angles(const TriangleLeaf<T>& leaf) const {
        alignas(64) Row angles;  // uninitialised: stored below
        Lanes nearest = Lanes::splat(unbounded<T>);
        RAYPICK_UNROLL
        for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
            const Lanes x = Lanes::load(&rows_[0][lane]);
            const Lanes y = Lanes::load(&rows_[1][lane]);
            // This is a pseudo-angle, measured round a diamond and not a circle. Opposite points still differ
            // by half a turn.
            const Lanes distance = magnitude(x) + magnitude(y);
            const Lanes from_y_axis = multiply_add(y * Lanes::splat(-quarter_turn),
                                                   rough_reciprocal(greater(distance, Lanes::splat(tiny<T>))),
                                                   Lanes::splat(quarter_turn));
            (with_sign(from_y_axis, x) + Lanes::splat(to_low_bits<T>)).store(&angles[lane]);
            nearest = lane == 0 ? distance : lesser(nearest, distance);
        }
        if (is_less(nearest, Lanes::splat(tiny<T>)) != 0) {
            return leaf.used();  // a vertex on the ray has no angle
        }
        using Bytes = typename Lanes::Bytes;
        const Bytes table = Bytes::low_bits(angles.data());
        // Each triangle is rotated so that its first corner is in the middle of the byte's range.
        const auto a = Bytes::splat(half_turn);
        const auto rotation = table.shuffle(leaf.corners.rows[0]) - a;
        const auto b = table.shuffle(leaf.corners.rows[1]) - rotation;
        const auto c = table.shuffle(leaf.corners.rows[2]) - rotation;
        const auto spread = greater(a, greater(b, c)) - lesser(a, lesser(b, c));
        // Each angle is within 0.6 of its true value, so a spread of half a turn is measured at most one too
        // low.
        return is_at_most(Bytes::splat(half_turn - 1), spread) & leaf.used();
    }

    /// Angles are in 256ths of a turn, so that they wrap round as bytes do.
    static constexpr std::uint8_t half_turn = 128;
    static constexpr T quarter_turn = 64;

    alignas(64) std::array<Row, 3> rows_;  ///< The x, y and z of each vertex.
    CornerLanes corners_;
};

}  // namespace raypick::detail
