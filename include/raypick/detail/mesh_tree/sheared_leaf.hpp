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
    ///
    /// A triangle misses the ray when its corners, as seen along the ray, lie within half a turn around it.
    /// So each vertex gets a one-byte angle around the ray, and a shuffle hands those to all sixteen
    /// triangles at once.
    template <class Lanes>
    RAYPICK_INLINE unsigned candidates(const TriangleLeaf<T>& leaf, const Shear<T>& shear) {
        alignas(64) Row angles;  // uninitialised: stored below
        Lanes nearest = Lanes::splat(unbounded<T>);
        RAYPICK_UNROLL
        for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
            const Lanes z =
                rounded(Lanes::load(&leaf.coordinates[shear.z_axis][lane]) - Lanes::splat(shear.origin.z));
            const Lanes x = sheared(Lanes::load(&leaf.coordinates[shear.x_axis][lane]),
                                    Lanes::splat(shear.origin.x), Lanes::splat(shear.slope.x), z);
            const Lanes y = sheared(Lanes::load(&leaf.coordinates[shear.y_axis][lane]),
                                    Lanes::splat(shear.origin.y), Lanes::splat(shear.slope.y), z);
            x.store(&x_[lane]);
            y.store(&y_[lane]);
            z.store(&z_[lane]);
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
            return leaf.used;  // a vertex on the ray has no angle
        }
        using Bytes = typename Lanes::Bytes;
        const Bytes table = Bytes::low_bits(angles.data());
        // Each triangle is rotated so that its first corner is in the middle of the byte's range.
        const auto a = Bytes::splat(half_turn);
        const auto rotation = table.shuffle(leaf.corners[0].data()) - a;
        const auto b = table.shuffle(leaf.corners[1].data()) - rotation;
        const auto c = table.shuffle(leaf.corners[2].data()) - rotation;
        const auto spread = greater(a, greater(b, c)) - lesser(a, lesser(b, c));
        // Each angle is within 0.6 of its true value, so a spread of half a turn is measured at most one too
        // low.
        return is_at_most(Bytes::splat(half_turn - 1), spread) & leaf.used;
    }

    [[nodiscard]] RAYPICK_INLINE ShearedPoint point(std::size_t lane) const {
        return {x_[lane], y_[lane], z_[lane]};
    }

private:
    using Row = std::array<T, leaf_capacity>;

    /// Angles are in 256ths of a turn, so that they wrap round as bytes do.
    static constexpr std::uint8_t half_turn = 128;
    static constexpr T quarter_turn = 64;

    alignas(64) Row x_;
    alignas(64) Row y_;
    alignas(64) Row z_;
};

}  // namespace raypick::detail
