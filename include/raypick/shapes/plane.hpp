// Intersects a ray with a plane.
#pragma once

#include <optional>

#include <raypick/core/hit.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/detail/math/rays.hpp>

namespace raypick {

/// The plane through `point` whose front is the side that `normal` points to. `normal` may have any length.
template <Scalar T>
struct Plane {
    Vec3<T> point{0};
    Vec3<T> normal{0};
};

/// Returns the ray's hit on either face of the plane. A ray that is parallel to the plane misses, even one
/// that lies in it, since a plane seen edge-on draws nothing.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> intersect(const Ray<T>& ray, const Plane<T>& plane) {
    const Ray<double> line = detail::convert_ray<double>(ray);
    const glm::dvec3 normal(plane.normal);
    const double approach = glm::dot(normal, line.direction);
    if (!detail::is_valid(ray) || approach == 0) {
        return std::nullopt;
    }
    const double t = glm::dot(normal, glm::dvec3(plane.point) - line.origin) / approach;
    const Vec3<T> position(line.at(t));
    if (!detail::covers(ray, static_cast<T>(t)) || !detail::is_finite(position)) {
        return std::nullopt;
    }
    return Hit<T>{.t = static_cast<T>(t),
                  .position = position,
                  .normal = Vec3<T>(detail::unit(normal)),
                  .front_facing = approach < 0};
}

}  // namespace raypick
