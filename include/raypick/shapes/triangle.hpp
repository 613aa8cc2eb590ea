#pragma once

#include <optional>

#include <raypick/core/hit.hpp>
#include <raypick/shapes/watertight.hpp>

namespace raypick {

/// Its front is the side that `cross(b - a, c - a)` points to, where the corners run counter-clockwise.
template <Scalar T>
struct Triangle {
    Vec3<T> a{0};
    Vec3<T> b{0};
    Vec3<T> c{0};
};

namespace detail {

template <Scalar T>
bool is_finite(const Triangle<T>& triangle) {
    return is_finite(triangle.a) && is_finite(triangle.b) && is_finite(triangle.c);
}

/// Completes a crossing. Empty for a triangle with no area or a corner that is not finite.
template <Scalar T>
RAYPICK_INLINE std::optional<Hit<T>> triangle_hit(const Triangle<T>& triangle, const TriangleCrossing<T>& crossing) {
    const glm::dvec3 a(triangle.a);
    const glm::dvec3 ab = glm::dvec3(triangle.b) - a;
    const glm::dvec3 ac = glm::dvec3(triangle.c) - a;
    const glm::dvec3 normal = strict_cross(ab, ac);
    const double size = std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z);
    const glm::dvec2& uv = crossing.barycentric;
    if (!is_finite(size + uv.x + uv.y) || size < 3 * tiny<double>) {
        return std::nullopt;
    }
    const T u = rounded(static_cast<T>(uv.x));
    return Hit<T>{.t = crossing.t,
                  .position = Vec3<T>(a + uv.x * ab + uv.y * ac),
                  .normal = Vec3<T>(unit(normal)),
                  .barycentric = {u, crossing.on_far_edge ? 1 - u : static_cast<T>(uv.y)},
                  .front_facing = crossing.counter_clockwise};
}

/// The watertight test, for a ray that has been sheared once for many triangles.
template <Scalar T>
RAYPICK_INLINE std::optional<Hit<T>> intersect_sheared(const Shear<T>& shear, const Interval<T>& range,
                                                       const Triangle<T>& triangle) {
    const auto corner = [&shear](const Vec3<T>& point) { return glm::dvec3(sheared(shear, coordinates(point))); };
    const auto crossing = cross_sheared(corner(triangle.a), corner(triangle.b), corner(triangle.c), shear.dz);
    if (!crossing || !is_finite(crossing->t) || crossing->t < range.enter || crossing->t > range.exit) {
        return std::nullopt;
    }
    return triangle_hit(triangle, *crossing);
}

}  // namespace detail

/// Watertight: no ray passes between triangles that share an edge. Both faces are hit.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> intersect(const Ray<T>& ray, const Triangle<T>& triangle) {
    if (!detail::is_valid(ray)) {
        return std::nullopt;
    }
    return detail::intersect_sheared(detail::Shear<T>(ray), {ray.t_min, ray.t_max}, triangle);
}

}  // namespace raypick
