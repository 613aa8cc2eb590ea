// The ray.
#pragma once

#include <raypick/core/math.hpp>
#include <raypick/detail/misuse.hpp>

namespace raypick {

/// The points `origin + t * direction` for `t_min <= t <= t_max`.
/// `direction` may have any length, and `t` counts in units of it.
template <Scalar T>
struct Ray {
    Vec3<T> origin{0};
    Vec3<T> direction{0};
    T t_min = 0;
    T t_max = unbounded<T>;

    [[nodiscard]] Vec3<T> at(T t) const { return origin + t * direction; }
};

/// Mixing `float` and `double` does not compile, and the name of this return type says why.
template <Scalar T, template <class> class Primitive, Scalar Other>
requires(!std::same_as<T, Other>) detail::TheRayAndItsTargetMustBothBeFloatOrBothBeDouble
    intersect(const Ray<T>&, const Primitive<Other>&)
= delete;

}  // namespace raypick
