// What a scene needs of each analytic primitive besides `intersect`: its bounds, its closest point, its
// separating planes and its centre lines, all in local space.
#pragma once

#include <array>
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
    const glm::dvec3 perpendicular = perpendicular_to(axis);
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
    return is_finite(triangle) ? convert_box<double>(bounds_of(triangle)) : Aabb<double>{};
}
template <Scalar T>
SurfacePoint closest_on(const Triangle<T>& triangle, const glm::dvec3& point) {
    const Simplex simplex{{glm::dvec3(triangle.a), glm::dvec3(triangle.b), glm::dvec3(triangle.c)}};
    return {closest_on_polygon(point, Clipper().clip(simplex, {})).point, simplex.normal()};
}

/// Whether a primitive is a sheet, which has no inside.
template <class S>
inline constexpr bool is_sheet = false;
template <Scalar T>
inline constexpr bool is_sheet<Plane<T>> = true;
template <Scalar T>
inline constexpr bool is_sheet<Disc<T>> = true;
template <Scalar T>
inline constexpr bool is_sheet<Triangle<T>> = true;

/// Implements `AnyShape::separating_plane`, for a primitive that is convex. All of these are.
template <class S>
std::optional<HalfSpace> separating_plane_of(const S& shape, const glm::dvec3& point) {
    const SurfacePoint closest = closest_on(shape, point);
    const glm::dvec3 away = point - closest.position;
    const double distance = glm::length(away);
    // The direction from a point that is nearer than this is mostly rounding error.
    const double min_distance =
        epsilon<float> * (largest_magnitude(point) + largest_magnitude(closest.position));
    if (!is_finite(distance) || distance <= min_distance ||
        (!is_sheet<S> && glm::dot(away, closest.normal) <= 0)) {
        return std::nullopt;
    }
    return HalfSpace(away, -glm::dot(away, closest.position)) / distance;
}

/// A centre line spans this fraction of its shape, so that a ray aimed at one end does not miss by rounding.
inline constexpr double center_line_fraction = 0.999;

/// Returns the lines that reach from `center` by each of `half_lengths`, both ways.
inline CenterLines lines_through(const glm::dvec3& center, const std::array<glm::dvec3, 4>& half_lengths) {
    CenterLines lines{};
    for (std::size_t i = 0; i < lines.size(); ++i) {
        lines[i] = {center - center_line_fraction * half_lengths[i],
                    center + center_line_fraction * half_lengths[i]};
    }
    return lines;
}

inline CenterLines axes_of(const Aabb<double>& bounds) {
    const glm::dvec3 half = bounds.hi / 2.0 - bounds.lo / 2.0;
    return lines_through(bounds.center(), {{{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}, {0, 0, half.z}}});
}

/// Returns a primitive's `CenterLines`. By default they are the axes of its bounds.
template <class S>
CenterLines center_lines_of(const S& /*shape*/, const Aabb<double>& bounds) {
    return axes_of(bounds);
}
/// A capsule has its own axis, and three diameters in case it is stretched across that.
template <Scalar T>
CenterLines center_lines_of(const Capsule<T>& capsule, const Aabb<double>& bounds) {
    CenterLines lines = axes_of(box_around(bounds.center(), glm::dvec3(capsule.radius)));
    lines.back() = {glm::dvec3(capsule.a), glm::dvec3(capsule.b)};
    return lines;
}
/// A box has its four diagonals.
template <Scalar T>
CenterLines center_lines_of(const OrientedBox<T>& box, const Aabb<double>& /*bounds*/) {
    const glm::dvec3 x(box.half_size.x * box.x_axis);
    const glm::dvec3 y(box.half_size.y * box.y_axis);
    const glm::dvec3 z(box.half_size.z * box.z_axis);
    return lines_through(glm::dvec3(box.center), {x + y + z, x + y - z, x - y + z, x - y - z});
}
/// A disc has four diameters, 45 degrees apart.
template <Scalar T>
CenterLines center_lines_of(const Disc<T>& disc, const Aabb<double>& /*bounds*/) {
    const glm::dvec3 normal = unit(glm::dvec3(disc.normal));
    const double radius = disc.radius;
    const glm::dvec3 u = unit(perpendicular_to(normal));
    const glm::dvec3 v = glm::cross(normal, u);
    return lines_through(glm::dvec3(disc.center),
                         {radius * u, radius * v, radius * unit(u + v), radius * unit(u - v)});
}
/// A triangle has its three medians.
template <Scalar T>
CenterLines center_lines_of(const Triangle<T>& triangle, const Aabb<double>& /*bounds*/) {
    const glm::dvec3 centroid =
        (glm::dvec3(triangle.a) + glm::dvec3(triangle.b) + glm::dvec3(triangle.c)) / 3.0;
    const auto median = [&](const Vec3<T>& corner) {
        const glm::dvec3 to_corner = center_line_fraction * (glm::dvec3(corner) - centroid);
        return std::array{centroid + to_corner, centroid - to_corner / 2.0};
    };
    return {median(triangle.a), median(triangle.b), median(triangle.c), median(triangle.c)};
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
