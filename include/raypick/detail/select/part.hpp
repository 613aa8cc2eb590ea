// The kinds of thing that a region selects, and how those of one leaf are numbered.
#pragma once

#include <array>
#include <cstdint>

#include <raypick/detail/screen/object_view.hpp>
#include <raypick/detail/screen/screen_polygon.hpp>

namespace raypick::detail {

enum class PartKind { elements, vertices, edges, objects };

/// One bit for each part of a leaf. An element's bit is its lane. A vertex or an edge has a bit for each face
/// that it belongs to: that face's lane, plus `leaf_capacity` times the corner that it is at or starts from.
using PartMask = std::uint64_t;

/// The selected parts of one leaf. A leaf that is on several tiles may have one of these for each.
struct LeafParts {
    std::uint32_t object;  ///< The object's index in the scene.
    std::uint32_t leaf;
    PartMask parts;  ///< The mask may have bits for lanes that the leaf does not use.
};

inline constexpr unsigned all_elements = (1U << leaf_capacity) - 1;

/// Returns the mask of all the parts of these elements.
inline PartMask parts_of(PartKind kind, unsigned elements) {
    const PartMask mask = elements;
    return kind == PartKind::vertices || kind == PartKind::edges
               ? mask | mask << leaf_capacity | mask << (2 * leaf_capacity)
               : mask;
}

/// An element of a leaf, or an edge or a corner of one.
struct Part {
    unsigned element;
    unsigned first_corner;
    unsigned corners;  ///< The number of corners, counted from `first_corner`.

    RAYPICK_INLINE static Part of(PartKind kind, const ViewLeaf& leaf, unsigned bit) {
        const unsigned corners =
            kind == PartKind::vertices ? 1 : (kind == PartKind::edges ? 2 : corner_count(leaf.object->kind));
        return {bit % leaf_capacity, bit / leaf_capacity, corners};
    }

    /// Returns which of the element's corners is the part's `nth`. A segment or a point repeats its first.
    [[nodiscard]] RAYPICK_INLINE unsigned corner(unsigned nth) const {
        return nth < corners ? (first_corner + nth) % 3 : first_corner;
    }

    /// Returns the part's corners, from the leaf's `local`, `view` or `screen`.
    [[nodiscard]] RAYPICK_INLINE Simplex simplex(const ViewLeaf& leaf, const ViewLeaf::Rows& rows) const {
        const auto at = [&](unsigned nth) { return ViewLeaf::at(rows, leaf.vertex(element, corner(nth))); };
        return {{at(0), at(1), at(2)}, corners};
    }

    /// Returns the part's polygon, cut by the clip planes but not by the viewport. It is valid until
    /// `clipper` is next used.
    RAYPICK_LAZY
    [[nodiscard]] RAYPICK_INLINE ScreenPolygon polygon(const ViewLeaf& leaf, ScreenClipper& clipper) const {
        return leaf.is_unclipped(element)
                   ? clipper.whole(simplex(leaf, leaf.view), simplex(leaf, leaf.screen))
                   : clipper.clip(simplex(leaf, leaf.view), leaf.rounding.world);
    }

    /// Converts barycentric coordinates in the part to those in its element.
    [[nodiscard]] glm::dvec2 in_element(const glm::dvec2& own) const {
        const auto at = [this](unsigned nth) { return glm::dvec2(corner(nth) == 1, corner(nth) == 2); };
        return at(0) + own.x * (at(1) - at(0)) + own.y * (at(2) - at(0));
    }

    /// Returns the mean of the part's corners, in its own barycentric coordinates.
    [[nodiscard]] glm::dvec2 center() const {
        return glm::dvec2(corners > 1, corners > 2) / static_cast<double>(corners);
    }
};

/// Calls `visit(point)` where a segment crosses each `stride`-th row or column of samples in `pixels`,
/// whichever it crosses more of, until that returns false. It stays half a pixel from the ends, so that a
/// hidden edge is not selected for having one end on a silhouette.
template <class Visit>
bool each_point_along(const ScreenVertex& from, const ScreenVertex& to, const PixelBox& pixels, int stride,
                      Visit visit) {
    const glm::dvec2 travel = to.point - from.point;
    const int axis = std::abs(travel.x) >= std::abs(travel.y) ? 0 : 1;
    const PixelBox crossed =
        pixels.sampled_in(Rect{lesser(from.point, to.point), greater(from.point, to.point)}.padded(-0.5));
    for (int line = crossed.first[axis]; line <= crossed.last[axis]; line += stride) {
        const ScreenVertex point = along(from, to, (line + 0.5 - from.point[axis]) / travel[axis]);
        if (pixels.contains(point.point) && !visit(point)) {
            return false;
        }
    }
    return true;
}

}  // namespace raypick::detail
