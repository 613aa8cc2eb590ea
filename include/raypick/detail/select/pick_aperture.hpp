// The pick aperture: a cursor and the radius around it.
#pragma once

#include <raypick/detail/screen/rect.hpp>

namespace raypick::detail {

struct PickAperture {
    glm::dvec2 cursor;  ///< The cursor in upright pixels.
    double radius;      ///< The radius is in cursor units, as all distances here are.
    glm::dvec2 scale;   ///< The size of a pixel in cursor units.
    Rect viewport;
    Rect area = area_within(radius);

    /// Returns the area that a search out to `distance` depends on. It is a pixel wider, since a sample there
    /// may show a surface whose boundary is within the distance.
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
