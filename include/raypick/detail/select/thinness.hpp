// Tells whether something is too thin to aim at, by how much it covers of a ring around it. Clicks on a scene
// and on an ID image judge it alike.
#pragma once

#include <cmath>
#include <numbers>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// The ring has this many probes. More measure it more finely, and slow every click near an edge.
inline constexpr int ring_probes = 32;
/// The ring's radius is this many pick radii. A larger ring would count wider objects as thin.
inline constexpr double ring_scale = 2;
/// A wire or a speck covers at most an eighth of the ring. A corner of something large covers more.
inline constexpr int max_probes_when_thin = ring_probes / 8;
/// The object under the cursor is allowed one more probe on each side. Its ring is off its centre, and of two
/// like objects one must never be judged thin and the other not.
inline constexpr int max_probes_under_cursor = max_probes_when_thin + 2;

/// Returns whether `is_covered(point)` holds at more than `limit` probes of the ring around `center`. `radii`
/// is the pick radius along each axis, in the units of `center`.
template <class IsCovered>
bool covers_more_than(int limit, const glm::dvec2& center, const glm::dvec2& radii, IsCovered is_covered) {
    int covered = 0;
    for (int nth = 0; nth < ring_probes && covered <= limit && covered + ring_probes - nth > limit; ++nth) {
        // A stride that shares no factor with the count goes round the ring many times, and so finds a
        // covered arc early.
        constexpr int stride = 13;
        const double angle = 2 * std::numbers::pi * (nth * stride % ring_probes + 0.5) / ring_probes;
        covered +=
            is_covered(center + ring_scale * radii * glm::dvec2(std::cos(angle), std::sin(angle))) ? 1 : 0;
    }
    return covered > limit;
}

}  // namespace raypick::detail
