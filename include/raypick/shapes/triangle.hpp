// Intersects a ray with a triangle.
#pragma once

#include <optional>

#include <raypick/core/aabb.hpp>
#include <raypick/core/hit.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/detail/math/triangle_hit.hpp>

namespace raypick {

/// A triangle whose front is the side that `cross(b - a, c - a)` points to. Seen from there, the corners run
/// counter-clockwise.
template <Scalar T>
struct Triangle {
    Vec3<T> a{0};
    Vec3<T> b{0};
    Vec3<T> c{0};
};

/// Returns the ray's hit on either face of the triangle. The test is watertight: no ray passes between
/// triangles that share an edge.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> intersect(const Ray<T>& ray, const Triangle<T>& triangle) {
    if (!detail::is_valid(ray)) {
        return std::nullopt;
    }
    return detail::intersect_sheared(detail::Shear<T>(ray), {ray.t_min, ray.t_max}, triangle);
}

}  // namespace raypick
