// A cursor and the radius round it.
#pragma once

#include <raypick/detail/screen/rect.hpp>

namespace raypick::detail {

struct Aim {
    glm::dvec2 cursor;  ///< In upright pixels.
    double radius;      ///< In the cursor's units, as all distances here are.
    glm::dvec2 scale;   ///< From pixels to the cursor's units.
    Rect viewport;
    Rect area = area_within(radius);

    /// The pixels that matter to a search that goes so far. A sample a pixel further out may show a surface
    /// whose boundary is within it.
    [[nodiscard]] Rect area_within(double distance) const {
        return Rect{cursor - distance / scale, cursor + distance / scale}.padded(1).within(viewport);
    }

    [[nodiscard]] double distance_to(const glm::dvec2& point) const {
        return glm::length((point - cursor) * scale);
    }
    [[nodiscard]] double distance_to(const Rect& rect) const {
        return distance_to(clamped(cursor, rect.lo, rect.hi));
    }
    [[nodiscard]] double pixel_diagonal() const { return glm::length(scale); }
};

}  // namespace raypick::detail
