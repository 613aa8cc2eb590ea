// The convex outline that an element leaves on the screen once it is clipped: a dot, a segment or a polygon.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/math/rays.hpp>
#include <raypick/detail/scene/participation.hpp>
#include <raypick/detail/screen/projection.hpp>

namespace raypick::detail {

struct ScreenCorner {
    glm::dvec2 point;
    double z;
    double w;
    glm::dvec2 barycentric;  ///< In the element.

    [[nodiscard]] glm::dvec3 screen() const { return {point, z}; }
};

using Outline = std::span<const ScreenCorner>;

RAYPICK_INLINE double cross_2d(const glm::dvec2& a, const glm::dvec2& b) {
    return difference_of_products(a.x, b.y, a.y, b.x);
}

/// The point at `part` of the way along an edge, as measured on the screen.
inline ScreenCorner along(const ScreenCorner& from, const ScreenCorner& to, double part) {
    const double part_in_space = part * from.w / (part * from.w + (1 - part) * to.w);
    return {glm::mix(from.point, to.point, part), glm::mix(from.z, to.z, part),
            glm::mix(from.w, to.w, part_in_space), glm::mix(from.barycentric, to.barycentric, part_in_space)};
}

inline Rect rect_of(Outline outline) {
    Rect rect;
    for (const ScreenCorner& corner : outline) {
        rect.grow(corner.point);
    }
    return rect;
}

/// Twice the area, positive if the corners turn from +x towards +y.
inline double signed_area(Outline outline) {
    double area = 0;
    for (std::size_t i = 2; i < outline.size(); ++i) {
        area += cross_2d(outline[i - 1].point - outline[0].point, outline[i].point - outline[0].point);
    }
    return area;
}

/// The centroid of an outline's area on the screen, or failing that the mean of its corners.
inline glm::dvec2 middle_of(Outline outline) {
    glm::dvec2 moment(0);
    glm::dvec2 sum(0);
    double area = 0;
    for (std::size_t i = 1; i < outline.size(); ++i) {
        const glm::dvec2 from = outline[i - 1].point - outline[0].point;
        const glm::dvec2 to = outline[i].point - outline[0].point;
        const double part = std::abs(cross_2d(from, to));
        moment += part * (from + to);
        area += part;
        sum += to;
    }
    return outline[0].point + (area > 0 ? moment / (3 * area) : sum / static_cast<double>(outline.size()));
}

/// Whether an outline has some area, and a point lies in it or on it.
inline bool contains(Outline outline, const glm::dvec2& point) {
    bool has_left = false;
    bool has_right = false;
    for (std::size_t i = 0; i < outline.size() && outline.size() > 2; ++i) {
        const double side =
            cross_2d(outline[i].point - point, outline[(i + 1) % outline.size()].point - point);
        has_left = has_left || side > 0;
        has_right = has_right || side < 0;
    }
    return has_left != has_right;
}

/// The point of an outline, its inside included, that is closest to `point` once both axes are multiplied by
/// `scale`.
inline glm::dvec2 closest_in(Outline outline, const glm::dvec2& point, const glm::dvec2& scale) {
    if (contains(outline, point)) {
        return point;
    }
    glm::dvec2 best = outline[0].point;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const glm::dvec2& from = outline[i].point;
        const glm::dvec2& to = outline[(i + 1) % outline.size()].point;
        const glm::dvec2 on_edge = glm::mix(from, to, closest_part(point * scale, from * scale, to * scale));
        best = glm::length((on_edge - point) * scale) < glm::length((best - point) * scale) ? on_edge : best;
    }
    return best;
}

/// The point of an outline that is at `point` on the screen, or as near to it as the outline comes.
inline ScreenCorner point_in(Outline outline, const glm::dvec2& point) {
    // Any three corners span the plane, and the widest three do so most exactly.
    std::size_t widest = 0;
    double area = 0;
    for (std::size_t i = 2; i < outline.size(); ++i) {
        const double fan =
            cross_2d(outline[i - 1].point - outline[0].point, outline[i].point - outline[0].point);
        widest = std::abs(fan) > std::abs(area) ? i : widest;
        area = std::abs(fan) > std::abs(area) ? fan : area;
    }
    const auto distance = [&](const ScreenCorner& corner) {
        return glm::distance(corner.point, outline[0].point);
    };
    const ScreenCorner& a = outline[0];
    std::size_t farthest_index = 0;
    for (std::size_t i = 1; i < outline.size(); ++i) {
        farthest_index = distance(outline[farthest_index]) < distance(outline[i]) ? i : farthest_index;
    }
    const ScreenCorner& farthest = outline[farthest_index];
    // What is no wider than this part of its length is a line, as far as `double` can tell.
    constexpr double least_width = 1e-9;
    if (std::abs(area) <= least_width * distance(farthest) * distance(farthest)) {
        const ScreenCorner& end = outline.size() == 2 ? outline[1] : farthest;
        return along(a, end,
                     distance(end) > outline_thickness ? closest_part(point, a.point, end.point) : 0.5);
    }
    const ScreenCorner& b = outline[widest - 1];
    const ScreenCorner& c = outline[widest];
    const double u = cross_2d(point - a.point, c.point - a.point) / area;
    const double v = cross_2d(b.point - a.point, point - a.point) / area;
    const glm::dvec3 weights((1 - u - v) / a.w, u / b.w, v / c.w);
    const double w = 1 / (weights.x + weights.y + weights.z);
    return {point, a.z + u * (b.z - a.z) + v * (c.z - a.z), w,
            w * (weights.x * a.barycentric + weights.y * b.barycentric + weights.z * c.barycentric)};
}

/// The middle of the part of the segment from `p` to `q` that is in an outline. A segment that only runs
/// along an outline with no area does not count.
RAYPICK_LAZY
std::optional<glm::dvec2> meeting_point(Outline outline, const glm::dvec2& p, const glm::dvec2& q) {
    Interval<double> inside{2, -1};
    const auto include = [&inside](double part) {
        inside = {lesser(inside.enter, part), greater(inside.exit, part)};
    };
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const glm::dvec2& a = outline[i].point;
        const glm::dvec2& b = outline[(i + 1) % outline.size()].point;
        const double p_side = cross_2d(b - a, p - a);
        const double q_side = cross_2d(b - a, q - a);
        if (p_side != q_side && p_side * q_side <= 0 &&
            cross_2d(q - p, a - p) * cross_2d(q - p, b - p) <= 0) {
            include(p_side / (p_side - q_side));
        }
    }
    for (const double end : {0.0, 1.0}) {
        if (contains(outline, end == 0 ? p : q)) {
            include(end);
        }
    }
    return inside.enter <= inside.exit ? std::optional(glm::mix(p, q, (inside.enter + inside.exit) / 2))
                                       : std::nullopt;
}

/// Clips elements and projects them. An outline lasts until the next call.
class Outliner {
public:
    RAYPICK_LAZY
    explicit Outliner(const Projection& projection) : projection_(&projection) {}

    /// The part of a view-space element that the clip planes keep, and that is in `area` if there is one.
    /// `rounding` is that of its corners, in world units. An element that lies in a plane is kept, and one
    /// that only touches the plane from the other side is not.
    RAYPICK_LAZY
    Outline clip(const Simplex& view, double rounding, const std::optional<Rect>& area = std::nullopt) {
        auto& outline = deferred<Lazy>(outline_);
        auto& cutting = deferred<Lazy>(cutting_);
        outline.clear();
        cutting.clear();
        for (std::size_t i = 0; i < projection_->clip_planes.size(); ++i) {
            const HalfSpace& plane = projection_->clip_planes[i];
            const glm::dvec3 heights(height_over(plane, view.corners[0]), height_over(plane, view.corners[1]),
                                     height_over(plane, view.corners[2]));
            const double slack = projection_->slack_at(i, section_rounding_steps * rounding);
            if (lesser(heights.x, lesser(heights.y, heights.z)) < -slack) {
                if (greater(heights.x, greater(heights.y, heights.z)) <= slack) {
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
            if (const glm::dvec3 screen = projection_->project(corner.point); w > 0 && is_finite(screen)) {
                outline.push_back({glm::dvec2(screen), screen.z, w, corner.barycentric});
            }
        }
        return outline;
    }

    /// The outline of an element that needs no clipping, from its corners in view space and on the screen.
    RAYPICK_INLINE Outline whole(const Simplex& view, const Simplex& screen) {
        const auto corner = [&](std::size_t i, const glm::dvec2& barycentric) {
            return ScreenCorner{glm::dvec2(screen.corners[i]), screen.corners[i].z,
                                projection_->w_of(view.corners[i]), barycentric};
        };
        whole_ = {corner(0, {0, 0}), corner(1, {1, 0}), corner(2, {0, 1})};
        return {whole_.data(), view.count};
    }

private:
    const Projection* projection_;
    Clipper clipper_;
    std::vector<HalfSpace> cutting_;
    std::vector<ScreenCorner> outline_;
    std::array<ScreenCorner, 3> whole_{};
};

}  // namespace raypick::detail
