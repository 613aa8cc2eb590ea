// Looks for the steepest slope of a DistanceField, for `check_distance_bound`.
#pragma once

#include <raypick/core/fwd.hpp>
#include <raypick/detail/fields/marcher.hpp>

namespace raypick::detail {

/// At each of `samples` points in the field's box, measures the slope along each axis and then
/// along the gradient.
template <Scalar T, class Field>
DistanceCheck<T> check_slope(const Field& field, int samples) {
    // The rounding error that is allowed in a difference of two values, in epsilons. Tuned: with less, an
    // exact distance could fail the check, and with more, a small excess could pass.
    constexpr int noise_in_epsilons = 8;
    // The steps alternate between these fractions of the box's diagonal. Short ones find steep ripples, and
    // long ones find jumps.
    constexpr double short_step = 1e-3;
    constexpr double long_step = 2e-2;
    // The powers of 1 / 1.2207…, the root of x⁴ = x + 1. Their multiples modulo 1 are the R3 low-discrepancy
    // sequence, which fills a cube evenly.
    const glm::dvec3 sequence_step(0.8191725133961645, 0.6710436067037893, 0.5497004779019703);

    if (check_field_box(field.box)) {
        return {.holds = false};
    }
    DistanceCheck<T> check;
    const glm::dvec3 size(field.box.size());
    const auto clamp_to_box = [&field](const glm::dvec3& point) {
        return clamped(Vec3<T>(point), field.box.lo, field.box.hi);
    };
    // Records the slope between two points, less what rounding could account for, and returns the
    // change in value.
    const auto measure = [&](const Vec3<T>& from, const Vec3<T>& to) {
        const double a = field.distance(from);
        const double b = field.distance(to);
        const double noise = noise_in_epsilons * epsilon<T> *
                             (std::abs(a) + field.max_slope * largest_magnitude(glm::dvec3(from)));
        const double slope =
            from == to ? 0 : (std::abs(b - a) - noise) / glm::distance(glm::dvec3(from), glm::dvec3(to));
        if (check.holds && (!is_finite(a + b) || slope > check.steepest)) {
            check = {is_finite(a + b), is_finite(a + b) ? slope : check.steepest, from};
        }
        return b - a;
    };
    for (int i = 1; i <= samples && !field.box.empty(); ++i) {
        const glm::dvec3 fraction = glm::fract(static_cast<double>(i) * sequence_step);
        const glm::dvec3 point = glm::dvec3(field.box.lo) + fraction * size;
        const double step = glm::length(size) * (i % 2 == 0 ? short_step : long_step);
        const auto rise = [&](const glm::dvec3& direction) {
            return measure(clamp_to_box(point), clamp_to_box(point + step * direction));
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
