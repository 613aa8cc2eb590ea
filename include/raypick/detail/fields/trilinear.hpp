// Where a ray crosses the zero level of one trilinear cell. Along the ray that is a cubic, which is cut at
// its turning points so that no pair of roots can hide: Marmitt, Kleer, Wald, Friedrich and Slusallek, "Fast
// and Accurate Ray-Voxel Intersection Techniques for Iso-Surface Ray Tracing" (2004).
#pragma once

#include <array>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

struct Cubic {
    std::array<double, 4> k;  ///< From the constant term up.

    [[nodiscard]] double at(double s) const { return k[0] + s * (k[1] + s * (k[2] + s * k[3])); }
    [[nodiscard]] double slope_at(double s) const { return k[1] + s * (2 * k[2] + s * 3 * k[3]); }

    /// Calls `found(s, falling)` for each root from `from` to `to` in order, while it returns true.
    template <class Found>
    bool each_root(double from, double to, Found found) const {
        std::array<double, 3> ends{from, from, to};
        // The form of the quadratic formula that keeps its digits when the leading term vanishes.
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
    /// Newton's method, with bisection whenever that would leave the bracket.
    [[nodiscard]] double root_between(double lo, double at_lo, double hi, double at_hi) const {
        const double resolution = 1e-15 * (hi - lo);
        double s = lo + (hi - lo) * at_lo / (at_lo - at_hi);
        for (int round = 0; round < 60; ++round) {
            const double value = at(s);
            const double slope = slope_at(s);
            if (std::abs(value) <= resolution * std::abs(slope)) {
                break;
            }
            ((value < 0) == (at_lo < 0) ? lo : hi) = s;
            const double step = std::abs(value) < std::abs(slope) * (hi - lo) ? value / slope : 0;
            const bool is_inside = step != 0 && lo <= s - step && s - step <= hi;
            s = is_inside ? s - step : (lo + hi) / 2;
            if (is_inside && std::abs(step) < 1e6 * resolution) {
                break;  // the next step would be about the square of this one
            }
        }
        return s;
    }
};

/// The values at the corners of the unit cube, with x changing fastest.
class TrilinearCell {
public:
    explicit TrilinearCell(const std::array<double, 8>& v)
        : one_(v[0]),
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

    /// The value at `p + s * d`.
    [[nodiscard]] Cubic along(const glm::dvec3& p, const glm::dvec3& d) const {
        const glm::dvec3 slope = gradient(p);
        return {
            {one_ + slope.x * p.x + y_ * p.y + (z_ + yz_ * p.y) * p.z, glm::dot(slope, d),
             (xy_ + xyz_ * p.z) * d.x * d.y + (xz_ + xyz_ * p.y) * d.x * d.z + (yz_ + xyz_ * p.x) * d.y * d.z,
             xyz_ * d.x * d.y * d.z}};
    }

private:
    // The coefficient of each product of coordinates.
    double one_, x_, y_, z_, xy_, xz_, yz_, xyz_;
};

}  // namespace raypick::detail
