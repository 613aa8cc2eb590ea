// Renumbers the integer points of the plane to suit a shape.
#pragma once

#include <span>
#include <utility>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// Returns a matrix of integers with determinant ±1, so it maps the integer points onto themselves. After it,
/// the bounding rectangle of `corners` is about as small as it can be, even if they lie along a thin diagonal
/// strip. This is the reduction of Lagrange and Gauss, as Lenstra ("Integer Programming with a Fixed Number
/// of Variables", 1983) uses it.
inline glm::dmat2 reduced_axes(std::span<const glm::dvec2> corners) {
    // Larger entries would magnify the rounding errors of the corners too much.
    constexpr double max_entry = 0x1p16;
    // Entries grow at least as fast as Fibonacci numbers, so only a tie could take more steps than this.
    constexpr int max_steps = 32;
    const auto product = [corners](const glm::dvec2& a, const glm::dvec2& b) {
        double sum = 0;
        for (const glm::dvec2& corner : corners) {
            sum += glm::dot(a, corner - corners[0]) * glm::dot(b, corner - corners[0]);
        }
        return sum;
    };
    glm::dvec2 narrow(1, 0);
    glm::dvec2 wide(0, 1);
    for (int step = 0; step < max_steps; ++step) {
        if (product(wide, wide) < product(narrow, narrow)) {
            std::swap(narrow, wide);
        }
        const double multiple =
            std::round(clamped(product(narrow, wide) / greater(product(narrow, narrow), tiny<double>),
                               -2 * max_entry, 2 * max_entry));
        const glm::dvec2 shorter = wide - multiple * narrow;
        if (greater(std::abs(shorter.x), std::abs(shorter.y)) > max_entry || multiple == 0) {
            break;
        }
        wide = shorter;
    }
    return {narrow.x, wide.x, narrow.y, wide.y};
}

}  // namespace raypick::detail
