// Finds where a ray crosses the zero level of one trilinear cell. Along the ray the value is a cubic, which
// is split at its extrema so that each piece has at most one root: Marmitt, Kleer, Wald, Friedrich and
// Slusallek, "Fast and Accurate Ray-Voxel Intersection Techniques for Iso-Surface Ray Tracing" (2004).
#pragma once

#include <array>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

struct Cubic {
    std::array<double, 4> k;  ///< The coefficients, from the constant term up.

    [[nodiscard]] double at(double s) const { return k[0] + s * (k[1] + s * (k[2] + s * k[3])); }
    [[nodiscard]] double derivative_at(double s) const { return k[1] + s * (2 * k[2] + s * 3 * k[3]); }

    /// Calls `found(s, falling)` for each root in (`from`, `to`], in order. `falling` is whether the cubic is
    /// positive before the root. Stops, and returns false, as soon as `found` returns false.
    template <class Found>
    bool for_each_root(double from, double to, Found found) const {
        std::array<double, 3> ends{from, from, to};
        // The extrema are the roots of the derivative, by the form of the quadratic formula that stays
        // accurate when the leading term vanishes.
        if (const double discriminant = k[2] * k[2] - 3 * k[3] * k[1]; discriminant > 0) {
            const double q = -(k[2] + std::copysign(std::sqrt(discriminant), k[2]));
            const double first = clamped(k[1] / q, from, to);
            const double second = std::abs(q) < std::abs(3 * k[3]) * (std::abs(from) + std::abs(to))
                                      ? clamped(q / (3 * k[3]), from, to)
                                      : to;
            ends = {lesser(first, second), greater(first, second), to};
        }
        double start = from;
        double at_start = at(from);
        for (const double end : ends) {
            const double at_end = at(end);
            if (at_start != 0 && (at_end == 0 || (at_start < 0) != (at_end < 0)) &&
                !found(root_between(start, at_start, end, at_end), at_start > 0)) {
                return false;
            }
            start = end;
            at_start = at_end;
        }
        return true;
    }

private:
    /// A root is accurate enough within this fraction of its first bracket: a few rounding errors.
    static constexpr double root_tolerance = 1e-15;
    /// Newton's method converges quadratically, so after a step shorter than this many tolerances (10⁻⁹ of
    /// the bracket) the next would be below the tolerance.
    static constexpr double last_step_in_tolerances = 1e6;
    /// More than the 50 iterations that bisection alone takes to reach `root_tolerance`.
    static constexpr int max_iterations = 60;

    /// Finds the one root in a bracket by Newton's method, with bisection whenever a step would
    /// leave the bracket.
    [[nodiscard]] double root_between(double lo, double at_lo, double hi, double at_hi) const {
        const double tolerance = root_tolerance * (hi - lo);
        double s = lo + (hi - lo) * at_lo / (at_lo - at_hi);
        for (int iteration = 0; iteration < max_iterations; ++iteration) {
            const double value = at(s);
            const double slope = derivative_at(s);
            if (std::abs(value) <= tolerance * std::abs(slope)) {
                break;
            }
            ((value < 0) == (at_lo < 0) ? lo : hi) = s;
            const double step = std::abs(value) < std::abs(slope) * (hi - lo) ? value / slope : 0;
            const bool is_inside = step != 0 && lo <= s - step && s - step <= hi;
            s = is_inside ? s - step : (lo + hi) / 2;
            if (is_inside && std::abs(step) < last_step_in_tolerances * tolerance) {
                break;
            }
        }
        return s;
    }
};

/// Trilinear interpolation over the unit cube.
class TrilinearCell {
public:
    /// Takes the values at the corners, with x changing fastest.
    explicit TrilinearCell(const std::array<double, 8>& v)
        : constant_(v[0]),
          x_(v[1] - v[0]),
          y_(v[2] - v[0]),
          z_(v[4] - v[0]),
          xy_(v[3] - v[2] - x_),
          xz_(v[5] - v[4] - x_),
          yz_(v[6] - v[4] - y_),
          xyz_(v[7] - v[6] - (v[5] - v[4]) - xy_) {}

    [[nodiscard]] glm::dvec3 gradient(const glm::dvec3& p) const {
        return {x_ + xy_ * p.y + (xz_ + xyz_ * p.y) * p.z, y_ + xy_ * p.x + (yz_ + xyz_ * p.x) * p.z,
                z_ + xz_ * p.x + (yz_ + xyz_ * p.x) * p.y};
    }

    /// Returns the value at `p + s * d`, as a cubic in `s`.
    [[nodiscard]] Cubic along(const glm::dvec3& p, const glm::dvec3& d) const {
        const glm::dvec3 slope = gradient(p);
        return {
            {constant_ + slope.x * p.x + y_ * p.y + (z_ + yz_ * p.y) * p.z, glm::dot(slope, d),
             (xy_ + xyz_ * p.z) * d.x * d.y + (xz_ + xyz_ * p.y) * d.x * d.z + (yz_ + xyz_ * p.x) * d.y * d.z,
             xyz_ * d.x * d.y * d.z}};
    }

private:
    /// A root is accurate enough within this fraction of its first bracket: a few rounding errors.
    static constexpr double root_tolerance = 1e-15;
    /// Newton's method converges quadratically, so after a step shorter than this many tolerances (10⁻⁹ of
    /// the bracket) the next would be below the tolerance.
    static constexpr double last_step_in_tolerances = 1e6;
    /// More than the 50 iterations that bisection alone takes to reach `root_tolerance`.
    static constexpr int max_iterations = 60;

    // The coefficient of each product of coordinates.
    double constant_, x_, y_, z_, xy_, xz_, yz_, xyz_;
};

}  // namespace raypick::detail
