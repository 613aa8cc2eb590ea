// Intersects a ray with a sphere.
#pragma once

#include <optional>

#include <raypick/core/hit.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/detail/math/solid.hpp>

namespace raypick {

template <Scalar T>
struct Sphere {
    Vec3<T> center{0};
    T radius = 0;
};

/// Returns the ray's first crossing of the surface. For a ray that starts inside, that is its exit, which is
/// not front facing.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> intersect(const Ray<T>& ray, const Sphere<T>& sphere) {
    const glm::dvec3 center(sphere.center);
    const auto span = detail::intersect_line_sphere(glm::dvec3(ray.origin) - center,
                                                    glm::dvec3(ray.direction), sphere.radius);
    return detail::solid_hit(ray, span, [&](const glm::dvec3& point, bool) { return point - center; });
}

}  // namespace raypick
