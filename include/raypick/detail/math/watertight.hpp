// The triangle test of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013).
//
// Space is sheared so that the ray becomes the z axis, and the question becomes whether a 2D triangle holds
// the origin. Shearing rounds, but a vertex rounds the same way in every triangle that uses it, and the 2D
// signs are exact. The mesh may move by a rounding error; it never tears.
#pragma once

#include <cmath>

#include <raypick/detail/math/rays.hpp>

namespace raypick::detail {

/// The transform into a ray's sheared space. The axes are permuted cyclically so that the ray runs mostly
/// along z.
template <Scalar T>
struct Shear {
    std::size_t x_axis;
    std::size_t y_axis;
    std::size_t z_axis;
    Vec3<T> origin;  ///< The ray's origin, in the permuted axes.
    Vec2<T> slope;   ///< The direction's dx / dz and dy / dz.
    T dz;

    Shear() = default;
    RAYPICK_INLINE explicit Shear(const Ray<T>& ray)
        : z_axis(static_cast<std::size_t>(major_axis(ray.direction))) {
        x_axis = (1U << z_axis) & 3U;  // 0, 1, 2 become 1, 2, 0
        y_axis = (1U << x_axis) & 3U;
        origin = {coordinate<T>(&ray.origin, x_axis), coordinate<T>(&ray.origin, y_axis),
                  coordinate<T>(&ray.origin, z_axis)};
        dz = coordinate<T>(&ray.direction, z_axis);
        slope = {quotient(coordinate<T>(&ray.direction, x_axis), dz),
                 quotient(coordinate<T>(&ray.direction, y_axis), dz)};
    }
};

/// Returns one sheared coordinate, of one vertex or of a SIMD register of them. `z` is already relative to
/// the ray's origin.
template <class V>
RAYPICK_INLINE V sheared(const V& coordinate, const V& origin, const V& slope, const V& z) {
    return rounded(rounded(coordinate - origin) - rounded(slope * z));
}

/// Shears the register that starts at `lane` in three aligned rows, of x, y and z.
template <class Lanes, Scalar T, class Rows>
RAYPICK_INLINE void shear_rows(const Shear<T>& shear, const Rows& rows, unsigned lane, Rows& out) {
    const Lanes z = rounded(Lanes::load(&rows[shear.z_axis][lane]) - Lanes::splat(shear.origin.z));
    const Lanes x = sheared(Lanes::load(&rows[shear.x_axis][lane]), Lanes::splat(shear.origin.x),
                            Lanes::splat(shear.slope.x), z);
    const Lanes y = sheared(Lanes::load(&rows[shear.y_axis][lane]), Lanes::splat(shear.origin.y),
                            Lanes::splat(shear.slope.y), z);
    x.store(&out[0][lane]);
    y.store(&out[1][lane]);
    z.store(&out[2][lane]);
}

/// Returns one bit for each lane in which a triangle's edge functions certainly have both signs, given the
/// sheared x and y of its corners. Rounding keeps the order of two products, so a difference that is not zero
/// has its true sign.
template <class Lanes>
RAYPICK_INLINE unsigned certain_misses(const Lanes& ax, const Lanes& ay, const Lanes& bx, const Lanes& by,
                                       const Lanes& cx, const Lanes& cy) {
    const Lanes a_left = rounded(bx * cy), a_right = rounded(by * cx);
    const Lanes b_left = rounded(cx * ay), b_right = rounded(cy * ax);
    const Lanes c_left = rounded(ax * by), c_right = rounded(ay * bx);
    return (is_less(a_left, a_right) | is_less(b_left, b_right) | is_less(c_left, c_right)) &
           (is_less(a_right, a_left) | is_less(b_right, b_left) | is_less(c_right, c_left));
}

struct ShearedPoint {
    double x;
    double y;
    double z;
};

template <Scalar T>
RAYPICK_INLINE ShearedPoint sheared(const Shear<T>& shear, const Vec3<T>& point) {
    const T z = rounded(coordinate<T>(&point, shear.z_axis) - shear.origin.z);
    return {sheared(coordinate<T>(&point, shear.x_axis), shear.origin.x, shear.slope.x, z),
            sheared(coordinate<T>(&point, shear.y_axis), shear.origin.y, shear.slope.y, z), z};
}

/// Returns what `edge_function` loses by rounding its two products. Products of floats are exact in double,
/// so they lose nothing.
RAYPICK_INLINE double edge_function_error(const ShearedPoint& p, const ShearedPoint& q) {
    return rounded(rounded(std::fma(p.x, q.y, -rounded(p.x * q.y))) -
                   rounded(std::fma(p.y, q.x, -rounded(p.y * q.x))));
}

/// Returns twice the signed area between the origin and the edge from `p` to `q`. Its sign is exact.
template <Scalar T>
RAYPICK_INLINE double edge_function(const ShearedPoint& p, const ShearedPoint& q) {
    const double area = difference_of_products(p.x, q.y, p.y, q.x);
    // Products of doubles can tie by rounding, and then what was rounded off decides.
    return std::same_as<T, double> && area == 0 ? edge_function_error(p, q) : area;
}

/// Returns the same to nearly every digit, however far its products cancel, as they do in a long sliver.
RAYPICK_INLINE double accurate_edge_function(const ShearedPoint& p, const ShearedPoint& q) {
    return rounded(rounded(difference_of_products(p.x, q.y, p.y, q.x)) + edge_function_error(p, q));
}

/// Where a ray crosses a triangle. `u` and `v` are the barycentric weights of the corners b and c.
template <Scalar T>
struct TriangleCrossing {
    T t;
    double u;
    double v;
    bool counter_clockwise;  ///< The winding as seen from the ray's origin.
    bool on_edge_bc;         ///< Whether it is exactly on the edge from b to c, where u + v is 1.
};

/// Barycentric weights that do not yet add up to one.
struct Weights {
    double a;
    double b;
    double c;
};

/// For a ray exactly through an edge or a vertex, replaces the weights with ones that depend on that edge or
/// vertex alone. Every triangle that shares it then finds the very same `t`.
RAYPICK_INLINE Weights weights_on_edge(const Weights& weights, const ShearedPoint& a, const ShearedPoint& b,
                                       const ShearedPoint& c) {
    const double to_a = rounded(std::abs(a.x) + std::abs(a.y));
    const double to_b = rounded(std::abs(b.x) + std::abs(b.y));
    const double to_c = rounded(std::abs(c.x) + std::abs(c.y));
    if (to_a == 0 || to_b == 0 || to_c == 0) {
        return {to_a == 0 ? 1.0 : 0.0, to_b == 0 ? 1.0 : 0.0, to_c == 0 ? 1.0 : 0.0};
    }
    if (weights.a == 0) {
        return {0, to_c, to_b};
    }
    return weights.b == 0 ? Weights{to_c, 0, to_a} : Weights{to_b, to_a, 0};
}

/// Intersects the ray with a triangle in its sheared space. Edges and vertices belong to the triangle.
/// Returns false for a miss; otherwise `crossing.t` may still be out of range, or not finite.
template <Scalar T>
RAYPICK_INLINE bool cross_sheared(const ShearedPoint& a, const ShearedPoint& b, const ShearedPoint& c, T dz,
                                  TriangleCrossing<T>& crossing) {
    Weights weights{edge_function<T>(b, c), edge_function<T>(c, a), edge_function<T>(a, b)};
    const double lowest = lesser(weights.a, lesser(weights.b, weights.c));
    const double highest = greater(weights.a, greater(weights.b, weights.c));
    crossing.on_edge_bc = false;
    if (const double inside = greater(lowest, -highest); inside <= 0) {
        if (inside < 0 || lowest == highest) {
            return false;  // mixed signs are a miss, and three zeros are a triangle seen edge-on
        }
        weights = weights_on_edge(weights, a, b, c);
        crossing.on_edge_bc = weights.a == 0;
    } else if constexpr (std::same_as<T, double>) {
        weights = {accurate_edge_function(b, c), accurate_edge_function(c, a), accurate_edge_function(a, b)};
    }
    const double sum = rounded(rounded(weights.a + weights.b) + weights.c);
    const double z = strict_dot(glm::dvec3(weights.a, weights.b, weights.c), {a.z, b.z, c.z});
    crossing.t = static_cast<T>(z / rounded(sum * static_cast<double>(dz)));
    crossing.u = weights.b / sum;
    crossing.v = weights.c / sum;
    crossing.counter_clockwise = (highest > 0) == (dz < 0);
    return true;
}

}  // namespace raypick::detail
