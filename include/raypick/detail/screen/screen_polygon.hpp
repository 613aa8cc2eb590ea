// The convex polygon that an element leaves on the screen once it is clipped. It may be only a point or a
// segment.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/math/rays.hpp>
#include <raypick/detail/scene/participation.hpp>
#include <raypick/detail/screen/projection.hpp>

namespace raypick::detail {

/// The farthest that a polygon's corner may be, in pixels. The functions here multiply up to four
/// coordinates, and that must not overflow. Only input far beyond the documented limits reaches it.
inline constexpr double max_screen_coordinate = 1e70;

struct ScreenVertex {
    glm::dvec2 point;
    double z;
    double w;
    glm::dvec2 barycentric;  ///< The coordinates in the unclipped element.

    [[nodiscard]] glm::dvec3 screen() const { return {point, z}; }
};

using ScreenPolygon = std::span<const ScreenVertex>;

RAYPICK_INLINE double cross_2d(const glm::dvec2& a, const glm::dvec2& b) {
    return difference_of_products(a.x, b.y, a.y, b.x);
}

/// Interpolates with perspective correction, at the fraction `part` of an edge as measured on the screen.
inline ScreenVertex along(const ScreenVertex& from, const ScreenVertex& to, double part) {
    const double part_in_space = part * from.w / (part * from.w + (1 - part) * to.w);
    return {glm::mix(from.point, to.point, part), glm::mix(from.z, to.z, part),
            glm::mix(from.w, to.w, part_in_space), glm::mix(from.barycentric, to.barycentric, part_in_space)};
}

inline Rect rect_of(ScreenPolygon polygon) {
    Rect rect;
    for (const ScreenVertex& corner : polygon) {
        rect.grow(corner.point);
    }
    return rect;
}

/// Returns twice the area, which is positive if the corners turn from +x towards +y.
inline double signed_area(ScreenPolygon polygon) {
    double area = 0;
    for (std::size_t i = 2; i < polygon.size(); ++i) {
        area += cross_2d(polygon[i - 1].point - polygon[0].point, polygon[i].point - polygon[0].point);
    }
    return area;
}

/// Returns a polygon's centroid on the screen, or the mean of its corners if it has no area.
inline glm::dvec2 centroid_of(ScreenPolygon polygon) {
    glm::dvec2 moment(0);
    glm::dvec2 sum(0);
    double area = 0;
    for (std::size_t i = 1; i < polygon.size(); ++i) {
        const glm::dvec2 from = polygon[i - 1].point - polygon[0].point;
        const glm::dvec2 to = polygon[i].point - polygon[0].point;
        const double part = std::abs(cross_2d(from, to));
        moment += part * (from + to);
        area += part;
        sum += to;
    }
    return polygon[0].point + (area > 0 ? moment / (3 * area) : sum / static_cast<double>(polygon.size()));
}

/// Returns whether a polygon has some area, and a point lies in it or on its boundary.
inline bool contains(ScreenPolygon polygon, const glm::dvec2& point) {
    bool has_left = false;
    bool has_right = false;
    for (std::size_t i = 0; i < polygon.size() && polygon.size() > 2; ++i) {
        const double side =
            cross_2d(polygon[i].point - point, polygon[(i + 1) % polygon.size()].point - point);
        has_left = has_left || side > 0;
        has_right = has_right || side < 0;
    }
    return has_left != has_right;
}

/// Returns whether a polygon and a rectangle have a point in common.
inline bool overlaps(ScreenPolygon polygon, const Rect& rect) {
    const double inwards = signed_area(polygon) < 0 ? -1 : 1;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const glm::dvec2 edge = inwards * (polygon[(i + 1) % polygon.size()].point - polygon[i].point);
        const glm::dvec2 innermost(edge.y > 0 ? rect.lo.x : rect.hi.x, edge.x > 0 ? rect.hi.y : rect.lo.y);
        if (cross_2d(edge, innermost - polygon[i].point) < 0) {
            return false;
        }
    }
    return rect_of(polygon).overlaps(rect);
}

/// Returns the point of a polygon, its inside included, that is closest to `point` once both axes are
/// multiplied by `scale`.
inline glm::dvec2 closest_in(ScreenPolygon polygon, const glm::dvec2& point, const glm::dvec2& scale) {
    if (contains(polygon, point)) {
        return point;
    }
    glm::dvec2 best = polygon[0].point;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const glm::dvec2& from = polygon[i].point;
        const glm::dvec2& to = polygon[(i + 1) % polygon.size()].point;
        const glm::dvec2 on_edge =
            glm::mix(from, to, closest_fraction(point * scale, from * scale, to * scale));
        best = glm::length((on_edge - point) * scale) < glm::length((best - point) * scale) ? on_edge : best;
    }
    return best;
}

/// Interpolates a polygon's vertices at `point`. If the polygon is only a line, it uses the line's nearest
/// point.
inline ScreenVertex point_in(ScreenPolygon polygon, const glm::dvec2& point) {
    // Any three corners span the plane, and the widest three do so most exactly.
    std::size_t widest = 0;
    double area = 0;
    for (std::size_t i = 2; i < polygon.size(); ++i) {
        const double fan =
            cross_2d(polygon[i - 1].point - polygon[0].point, polygon[i].point - polygon[0].point);
        widest = std::abs(fan) > std::abs(area) ? i : widest;
        area = std::abs(fan) > std::abs(area) ? fan : area;
    }
    const auto distance = [&](const ScreenVertex& corner) {
        return glm::distance(corner.point, polygon[0].point);
    };
    const ScreenVertex& a = polygon[0];
    std::size_t farthest_index = 0;
    for (std::size_t i = 1; i < polygon.size(); ++i) {
        farthest_index = distance(polygon[farthest_index]) < distance(polygon[i]) ? i : farthest_index;
    }
    const ScreenVertex& farthest = polygon[farthest_index];
    // A polygon no wider than this fraction of its length is a line, as far as `double` can tell.
    constexpr double min_width = 1e-9;
    if (std::abs(area) <= min_width * distance(farthest) * distance(farthest)) {
        const ScreenVertex& end = polygon.size() == 2 ? polygon[1] : farthest;
        return along(a, end,
                     distance(end) > outline_thickness ? closest_fraction(point, a.point, end.point) : 0.5);
    }
    const ScreenVertex& b = polygon[widest - 1];
    const ScreenVertex& c = polygon[widest];
    const double u = cross_2d(point - a.point, c.point - a.point) / area;
    const double v = cross_2d(b.point - a.point, point - a.point) / area;
    const glm::dvec3 weights((1 - u - v) / a.w, u / b.w, v / c.w);
    const double w = 1 / (weights.x + weights.y + weights.z);
    return {point, a.z + u * (b.z - a.z) + v * (c.z - a.z), w,
            w * (weights.x * a.barycentric + weights.y * b.barycentric + weights.z * c.barycentric)};
}

/// Returns the middle of the part of the segment from `p` to `q` that is in a polygon. A segment that only
/// runs along a polygon with no area does not count.
RAYPICK_LAZY
std::optional<glm::dvec2> overlap_midpoint(ScreenPolygon polygon, const glm::dvec2& p, const glm::dvec2& q) {
    Interval<double> inside{2, -1};  // This is empty, since every fraction is from 0 to 1.
    const auto include = [&inside](double part) {
        inside = {lesser(inside.enter, part), greater(inside.exit, part)};
    };
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const glm::dvec2& a = polygon[i].point;
        const glm::dvec2& b = polygon[(i + 1) % polygon.size()].point;
        const double p_side = cross_2d(b - a, p - a);
        const double q_side = cross_2d(b - a, q - a);
        if (p_side != q_side && p_side * q_side <= 0 &&
            cross_2d(q - p, a - p) * cross_2d(q - p, b - p) <= 0) {
            include(p_side / (p_side - q_side));
        }
    }
    for (const double end : {0.0, 1.0}) {
        if (contains(polygon, end == 0 ? p : q)) {
            include(end);
        }
    }
    return inside.enter <= inside.exit ? std::optional(glm::mix(p, q, (inside.enter + inside.exit) / 2))
                                       : std::nullopt;
}

/// Clips elements and projects them. A polygon that it returns is valid until the next call.
class ScreenClipper {
public:
    RAYPICK_LAZY
    explicit ScreenClipper(const Projection& projection) : projection_(&projection) {}

    /// Returns the part of a view-space element that the clip planes keep, and that is in `area` if one is
    /// given. `rounding` is that of its corners, in world units. An element that lies in a plane is kept, and
    /// one that only touches the plane from the other side is not.
    RAYPICK_LAZY
    ScreenPolygon clip(const Simplex& view, double rounding, const std::optional<Rect>& area = std::nullopt) {
        auto& polygon = deferred<Lazy>(polygon_);
        auto& cutting = deferred<Lazy>(cutting_);
        polygon.clear();
        cutting.clear();
        for (std::size_t i = 0; i < projection_->clip_planes.size(); ++i) {
            const HalfSpace& plane = projection_->clip_planes[i];
            const glm::dvec3 heights(plane_distance(plane, view.corners[0]),
                                     plane_distance(plane, view.corners[1]),
                                     plane_distance(plane, view.corners[2]));
            const double slack = projection_->slack_at(i, section_rounding_steps * rounding);
            if (lesser(heights.x, lesser(heights.y, heights.z)) < -slack) {
                if (greater(heights.x, greater(heights.y, heights.z)) <=
                    slack + projection_->thickness_of(i)) {
                    return {};
                }
                cutting.push_back(plane);
            }
        }
        if (area) {
            for (const HalfSpace& side : projection_->sides_of(*area)) {
                cutting.push_back(side);
            }
        }
        for (const PolygonCorner& corner : clipper_.clip(view, cutting)) {
            const double w = projection_->w_of(corner.point);
            const glm::dvec3 screen = projection_->project(corner.point);
            if (w > 0 && is_finite(screen) &&
                greater(std::abs(screen.x), std::abs(screen.y)) <= max_screen_coordinate) {
                polygon.push_back({glm::dvec2(screen), screen.z, w, corner.barycentric});
            }
        }
        return polygon;
    }

    /// Returns the polygon of an element that needs no clipping, from its corners in view and screen space.
    RAYPICK_INLINE ScreenPolygon whole(const Simplex& view, const Simplex& screen) {
        const auto corner = [&](std::size_t i, const glm::dvec2& barycentric) {
            return ScreenVertex{glm::dvec2(screen.corners[i]), screen.corners[i].z,
                                projection_->w_of(view.corners[i]), barycentric};
        };
        whole_ = {corner(0, {0, 0}), corner(1, {1, 0}), corner(2, {0, 1})};
        return {whole_.data(), view.count};
    }

private:
    const Projection* projection_;
    Clipper clipper_;
    std::vector<HalfSpace> cutting_;
    std::vector<ScreenVertex> polygon_;
    std::array<ScreenVertex, 3> whole_{};
};

}  // namespace raypick::detail
