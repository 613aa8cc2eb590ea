// The pick aperture: a cursor and the radius around it, and what is looked for there.
#pragma once

#include <raypick/detail/screen/rect.hpp>

namespace raypick::detail {

/// The part of an element that a search is for. `anywhere` includes the inside of a face, `centers` are those
/// of faces, `feet` are those of the perpendiculars from a point to the edges, and `cut_corners` are where
/// the edges meet a section plane.
enum class Feature { anywhere, edges, corners, midpoints, centers, feet, cut_corners };

struct Sought {
    Feature feature;
    glm::dvec3 foot_from;  ///< For `Feature::feet`, the point in world space.

    Sought(Feature wanted, const glm::dvec3& from = glm::dvec3(0)) : feature(wanted), foot_from(from) {}
};

struct PickAperture {
    /// What is partly hidden is sampled `min_step` cursor units apart. For a large radius the step grows, so
    /// that `max_steps` span the radius. Finer steps find narrower gaps, and test more points.
    static constexpr double min_step = 0.5;
    static constexpr int max_steps = 32;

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
    [[nodiscard]] double step() const { return greater(min_step, radius / max_steps); }
};

}  // namespace raypick::detail
