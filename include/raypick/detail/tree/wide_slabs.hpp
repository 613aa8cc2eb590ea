// Tests one ray against the sixteen boxes of a node.
#pragma once

#include <array>

#include <raypick/detail/math/rays.hpp>
#include <raypick/detail/simd/simd.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// A conservative slab test against all the children of a node. It may accept a near miss, and never rejects
/// a hit.
template <class Lanes, Scalar T>
class WideSlabs {
public:
    RAYPICK_INLINE explicit WideSlabs(const Ray<T>& ray) : WideSlabs(Setup(ray, margin_of(ray)), ray.t_min) {}

    /// Sets up the test for a ray that is thickened by `radius` on each axis, in the tree's space.
    RAYPICK_INLINE WideSlabs(const Ray<T>& ray, const Vec3<T>& radius)
        : WideSlabs(Setup(ray, margin_of(ray) + Q::of(radius.x, radius.y, radius.z)), ray.t_min) {}

    /// Returns one bit for each child that the ray meets by `t_max`, and writes each child's entry `t` to
    /// `enter`.
    RAYPICK_INLINE unsigned test(const Node<T>& node, const Lanes& t_max, T* enter) const {
        // A ray near the limits of `T` can make NaNs, which must not let it into an unused slot.
        return test(node.planes, t_max, enter) & node.used;
    }

    /// Does the same for any aligned rows of planes that are in a node's order.
    template <std::size_t Width>
    RAYPICK_INLINE unsigned test(const std::array<std::array<T, Width>, 6>& rows, const Lanes& t_max,
                                 T* enter) const {
        unsigned hits = 0;
        RAYPICK_UNROLL
        for (unsigned lane = 0; lane < Width; lane += Lanes::width) {
            const Lanes first = greater(greater(x_.enter(rows, lane), y_.enter(rows, lane)),
                                        greater(z_.enter(rows, lane), t_min_));
            const Lanes last =
                lesser(lesser(x_.exit(rows, lane), y_.exit(rows, lane)), lesser(z_.exit(rows, lane), t_max));
            first.store(enter + lane);
            hits |= is_at_most(first, last) << lane;
        }
        return hits;
    }

private:
    using Q = Quad<T>;

    /// The least magnitude of a component of the direction, relative to the largest. It is small enough that
    /// the tilt it gives a ray stays far inside `rounding_margin`. `Beam::bounding_ray` depends on it.
    static constexpr T min_relative_direction = epsilon<T> / 64;

    /// Returns the ray's share of the rounding margin.
    RAYPICK_INLINE static Q margin_of(const Ray<T>& ray) {
        return greatest(magnitude(Q::of(ray.origin.x, ray.origin.y, ray.origin.z))) *
               Q::splat(rounding_margin<T>);
    }

    /// The constants of one ray. On each axis t = plane * inverse_direction + offset, which is one fused
    /// multiply-add.
    struct Setup {
        alignas(32) std::array<T, 4> inverse_direction;
        alignas(32) std::array<T, 4> enter_offset;
        alignas(32) std::array<T, 4> exit_offset;
        unsigned negative_axes;  ///< One bit for each axis on which the direction is negative.

        RAYPICK_INLINE Setup(const Ray<T>& ray, const Q& radius) {  // uninitialised: all stored below
            const Q origin = Q::of(ray.origin.x, ray.origin.y, ray.origin.z);
            const Q direction = Q::of(ray.direction.x, ray.direction.y, ray.direction.z);
            // A ray parallel to a slab is tilted by far less than the margin, so nothing divides by zero.
            const Q abs_direction = magnitude(direction);
            const Q min_direction =
                greater(greatest(abs_direction) * Q::splat(min_relative_direction), Q::splat(tiny<T>));
            const Q abs_inverse = Q::splat(1) / greater(abs_direction, min_direction);
            const Q signed_inverse = with_sign(abs_inverse, direction);
            const Q t_padding = radius * abs_inverse;
            const Q at_origin = origin * signed_inverse;
            signed_inverse.store(inverse_direction.data());
            (Q::splat(0) - t_padding - at_origin).store(enter_offset.data());
            (t_padding - at_origin).store(exit_offset.data());
            negative_axes = is_less(signed_inverse, Q::splat(0));
        }
    };

    struct Axis {
        Lanes inverse_direction;
        Lanes enter_offset;
        Lanes exit_offset;
        std::size_t enter_row;

        RAYPICK_INLINE Axis(const Setup& setup, unsigned axis)
            : inverse_direction(Lanes::splat(setup.inverse_direction[axis])),
              enter_offset(Lanes::splat(setup.enter_offset[axis])),
              exit_offset(Lanes::splat(setup.exit_offset[axis])),
              enter_row(2 * axis + (setup.negative_axes >> axis & 1U)) {}

        RAYPICK_INLINE Lanes enter(const auto& rows, unsigned lane) const {
            return multiply_add(Lanes::load(&rows[enter_row][lane]), inverse_direction, enter_offset);
        }
        RAYPICK_INLINE Lanes exit(const auto& rows, unsigned lane) const {
            return multiply_add(Lanes::load(&rows[enter_row ^ 1U][lane]), inverse_direction, exit_offset);
        }
    };

    RAYPICK_INLINE WideSlabs(const Setup& setup, T t_min)
        : x_(setup, 0), y_(setup, 1), z_(setup, 2), t_min_(Lanes::splat(t_min)) {}

    Axis x_;
    Axis y_;
    Axis z_;
    Lanes t_min_;
};

}  // namespace raypick::detail
