// Intersects a ray with a capsule.
#pragma once

#include <optional>

#include <raypick/shapes/sphere.hpp>

namespace raypick {

/// Every point within `radius` of the segment from `a` to `b`.
template <Scalar T>
struct Capsule {
    Vec3<T> a{0};
    Vec3<T> b{0};
    T radius = 0;
};

/// Returns the ray's first crossing of the surface. For a ray that starts inside, that is its exit, which is
/// not front facing.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> intersect(const Ray<T>& ray, const Capsule<T>& capsule) {
    if (!detail::is_finite(capsule.a) || !detail::is_finite(capsule.b)) {
        return std::nullopt;
    }
    const glm::dvec3 a(capsule.a);
    const glm::dvec3 spine = glm::dvec3(capsule.b) - a;
    const glm::dvec3 axis = detail::unit(spine);
    const double length = glm::length(spine);
    const glm::dvec3 offset = glm::dvec3(ray.origin) - a;
    const glm::dvec3 direction(ray.direction);

    // A capsule is convex, so the line is inside it from the first crossing of any of its parts to the last.
    Interval<double> span{unbounded<double>, -unbounded<double>};
    const auto include = [&span](double t) {
        span = {detail::lesser(span.enter, t), detail::greater(span.exit, t)};
    };
    for (const glm::dvec3& from_cap : {offset, offset - spine}) {
        if (const auto cap = detail::intersect_line_sphere(from_cap, direction, capsule.radius)) {
            include(cap->enter);
            include(cap->exit);
        }
    }
    // Seen along its axis the tube is a circle. A line parallel to the axis crosses only the caps.
    const auto across = [&axis](const glm::dvec3& v) { return v - glm::dot(v, axis) * axis; };
    if (const auto tube = detail::intersect_line_sphere(across(offset), across(direction), capsule.radius)) {
        for (const double t : {tube->enter, tube->exit}) {
            const double height = glm::dot(offset + t * direction, axis);
            if (height >= 0 && height <= length) {
                include(t);
            }
        }
    }
    return detail::solid_hit(ray, span.enter <= span.exit ? std::optional(span) : std::nullopt,
                             [&](const glm::dvec3& point, bool) {
                                 return point - a -
                                        detail::clamped(glm::dot(point - a, axis), 0.0, length) * axis;
                             });
}

}  // namespace raypick
