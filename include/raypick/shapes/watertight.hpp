// The triangle test of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013).
//
// Space is sheared so that the ray becomes the z axis, and the question becomes whether a 2D triangle holds the
// origin. Shearing rounds, but a vertex rounds the same way in every triangle that uses it, and the 2D signs are
// exact. The mesh may move by a rounding error; it never tears.
#pragma once

#include <array>
#include <cmath>
#include <optional>

#include <raypick/core/ray.hpp>

namespace raypick::detail {

template <Scalar T>
using Coordinates = std::array<T, 3>;

template <Scalar T>
Coordinates<T> coordinates(const Vec3<T>& v) {
    return {v.x, v.y, v.z};
}

/// A ray's axes, renamed in cyclic order so that it runs mostly along z.
template <Scalar T>
struct Shear {
    std::size_t x_axis;
    std::size_t y_axis;
    std::size_t z_axis;
    Vec3<T> origin;  ///< In the renamed axes.
    Vec2<T> slope;   ///< dx / dz and dy / dz.
    T dz;

    RAYPICK_INLINE explicit Shear(const Ray<T>& ray) : z_axis(static_cast<std::size_t>(major_axis(ray.direction))) {
        x_axis = (1U << z_axis) & 3U;  // 0, 1, 2 become 1, 2, 0
        y_axis = (1U << x_axis) & 3U;
        const Coordinates<T> o = coordinates(ray.origin);
        const Coordinates<T> d = coordinates(ray.direction);
        origin = {o[x_axis], o[y_axis], o[z_axis]};
        dz = d[z_axis];
        slope = {rounded(d[x_axis] / rounded(dz)), rounded(d[y_axis] / rounded(dz))};
    }
};

/// One sheared coordinate, of one vertex or of a SIMD register of them. `z` is already relative to the origin.
template <class V>
RAYPICK_INLINE V sheared(const V& coordinate, const V& origin, const V& slope, const V& z) {
    return rounded(rounded(coordinate - origin) - rounded(slope * z));
}

template <Scalar T>
RAYPICK_INLINE Vec3<T> sheared(const Shear<T>& shear, const Coordinates<T>& point) {
    const T z = rounded(point[shear.z_axis] - shear.origin.z);
    return {sheared(point[shear.x_axis], shear.origin.x, shear.slope.x, z),
            sheared(point[shear.y_axis], shear.origin.y, shear.slope.y, z), z};
}

/// Twice the signed area between the origin and the edge from `p` to `q`. Its sign is exact.
template <Scalar T>
RAYPICK_INLINE double edge_function(const glm::dvec3& p, const glm::dvec3& q) {
    const double area = difference_of_products(p.x, q.y, p.y, q.x);
    if constexpr (std::same_as<T, double>) {
        // Products of floats are exact in double. Products of doubles can tie by rounding, and then what was
        // rounded off decides.
        if (area == 0) {
            const double product = rounded(p.x * q.y);
            return rounded(std::fma(p.x, q.y, -product)) - rounded(std::fma(p.y, q.x, -product));
        }
    }
    return area;
}

/// For a ray exactly through an edge or a vertex, replaces the barycentric weights with ones that depend on
/// that edge or vertex alone. Every triangle that shares it then finds the very same `t`.
RAYPICK_INLINE glm::dvec3 weights_on_edge(const glm::dvec3& weights, const glm::dvec3& a, const glm::dvec3& b,
                                          const glm::dvec3& c) {
    const auto reach = [](const glm::dvec3& p) { return rounded(std::abs(p.x) + std::abs(p.y)); };
    const glm::dvec3 by_edge = weights.x == 0   ? glm::dvec3(0, reach(c), reach(b))
                               : weights.y == 0 ? glm::dvec3(reach(c), 0, reach(a))
                                                : glm::dvec3(reach(b), reach(a), 0);
    const bool on_vertex = lesser(reach(a), lesser(reach(b), reach(c))) == 0;
    return on_vertex ? glm::abs(glm::sign(weights)) : by_edge;
}

template <Scalar T>
struct TriangleCrossing {
    T t;
    glm::dvec2 barycentric;
    bool counter_clockwise;  ///< As seen from the ray's origin.
    bool on_far_edge;        ///< Exactly on the edge from b to c, where u + v is 1.
};

/// Takes sheared corners. Edges and vertices belong to the triangle. `t` may be out of range, or not finite.
template <Scalar T>
RAYPICK_INLINE std::optional<TriangleCrossing<T>> cross_sheared(const glm::dvec3& a, const glm::dvec3& b,
                                                                const glm::dvec3& c, T dz) {
    glm::dvec3 weights(edge_function<T>(b, c), edge_function<T>(c, a), edge_function<T>(a, b));
    const double lowest = lesser(weights.x, lesser(weights.y, weights.z));
    const double highest = greater(weights.x, greater(weights.y, weights.z));
    if ((lowest < 0) == (highest > 0)) {
        return std::nullopt;  // mixed signs are a miss, and three zeros are a triangle seen edge-on
    }
    if (lesser(std::abs(lowest), std::abs(highest)) == 0) {
        weights = weights_on_edge(weights, a, b, c);
    }
    const double sum = rounded(rounded(weights.x + weights.y) + weights.z);
    const double z = rounded(rounded(rounded(weights.x * a.z) + rounded(weights.y * b.z)) + rounded(weights.z * c.z));
    const double t = z / rounded(sum * static_cast<double>(dz));
    return TriangleCrossing<T>{static_cast<T>(t), glm::dvec2(weights.y, weights.z) / sum, (highest > 0) == (dz < 0),
                               weights.x == 0};
}

}  // namespace raypick::detail
