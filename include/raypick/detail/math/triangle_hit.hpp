// Turns the result of the watertight test into a Hit.
#pragma once

#include <optional>

#include <raypick/core/fwd.hpp>
#include <raypick/detail/math/boxes.hpp>
#include <raypick/detail/math/watertight.hpp>

namespace raypick::detail {

template <Scalar T>
bool is_finite(const Triangle<T>& triangle) {
    return is_finite(triangle.a) && is_finite(triangle.b) && is_finite(triangle.c);
}

template <Scalar T>
Aabb<T> bounds_of(const Triangle<T>& triangle) {
    return {lesser(triangle.a, lesser(triangle.b, triangle.c)),
            greater(triangle.a, greater(triangle.b, triangle.c))};
}

/// Returns a + u·ab + v·ac with every step rounded, for a `glm::dvec3` or a `Triple`.
template <class Vector, class V>
RAYPICK_INLINE Vector point_on(const Vector& a, const Vector& ab, const Vector& ac, const V& u, const V& v) {
    return {rounded(a.x + rounded(u * ab.x)) + rounded(v * ac.x),
            rounded(a.y + rounded(u * ab.y)) + rounded(v * ac.y),
            rounded(a.z + rounded(u * ab.z)) + rounded(v * ac.z)};
}

/// Fills in `hit` from a crossing. Returns false for a triangle with no area, or with a corner that is not
/// finite.
template <Scalar T>
RAYPICK_INLINE bool complete_hit(const Triangle<T>& triangle, const TriangleCrossing<T>& crossing,
                                 Hit<T>& hit) {
    const glm::dvec3 a(triangle.a);
    const glm::dvec3 ab = glm::dvec3(triangle.b) - a;
    const glm::dvec3 ac = glm::dvec3(triangle.c) - a;
    glm::dvec3 normal = strict_cross(ab, ac);
    if constexpr (std::same_as<T, double>) {
        normal = unit(normal);  // its squared length might overflow or underflow
    }
    const double square = strict_dot(normal, normal);
    if (!is_finite(square + crossing.u + crossing.v) || square == 0) {
        return false;
    }
    const T u = rounded(static_cast<T>(crossing.u));
    hit.t = crossing.t;
    hit.position = Vec3<T>(point_on(a, ab, ac, crossing.u, crossing.v));
    hit.normal = Vec3<T>(normal * (1 / std::sqrt(square)));
    hit.barycentric = {u, crossing.on_edge_bc ? 1 - u : static_cast<T>(crossing.v)};
    hit.front_facing = crossing.counter_clockwise;
    return true;
}

template <Scalar T>
RAYPICK_INLINE bool is_within(T t, const Interval<T>& range) {
    return is_finite(t) && range.enter <= t && t <= range.exit;
}

/// Runs the watertight test for a ray whose `Shear` has been computed once for many triangles.
template <Scalar T>
RAYPICK_INLINE std::optional<Hit<T>> intersect_sheared(const Shear<T>& shear, const Interval<T>& range,
                                                       const Triangle<T>& triangle) {
    TriangleCrossing<T> crossing{};
    Hit<T> hit;
    if (cross_sheared(sheared(shear, triangle.a), sheared(shear, triangle.b), sheared(shear, triangle.c),
                      shear.dz, crossing) &&
        is_within(crossing.t, range) && complete_hit(triangle, crossing, hit)) {
        return hit;
    }
    return std::nullopt;
}

}  // namespace raypick::detail
