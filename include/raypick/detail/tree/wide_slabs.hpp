// One ray against the sixteen boxes of a node.
#pragma once

#include <array>

#include <raypick/detail/math/rays.hpp>
#include <raypick/detail/simd/simd.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// The slab test against all the children of a node. It may accept a near miss, and never refuses a hit.
template <class Lanes, Scalar T>
class WideSlabs {
public:
    RAYPICK_INLINE explicit WideSlabs(const Ray<T>& ray) : WideSlabs(Setup(ray, margin_of(ray)), ray.t_min) {}

    /// For a ray that is thickened by `radius` on each axis.
    RAYPICK_INLINE WideSlabs(const Ray<T>& ray, const Vec3<T>& radius)
        : WideSlabs(Setup(ray, margin_of(ray) + Q::of(radius.x, radius.y, radius.z)), ray.t_min) {}

    /// One bit for each child that the ray meets by `t_max`. `enter` gets the `t` at which it does.
    RAYPICK_INLINE unsigned test(const Node<T>& node, const Lanes& t_max, T* enter) const {
        unsigned hits = 0;
        RAYPICK_UNROLL
        for (unsigned lane = 0; lane < node_width; lane += Lanes::width) {
            const T* planes = &node.planes[0][lane];
            const Lanes first =
                greater(greater(x_.enter(planes), y_.enter(planes)), greater(z_.enter(planes), t_min_));
            const Lanes last =
                lesser(lesser(x_.exit(planes), y_.exit(planes)), lesser(z_.exit(planes), t_max));
            first.store(enter + lane);
            hits |= is_at_most(first, last) << lane;
        }
        // A ray near the limits of `T` can make NaNs, which must not let it into an unused slot.
        return hits & node.used;
    }

private:
    using Q = Quad<T>;

    RAYPICK_INLINE static Q margin_of(const Ray<T>& ray) {
        return greatest(magnitude(Q::of(ray.origin.x, ray.origin.y, ray.origin.z))) *
               Q::splat(rounding_margin<T>);
    }

    /// On each axis t = plane * inverse_direction + offset, which is one fused instruction.
    struct Setup {
        alignas(32) std::array<T, 4> inverse_direction;
        alignas(32) std::array<T, 4> enter_offset;
        alignas(32) std::array<T, 4> exit_offset;
        unsigned backwards;  ///< One bit for each axis.

        RAYPICK_INLINE Setup(const Ray<T>& ray, const Q& radius) {  // uninitialised: all stored below
            const Q origin = Q::of(ray.origin.x, ray.origin.y, ray.origin.z);
            const Q direction = Q::of(ray.direction.x, ray.direction.y, ray.direction.z);
            // A ray parallel to a slab is tilted by far less than the margin, so nothing divides by zero.
            const Q speed = magnitude(direction);
            const Q slowest = greater(greatest(speed) * Q::splat(epsilon<T> / 64), Q::splat(tiny<T>));
            const Q inverse_size = Q::splat(1) / greater(speed, slowest);
            const Q signed_inverse = with_sign(inverse_size, direction);
            const Q slack = radius * inverse_size;
            const Q at_origin = origin * signed_inverse;
            signed_inverse.store(inverse_direction.data());
            (Q::splat(0) - slack - at_origin).store(enter_offset.data());
            (slack - at_origin).store(exit_offset.data());
            backwards = is_less(signed_inverse, Q::splat(0));
        }
    };

    struct Axis {
        Lanes inverse_direction;
        Lanes enter_offset;
        Lanes exit_offset;
        std::size_t enter_row;  ///< Counted in values, from the node's first plane.

        RAYPICK_INLINE Axis(const Setup& setup, unsigned axis)
            : inverse_direction(Lanes::splat(setup.inverse_direction[axis])),
              enter_offset(Lanes::splat(setup.enter_offset[axis])),
              exit_offset(Lanes::splat(setup.exit_offset[axis])),
              enter_row(node_width * (2 * axis + (setup.backwards >> axis & 1U))) {}

        RAYPICK_INLINE Lanes enter(const T* planes) const {
            return multiply_add(Lanes::load(planes + enter_row), inverse_direction, enter_offset);
        }
        RAYPICK_INLINE Lanes exit(const T* planes) const {
            return multiply_add(Lanes::load(planes + (enter_row ^ node_width)), inverse_direction,
                                exit_offset);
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
