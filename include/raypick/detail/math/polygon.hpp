// Clips a triangle, a segment or a point against planes, and finds the closest point of what is left.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// A point, a segment or a triangle.
struct Simplex {
    std::array<glm::dvec3, 3> corners;
    unsigned count = 3;

    /// Returns the point at which `uv` are the weights of the second and third corners, as in
    /// `Hit::barycentric`.
    [[nodiscard]] glm::dvec3 at(const glm::dvec2& uv) const {
        return corners[0] + uv.x * (corners[1] - corners[0]) + uv.y * (corners[2] - corners[0]);
    }

    /// Returns the geometric normal, which is not of unit length. It is zero for a point, a segment, or a
    /// triangle with no area.
    [[nodiscard]] glm::dvec3 normal() const {
        return strict_cross(corners[1] - corners[0], corners[2] - corners[0]);
    }
    [[nodiscard]] bool has_area() const { return count == 3 && normal() != glm::dvec3(0); }
    /// Returns whether a rasteriser would draw it. A triangle with no area draws nothing.
    [[nodiscard]] bool is_drawn() const { return count < 3 || has_area(); }
};

/// A clip plane, which keeps the points p for which `dot(half_space, (p, 1)) >= 0`.
using HalfSpace = glm::dvec4;

/// Returns the signed distance from the plane times the length of its normal. It is positive on the kept
/// side.
inline double plane_distance(const HalfSpace& half_space, const glm::dvec3& point) {
    return glm::dot(glm::dvec3(half_space), point) + half_space.w;
}

RAYPICK_LAZY
bool is_inside_all(std::span<const HalfSpace> half_spaces, const glm::dvec3& point) {
    return std::all_of(deferred<Lazy>(half_spaces).begin(), half_spaces.end(),
                       [&point](const HalfSpace& side) { return plane_distance(side, point) >= 0; });
}

struct PolygonCorner {
    glm::dvec3 point;
    glm::dvec2 barycentric;  ///< Its coordinates in the simplex that was clipped.
};

/// Clips by the method of Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974). It keeps its buffers
/// between calls.
class Clipper {
public:
    /// Returns the convex part of `simplex` that is in every half-space. The span is valid until the next
    /// call.
    RAYPICK_LAZY
    std::span<const PolygonCorner> clip(const Simplex& simplex, std::span<const HalfSpace> half_spaces) {
        whole_ = {{{simplex.corners[0], {0, 0}}, {simplex.corners[1], {1, 0}}, {simplex.corners[2], {0, 1}}}};
        std::span<const PolygonCorner> polygon(whole_.data(), simplex.count);
        for (const HalfSpace& half_space : half_spaces) {
            bool is_cut = false;
            for (const PolygonCorner& corner : polygon) {
                is_cut = is_cut || plane_distance(half_space, corner.point) < 0;
            }
            if (is_cut) {
                cut(polygon, half_space);
                kept_.swap(scratch_);
                polygon = deferred<Lazy>(kept_);
            }
        }
        return polygon;
    }

private:
    RAYPICK_LAZY
    void cut(std::span<const PolygonCorner> polygon, const HalfSpace& half_space) {
        scratch_.clear();
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const PolygonCorner& from = polygon[i];
            const PolygonCorner& to = polygon[(i + 1) % polygon.size()];
            const double from_height = plane_distance(half_space, from.point);
            const double to_height = plane_distance(half_space, to.point);
            if (from_height >= 0) {
                scratch_.push_back(from);
            }
            // A segment has one edge, not two.
            if ((from_height >= 0) != (to_height >= 0) && (i == 0 || polygon.size() > 2)) {
                const double fraction = from_height / (from_height - to_height);
                scratch_.push_back({glm::mix(from.point, to.point, fraction),
                                    glm::mix(from.barycentric, to.barycentric, fraction)});
            }
        }
    }

    std::array<PolygonCorner, 3> whole_{};
    std::vector<PolygonCorner> kept_;
    std::vector<PolygonCorner> scratch_;
};

/// Returns the fraction of the way from `from` to `to`, between 0 and 1, at which the segment comes closest
/// to `point`.
template <class Vector>
double closest_fraction(const Vector& point, const Vector& from, const Vector& to) {
    const Vector along = to - from;
    const double square = glm::dot(along, along);
    return square > 0 ? clamped(glm::dot(point - from, along) / square, 0.0, 1.0) : 0;
}

/// Returns the point of a flat convex polygon, of one corner or more, that is closest to `point`.
RAYPICK_LAZY
PolygonCorner closest_on_polygon(const glm::dvec3& point, std::span<const PolygonCorner> polygon) {
    // Either `point` is over one triangle of a fan, or the closest point is on the outline.
    const PolygonCorner& a = polygon[0];
    for (std::size_t i = 2; i < polygon.size(); ++i) {
        const glm::dvec3 ab = polygon[i - 1].point - a.point;
        const glm::dvec3 ac = polygon[i].point - a.point;
        const glm::dvec3 normal = strict_cross(ab, ac);
        const double square = glm::dot(normal, normal);
        const double u = glm::dot(glm::cross(point - a.point, ac), normal);
        const double v = glm::dot(glm::cross(ab, point - a.point), normal);
        if (square > tiny<double> && u >= 0 && v >= 0 && u + v <= square) {
            return {a.point + (u * ab + v * ac) / square,
                    a.barycentric + (u * (polygon[i - 1].barycentric - a.barycentric) +
                                     v * (polygon[i].barycentric - a.barycentric)) /
                                        square};
        }
    }
    PolygonCorner best = a;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const PolygonCorner& from = polygon[i];
        const PolygonCorner& to = polygon[(i + 1) % polygon.size()];
        const double fraction = closest_fraction(point, from.point, to.point);
        const glm::dvec3 on_edge = glm::mix(from.point, to.point, fraction);
        if (glm::dot(on_edge - point, on_edge - point) < glm::dot(best.point - point, best.point - point)) {
            best = {on_edge, glm::mix(from.barycentric, to.barycentric, fraction)};
        }
    }
    return best;
}

}  // namespace raypick::detail
