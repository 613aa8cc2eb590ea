// What a scene needs of each analytic primitive besides `intersect`: its bounds, its closest point and its
// centre line, all in local space.
#pragma once

#include <optional>

#include <raypick/detail/math/polygon.hpp>
#include <raypick/detail/scene/any_shape.hpp>
#include <raypick/shapes/capsule.hpp>
#include <raypick/shapes/disc.hpp>
#include <raypick/shapes/oriented_box.hpp>
#include <raypick/shapes/triangle.hpp>

namespace raypick::detail {

inline Aabb<double> box_around(const glm::dvec3& center, const glm::dvec3& half_size) {
    return {center - half_size, center + half_size};
}

/// Returns the point on a sphere that is closest to `point`. `axis` is the axis of the capsule that the
/// sphere is part of, or zero.
inline SurfacePoint closest_on_sphere(const glm::dvec3& center, double radius, const glm::dvec3& point,
                                      const glm::dvec3& axis) {
    // From the exact centre every direction is equally close, but on a capsule it must be across the axis.
    const glm::dvec3 perpendicular =
        glm::cross(axis, major_axis(axis) == 0 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0));
    const glm::dvec3 fallback = perpendicular == glm::dvec3(0) ? glm::dvec3(0, 0, 1) : perpendicular;
    const glm::dvec3 outward = unit(point == center ? fallback : point - center);
    return {center + radius * outward, outward};
}

template <Scalar T>
Aabb<double> primitive_bounds(const Sphere<T>& sphere) {
    return box_around(glm::dvec3(sphere.center), glm::dvec3(sphere.radius));
}
template <Scalar T>
SurfacePoint closest_on(const Sphere<T>& sphere, const glm::dvec3& point) {
    return closest_on_sphere(glm::dvec3(sphere.center), sphere.radius, point, glm::dvec3(0));
}

template <Scalar T>
Aabb<double> primitive_bounds(const Capsule<T>& capsule) {
    const glm::dvec3 a(capsule.a);
    const glm::dvec3 b(capsule.b);
    return capsule.radius < 0
               ? Aabb<double>{}
               : box_around((a + b) / 2.0, glm::abs(b - a) / 2.0 + static_cast<double>(capsule.radius));
}
template <Scalar T>
SurfacePoint closest_on(const Capsule<T>& capsule, const glm::dvec3& point) {
    const glm::dvec3 a(capsule.a);
    const glm::dvec3 b(capsule.b);
    return closest_on_sphere(glm::mix(a, b, closest_fraction(point, a, b)), capsule.radius, point, b - a);
}

template <Scalar T>
Aabb<double> primitive_bounds(const OrientedBox<T>& box) {
    const glm::dmat3 projected{glm::abs(glm::dvec3(box.x_axis)), glm::abs(glm::dvec3(box.y_axis)),
                               glm::abs(glm::dvec3(box.z_axis))};
    return box_around(glm::dvec3(box.center), projected * glm::dvec3(box.half_size));
}
template <Scalar T>
SurfacePoint closest_on(const OrientedBox<T>& box, const glm::dvec3& point) {
    const glm::dmat3 axes{glm::dvec3(box.x_axis), glm::dvec3(box.y_axis), glm::dvec3(box.z_axis)};
    const glm::dvec3 half_size(box.half_size);
    const glm::dvec3 local = (point - glm::dvec3(box.center)) * axes;
    // The closest face is the one that the point is furthest outside, or least far inside.
    const glm::dvec3 excess = glm::abs(local) - half_size;
    const int axis = excess.x >= greater(excess.y, excess.z) ? 0 : 1 + static_cast<int>(excess.z > excess.y);
    const double side = local[axis] < 0 ? -1 : 1;
    glm::dvec3 on_face = clamped(local, -half_size, half_size);
    on_face[axis] = side * half_size[axis];
    return {glm::dvec3(box.center) + axes * on_face, side * axes[axis]};
}

template <Scalar T>
Aabb<double> primitive_bounds(const Plane<T>& /*plane*/) {
    return box_around(glm::dvec3(0), glm::dvec3(unbounded<double>));
}
template <Scalar T>
SurfacePoint closest_on(const Plane<T>& plane, const glm::dvec3& point) {
    const glm::dvec3 normal = unit(glm::dvec3(plane.normal));
    return {point - glm::dot(point - glm::dvec3(plane.point), normal) * normal, normal};
}

template <Scalar T>
Aabb<double> primitive_bounds(const Disc<T>& disc) {
    const glm::dvec3 n = unit(glm::dvec3(disc.normal));
    const glm::dvec3 projected(std::hypot(n.y, n.z), std::hypot(n.z, n.x), std::hypot(n.x, n.y));
    return box_around(glm::dvec3(disc.center), static_cast<double>(disc.radius) * projected);
}
template <Scalar T>
SurfacePoint closest_on(const Disc<T>& disc, const glm::dvec3& point) {
    const SurfacePoint on_plane = closest_on(Plane<T>{disc.center, disc.normal}, point);
    const glm::dvec3 out = on_plane.position - glm::dvec3(disc.center);
    return {glm::dvec3(disc.center) + lesser<double>(glm::length(out), disc.radius) * unit(out),
            on_plane.normal};
}

template <Scalar T>
Aabb<double> primitive_bounds(const Triangle<T>& triangle) {
    return is_finite(triangle) ? box_cast<double>(bounds_of(triangle)) : Aabb<double>{};
}
template <Scalar T>
SurfacePoint closest_on(const Triangle<T>& triangle, const glm::dvec3& point) {
    const Simplex simplex{{glm::dvec3(triangle.a), glm::dvec3(triangle.b), glm::dvec3(triangle.c)}};
    return {closest_on_polygon(point, Clipper().clip(simplex, {})).point, simplex.normal()};
}

/// A centre line spans this fraction of its shape, so that a ray aimed at one end does not miss by rounding.
inline constexpr double center_line_fraction = 0.999;

/// Returns a shape's centre line, as a segment. By default it runs along the longest side of the bounds.
template <class S>
Simplex center_line_of(const S& /*shape*/, const Aabb<double>& bounds) {
    const glm::dvec3 half = bounds.hi / 2.0 - bounds.lo / 2.0;
    glm::dvec3 half_length(0);
    half_length[major_axis(half)] = center_line_fraction * largest_magnitude(half);
    return {{bounds.center() - half_length, bounds.center() + half_length, bounds.center() - half_length}, 2};
}
template <Scalar T>
Simplex center_line_of(const Capsule<T>& capsule, const Aabb<double>& /*bounds*/) {
    return {{glm::dvec3(capsule.a), glm::dvec3(capsule.b), glm::dvec3(capsule.a)}, 2};
}
template <Scalar T>
Simplex center_line_of(const OrientedBox<T>& box, const Aabb<double>& /*bounds*/) {
    const int axis = major_axis(box.half_size);
    const glm::dvec3 half_length =
        center_line_fraction *
        glm::dvec3(box.half_size[axis] * glm::mat<3, 3, T>(box.x_axis, box.y_axis, box.z_axis)[axis]);
    const glm::dvec3 center(box.center);
    return {{center - half_length, center + half_length, center - half_length}, 2};
}

/// Returns the equation of a `Plane`, and nothing for any other shape.
template <class S>
std::optional<HalfSpace> plane_of(const S& /*shape*/) {
    return std::nullopt;
}
template <Scalar T>
std::optional<HalfSpace> plane_of(const Plane<T>& plane) {
    return HalfSpace(glm::dvec3(plane.normal), -glm::dot(glm::dvec3(plane.normal), glm::dvec3(plane.point)));
}

/// Converts an `Aabb` to an `OrientedBox`, whose `intersect` gives the hit and normal that a scene needs.
template <Scalar T>
OrientedBox<T> as_oriented(const Aabb<T>& box) {
    return {box.center(), box.hi / T(2) - box.lo / T(2)};
}

}  // namespace raypick::detail
