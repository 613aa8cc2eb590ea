// The triangle test of Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection" (1997).
#pragma once

#include <optional>

#include <raypick/shapes/triangle.hpp>

namespace raypick {

/// Intersects a ray with a triangle by the textbook test. It has no epsilon, so it works at any scale. It is
/// not watertight: a ray may slip between neighbours. `intersect` gives the same kind of result and is
/// watertight.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> moller_trumbore(const Ray<T>& ray, const Triangle<T>& triangle) {
    // Solve origin + t * direction = a + u * ab + v * ac by Cramer's rule. Double keeps the triple products
    // of any floats in range.
    const glm::dvec3 direction(ray.direction);
    const glm::dvec3 a(triangle.a);
    const glm::dvec3 ab = glm::dvec3(triangle.b) - a;
    const glm::dvec3 ac = glm::dvec3(triangle.c) - a;
    const glm::dvec3 p = glm::cross(direction, ac);
    const double determinant = glm::dot(ab, p);
    if (determinant == 0) {
        return std::nullopt;  // the ray is parallel to the triangle
    }

    const glm::dvec3 from_a = glm::dvec3(ray.origin) - a;
    const glm::dvec3 q = glm::cross(from_a, ab);
    const double u = glm::dot(from_a, p) / determinant;
    const double v = glm::dot(direction, q) / determinant;
    const T t = static_cast<T>(glm::dot(ac, q) / determinant);
    if (u < 0 || v < 0 || u + v > 1 || !detail::covers(ray, t) || !detail::is_valid(ray)) {
        return std::nullopt;
    }
    Hit<T> hit;
    return detail::complete_hit<T>(triangle, {t, u, v, determinant > 0, u + v == 1}, hit) ? std::optional(hit)
                                                                                          : std::nullopt;
}

}  // namespace raypick
