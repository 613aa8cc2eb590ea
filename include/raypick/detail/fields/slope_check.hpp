// Looks for the steepest slope of a DistanceField, for `check_distance_bound`.
#pragma once

#include <raypick/core/fwd.hpp>
#include <raypick/detail/fields/marcher.hpp>

namespace raypick::detail {

template <Scalar T, class Field>
DistanceCheck<T> check_slope(const Field& field, int samples) {
    if (check_field_box(field.box)) {
        return {.holds = false};
    }
    DistanceCheck<T> check;
    const glm::dvec3 size(field.box.size());
    const auto in_box = [&field](const glm::dvec3& point) {
        return clamped(Vec3<T>(point), field.box.lo, field.box.hi);
    };
    // The slope between two points, less what rounding could account for.
    const auto measure = [&](const Vec3<T>& from, const Vec3<T>& to) {
        const double a = field.distance(from);
        const double b = field.distance(to);
        const double noise =
            8 * epsilon<T> * (std::abs(a) + field.max_slope * largest_magnitude(glm::dvec3(from)));
        const double slope =
            from == to ? 0 : (std::abs(b - a) - noise) / glm::distance(glm::dvec3(from), glm::dvec3(to));
        if (check.holds && (!is_finite(a + b) || slope > check.steepest)) {
            check = {is_finite(a + b), is_finite(a + b) ? slope : check.steepest, from};
        }
        return b - a;
    };
    for (int i = 1; i <= samples && !field.box.empty(); ++i) {
        // Steps of the powers of 1 / 1.2207…, the root of x⁴ = x + 1, fill a cube evenly.
        const glm::dvec3 part = glm::fract(
            static_cast<double>(i) * glm::dvec3(0.8191725133961645, 0.6710436067037893, 0.5497004779019703));
        const glm::dvec3 point = glm::dvec3(field.box.lo) + part * size;
        // Short steps find steep ripples, and long ones find jumps.
        const double reach = glm::length(size) * (i % 2 == 0 ? 1e-3 : 2e-2);
        const auto rise = [&](const glm::dvec3& way) {
            return measure(in_box(point), in_box(point + reach * way));
        };
        const glm::dvec3 uphill{rise({1, 0, 0}), rise({0, 1, 0}), rise({0, 0, 1})};
        if (is_finite(uphill)) {
            rise(unit(uphill));
        }
    }
    check.holds = check.holds && check.steepest <= field.max_slope;
    return check;
}

}  // namespace raypick::detail
