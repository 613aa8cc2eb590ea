// The code that the convex solids share. A line crosses such a surface twice, and a ray hits the first
// crossing in its range.
#pragma once

#include <optional>

#include <raypick/detail/math/rays.hpp>

namespace raypick::detail {

/// Returns a ray's hit on a solid, given the `span` of its whole line that lies inside. A ray that starts
/// inside hits the back of the surface on its way out. `outward(point, entering)` gives the normal, of any
/// length.
template <Scalar T, class Outward>
std::optional<Hit<T>> solid_hit(const Ray<T>& ray, const std::optional<Interval<double>>& span,
                                Outward outward) {
    if (!span || !is_valid(ray)) {
        return std::nullopt;
    }
    const bool entering = static_cast<T>(span->enter) >= ray.t_min;
    const double t = entering ? span->enter : span->exit;
    const glm::dvec3 point = convert_ray<double>(ray).at(t);
    const glm::dvec3 normal = unit(outward(point, entering));
    if (!covers(ray, static_cast<T>(t)) || !is_finite(Vec3<T>(point)) || !is_finite(normal)) {
        return std::nullopt;
    }
    // A solid thinner than the spacing of doubles has no measurable normal, so it gets one along the ray.
    const glm::dvec3 facing = unit(glm::dvec3(entering ? -ray.direction : ray.direction));
    return Hit<T>{.t = static_cast<T>(t),
                  .position = Vec3<T>(point),
                  .normal = Vec3<T>(normal == glm::dvec3(0) ? facing : normal),
                  .front_facing = entering};
}

/// Returns the span of `t` in which the line `offset + t * direction` is within `radius` of the origin. It
/// measures from the closest approach, because b² - 4ac loses a small sphere far away: Haines, Günther and
/// Akenine-Möller, "Precision Improvements for Ray/Sphere Intersection" (2019).
RAYPICK_LAZY
Deferred<std::optional<Interval<double>>, Lazy> intersect_line_sphere(const glm::dvec3& offset,
                                                                      const glm::dvec3& direction,
                                                                      double radius) {
    const double length_squared = glm::dot(direction, direction);
    if (length_squared == 0) {
        return std::nullopt;
    }
    const double closest_t = -glm::dot(offset, direction) / length_squared;
    const glm::dvec3 closest_offset = offset + closest_t * direction;
    const double half_chord_squared = radius * radius - glm::dot(closest_offset, closest_offset);
    if (!is_finite(half_chord_squared) || half_chord_squared < 0 || radius <= 0) {
        return std::nullopt;
    }
    const double half = std::sqrt(half_chord_squared / length_squared);
    return Interval<double>{closest_t - half, closest_t + half};
}

}  // namespace raypick::detail
