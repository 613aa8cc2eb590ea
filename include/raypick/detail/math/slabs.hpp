// The slab test of Kay and Kajiya, "Ray Tracing Complex Scenes" (1986), for one box in double precision.
#pragma once

#include <optional>

#include <raypick/detail/math/boxes.hpp>
#include <raypick/detail/math/rays.hpp>

namespace raypick::detail {

/// The part of a whole line that lies in a box, and the axes of the faces at its two ends.
struct BoxCrossing {
    Interval<double> span{-unbounded<double>, unbounded<double>};
    int enter_axis = 0;
    int exit_axis = 0;
};

/// Intersects the whole line `origin + t * direction` with a closed box.
inline std::optional<BoxCrossing> intersect_line_box(const glm::dvec3& origin, const glm::dvec3& direction,
                                                     const Aabb<double>& box) {
    BoxCrossing crossing;
    auto& [enter, exit] = crossing.span;
    for (int axis = 0; axis < 3; ++axis) {
        const double to_lo = rounded(box.lo[axis] - origin[axis]);
        const double to_hi = rounded(box.hi[axis] - origin[axis]);
        if (is_nan(to_lo) || is_nan(to_hi) || box.lo[axis] > box.hi[axis]) {
            return std::nullopt;
        }
        const double component = direction[axis];
        if (std::abs(component) < tiny<double>) {
            // A parallel line is in the slab everywhere or nowhere. Dividing would give 0 / 0 on a face.
            if (to_lo > 0 || to_hi < 0) {
                return std::nullopt;
            }
            continue;
        }
        if (const double t = (component > 0 ? to_lo : to_hi) / component; t > enter) {
            enter = t;
            crossing.enter_axis = axis;
        }
        if (const double t = (component > 0 ? to_hi : to_lo) / component; t < exit) {
            exit = t;
            crossing.exit_axis = axis;
        }
    }
    // Each t is within two roundings of the truth, so this slack keeps a line that only touches an edge.
    constexpr double relative_slack = 4 * epsilon<double>;
    if (enter - exit > relative_slack * lesser(std::abs(enter), std::abs(exit))) {
        return std::nullopt;
    }
    exit = greater(enter, exit);
    return crossing;
}

}  // namespace raypick::detail
