#pragma once

#include <optional>

#include <raypick/shapes/solid.hpp>

namespace raypick {

template <Scalar T>
struct Sphere {
    Vec3<T> center{0};
    T radius = 0;
};

namespace detail {

/// Where the line `offset + t * direction` is within `radius` of the origin. It measures from the closest
/// approach, because b² - 4ac loses a small sphere far away: Haines, Günther and Akenine-Möller, "Precision
/// Improvements for Ray/Sphere Intersection" (2019).
inline std::optional<Interval<double>> cross_ball(const glm::dvec3& offset, const glm::dvec3& direction,
                                                  double radius) {
    const double speed_squared = glm::dot(direction, direction);
    const double closest = -glm::dot(offset, direction) / speed_squared;
    const glm::dvec3 miss = offset + closest * direction;
    const double half_chord_squared = radius * radius - glm::dot(miss, miss);
    if (!is_finite(half_chord_squared) || half_chord_squared < 0 || radius <= 0) {
        return std::nullopt;
    }
    const double half = std::sqrt(half_chord_squared / speed_squared);
    return Interval<double>{closest - half, closest + half};
}

}  // namespace detail

/// The first crossing of the surface. From inside, that is the way out, and it is not front facing.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> intersect(const Ray<T>& ray, const Sphere<T>& sphere) {
    const glm::dvec3 center(sphere.center);
    const auto span =
        detail::cross_ball(glm::dvec3(ray.origin) - center, glm::dvec3(ray.direction), sphere.radius);
    return detail::solid_hit(ray, span, [&](const glm::dvec3& point, bool) { return point - center; });
}

}  // namespace raypick
