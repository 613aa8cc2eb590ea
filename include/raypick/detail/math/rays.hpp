// Checks and conversions of a Ray and of a Hit.
#pragma once

#include <raypick/core/hit.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// Returns whether a ray can hit anything: it is finite, its direction is not zero, and its range of `t` is
/// not empty.
template <Scalar T>
RAYPICK_INLINE bool is_valid(const Ray<T>& ray) {
    // A sum is finite only if its terms are, so one test serves six numbers. A length of `3 * tiny` ensures
    // that the largest component of the direction is not denormal.
    const T l1_length = std::abs(ray.direction.x) + std::abs(ray.direction.y) + std::abs(ray.direction.z);
    return is_finite(l1_length + ray.origin.x + ray.origin.y + ray.origin.z) && l1_length >= 3 * tiny<T> &&
           !is_nan(ray.t_max - ray.t_min) && ray.t_min <= ray.t_max;
}

/// Returns whether `t` is finite and in the ray's range.
template <Scalar T>
bool covers(const Ray<T>& ray, T t) {
    return is_finite(t) && ray.t_min <= t && t <= ray.t_max;
}

template <Scalar To, Scalar From>
Ray<To> convert_ray(const Ray<From>& ray) {
    return {Vec3<To>(ray.origin), Vec3<To>(ray.direction), saturated<To>(ray.t_min),
            saturated<To>(ray.t_max)};
}

template <Scalar To, Scalar From>
Hit<To> convert_hit(const Hit<From>& hit) {
    return {static_cast<To>(hit.t),    Vec3<To>(hit.position), Vec3<To>(hit.normal),
            Vec2<To>(hit.barycentric), hit.primitive,          hit.front_facing};
}

}  // namespace raypick::detail
