// Answers that owe nothing to the library: plain algebra in long double.
#pragma once

#include <algorithm>
#include <cmath>

#include <raypick/core/ray.hpp>

namespace test {

using Exact = long double;
using Exact3 = glm::vec<3, Exact>;

inline Exact exact_dot(const Exact3& a, const Exact3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline Exact3 exact_cross(const Exact3& a, const Exact3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Where a ray's line meets a triangle's plane.
struct PlaneCrossing {
    double t = 0;
    double u = 0;
    double v = 0;
    double inside = -1;  ///< The least barycentric weight: positive inside, and near zero at an edge.
    double slant = 0;    ///< The cosine between the ray and the normal: negative on the front.
    glm::dvec3 normal{0};
};

template <class T, class Point>
PlaneCrossing cross_plane(const raypick::Ray<T>& ray, const Point& corner_a, const Point& corner_b,
                          const Point& corner_c) {
    const Exact3 a(corner_a);
    const Exact3 ab = Exact3(corner_b) - a;
    const Exact3 ac = Exact3(corner_c) - a;
    const Exact3 direction(ray.direction);
    const Exact3 normal = exact_cross(ab, ac);
    const Exact square = exact_dot(normal, normal);
    const Exact approach = exact_dot(normal, direction);
    if (approach == 0) {
        return {};
    }
    const Exact t = exact_dot(normal, a - Exact3(ray.origin)) / approach;
    const Exact3 from_a = Exact3(ray.origin) + t * direction - a;
    const auto u = static_cast<double>(exact_dot(exact_cross(from_a, ac), normal) / square);
    const auto v = static_cast<double>(exact_dot(exact_cross(ab, from_a), normal) / square);
    return {static_cast<double>(t),
            u,
            v,
            std::min({u, v, 1 - u - v}),
            static_cast<double>(approach / std::sqrt(square * exact_dot(direction, direction))),
            glm::dvec3(normal / std::sqrt(square))};
}

template <class Vector>
double distance_to_segment(const Vector& point, const Vector& a, const Vector& b) {
    if (glm::dot(point - a, b - a) <= 0 || glm::dot(point - b, a - b) <= 0) {
        return std::min(glm::distance(point, a), glm::distance(point, b));
    }
    const Vector along = glm::normalize(b - a);
    return glm::length(point - a - glm::dot(point - a, along) * along);
}

/// Straight down to the plane if that lands inside, and otherwise to the nearest edge.
inline double distance_to_triangle(const glm::dvec3& point, const glm::dvec3& a, const glm::dvec3& b,
                                   const glm::dvec3& c) {
    if (const glm::dvec3 normal = glm::cross(b - a, c - a); normal != glm::dvec3(0)) {
        const PlaneCrossing foot = cross_plane(raypick::Ray<double>{point, glm::normalize(normal)}, a, b, c);
        if (foot.inside >= 0) {
            return std::abs(foot.t);
        }
    }
    return std::min({distance_to_segment(point, a, b), distance_to_segment(point, b, c),
                     distance_to_segment(point, c, a)});
}

}  // namespace test
