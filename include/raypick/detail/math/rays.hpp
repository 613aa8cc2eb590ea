// Checks and conversions of a Ray and of a Hit.
#pragma once

#include <raypick/core/hit.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// Whether a ray can hit anything: it is finite, goes somewhere, and its interval is not empty.
template <Scalar T>
RAYPICK_INLINE bool is_valid(const Ray<T>& ray) {
    // A sum is finite only if its terms are, so one test serves six numbers.
    const T speed = std::abs(ray.direction.x) + std::abs(ray.direction.y) + std::abs(ray.direction.z);
    return is_finite(speed + ray.origin.x + ray.origin.y + ray.origin.z) && speed >= 3 * tiny<T> &&
           !is_nan(ray.t_max - ray.t_min) && ray.t_min <= ray.t_max;
}

template <Scalar T>
bool covers(const Ray<T>& ray, T t) {
    return is_finite(t) && ray.t_min <= t && t <= ray.t_max;
}

template <Scalar To, Scalar From>
Ray<To> ray_cast(const Ray<From>& ray) {
    return {Vec3<To>(ray.origin), Vec3<To>(ray.direction), saturated<To>(ray.t_min),
            saturated<To>(ray.t_max)};
}

template <Scalar To, Scalar From>
Hit<To> hit_cast(const Hit<From>& hit) {
    return {static_cast<To>(hit.t),    Vec3<To>(hit.position), Vec3<To>(hit.normal),
            Vec2<To>(hit.barycentric), hit.primitive,          hit.front_facing};
}

}  // namespace raypick::detail
