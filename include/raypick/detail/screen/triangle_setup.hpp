// Triangle setup: which way a triangle faces, which points of the screen it covers, and its depth and
// barycentric coordinates there.
#pragma once

#include <array>

#include <raypick/detail/screen/object_view.hpp>
#include <raypick/detail/screen/screen_polygon.hpp>

namespace raypick::detail {

/// The side of a face that is towards the eye.
enum class Side : std::uint8_t {
    front,
    back,
    none,  ///< The face is edge-on, or has no area, or the element is not a face.
};

/// A face that shows no side draws nothing, so any culling removes it, whichever way the rounding falls.
inline bool is_culled(Cull cull, Side side) {
    return cull != Cull::none && (side == Side::none || is_culled(cull, side == Side::front));
}

/// Returns whether a face has no fragments, because it is edge-on or culled.
RAYPICK_INLINE bool draws_nothing(Cull cull, Side side) {
    return side == Side::none || is_culled(cull, side);
}

/// A triangle in view space. It is set up in homogeneous coordinates, so it may extend behind the eye: Olano
/// and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates" (1997).
class ViewTriangle {
public:
    const ObjectView* object = nullptr;
    Simplex view{};  ///< The corners, in view space.
    std::uint32_t primitive = 0;
    /// This is `none` only if the triangle is exactly edge-on, and then `depths` has no meaning.
    Side side = Side::none;
    DepthPlane depths;
    Rounding rounding;  ///< The rounding of its own corners, not of its whole leaf.

    ViewTriangle() = default;
    ViewTriangle(const Projection& projection, const ViewLeaf& leaf, unsigned element)
        : object(leaf.object), view(leaf.simplex(leaf.view, element)), primitive(leaf.primitives[element]) {
        const auto [a, b, c] = leaf.simplex(leaf.local, element).corners;
        rounding = object->rounding_within(greater(glm::abs(a), greater(glm::abs(b), glm::abs(c))));
        const glm::dvec3 first(glm::dvec2(view.corners[0]), projection.w_of(view.corners[0]));
        const glm::dvec3 to_b = view.corners[1] - view.corners[0];
        const glm::dvec3 to_c = view.corners[2] - view.corners[0];
        const glm::dvec3 ab(glm::dvec2(to_b), projection.is_perspective ? to_b.z : 0);
        const glm::dvec3 ac(glm::dvec2(to_c), projection.is_perspective ? to_c.z : 0);
        weights_ = {strict_cross(ac, first), strict_cross(first, ab), strict_cross(ab, ac)};
        const double determinant = glm::dot(first, weights_[2]);
        if (determinant == 0) {
            return;
        }
        const glm::dvec3 z = (projection.is_perspective ? -weights_[2]
                                                        : to_b.z * weights_[0] + to_c.z * weights_[1] +
                                                              view.corners[0].z * weights_[2]) /
                             determinant;
        if (is_finite(z)) {
            depths = {glm::dvec2(z), z.z};
            side = (determinant > 0) == object->is_front_positive ? Side::front : Side::back;
        }
    }

    /// Returns the barycentric coordinates under a point of the screen, which may be outside the triangle.
    [[nodiscard]] RAYPICK_INLINE glm::dvec2 barycentric_at(const glm::dvec2& point) const {
        const glm::dvec3 ray(point, 1);
        const double total = glm::dot(ray, weights_[2]);
        // On the horizon of the triangle's plane, any point outside the triangle will do.
        return total != 0 ? glm::dvec2(glm::dot(ray, weights_[0]), glm::dot(ray, weights_[1])) * (1 / total)
                          : glm::dvec2(-1);
    }

    /// Like `barycentric_at`, but a point outside the triangle, which only its margin covers, gets the
    /// coordinates of the triangle's nearest point.
    [[nodiscard]] RAYPICK_INLINE glm::dvec2 barycentric_within(const Projection& projection,
                                                               const glm::dvec2& point) const {
        const glm::dvec2 uv = barycentric_at(point);
        return is_inside(uv) ? uv : nearest_on_edges(projection, point);
    }

    /// Returns whether the triangle covers a point of the screen without the help of its margin.
    [[nodiscard]] bool covers(const glm::dvec2& point) const { return is_inside(barycentric_at(point)); }

    /// Returns `side`, or `none` if only rounding gives the projected polygon any area. `margin` is in
    /// pixels.
    [[nodiscard]] Side visible_side(const Projection& projection, ScreenPolygon polygon,
                                    double margin) const {
        if (side == Side::none || polygon.size() < 3) {
            return Side::none;
        }
        const Rect rect = rect_of(polygon);
        const double length = greater(rect.hi.x - rect.lo.x, rect.hi.y - rect.lo.y);
        const double area = std::abs(signed_area(polygon));
        if (area > margin * length) {
            return side;
        }
        const glm::dvec3 view_ray =
            projection.is_perspective ? glm::dvec3(rect.center(), 1) : glm::dvec3(0, 0, 1);
        const double sine = std::abs(glm::dot(glm::dvec3(projection.behind(depths)), view_ray)) /
                            glm::length(projection.world_to_view.inverse_linear * view_ray);
        return sine > edge_on_angle ? side : Side::none;
    }

private:
    RAYPICK_INLINE static bool is_inside(const glm::dvec2& uv) {
        return uv.x >= 0 && uv.y >= 0 && uv.x + uv.y <= 1;
    }

    /// Returns the barycentric coordinates of the boundary point that is nearest to `point`. Clamping the
    /// coordinates would not do, since on a sliver that moves a point far along its length.
    [[nodiscard]] RAYPICK_NOINLINE glm::dvec2 nearest_on_edges(const Projection& projection,
                                                               const glm::dvec2& point) const {
        // Each corner's offset from the point, times its w, is linear along an edge.
        const auto offset = [&](std::size_t i) {
            return glm::dvec2(view.corners[i]) - point * projection.w_of(view.corners[i]);
        };
        glm::dvec2 nearest(0);
        double least = unbounded<double>;
        for (std::size_t from = 0, to = 2; from < 3; to = from++) {
            const double part = closest_fraction(glm::dvec2(0), offset(from), offset(to));
            if (const double distance = glm::length(glm::mix(offset(from), offset(to), part));
                distance < least) {
                least = distance;
                nearest = glm::mix(glm::dvec2(from == 1, from == 2), glm::dvec2(to == 1, to == 2), part);
            }
        }
        return nearest;
    }

    /// These are linear functions of (x, y, 1): the numerators of u and of v, and their denominator.
    std::array<glm::dvec3, 3> weights_{};
};

/// Returns the side that an unclipped face shows, or nothing if its area on the screen is too small to tell.
RAYPICK_INLINE std::optional<Side> side_from_area(const ViewLeaf& leaf, const Simplex& screen) {
    const glm::dvec2 ab(screen.corners[1] - screen.corners[0]);
    const glm::dvec2 ac(screen.corners[2] - screen.corners[0]);
    const double area = ab.x * ac.y - ab.y * ac.x;
    const double length = greater(std::abs(ab.x) + std::abs(ac.x), std::abs(ab.y) + std::abs(ac.y));
    if (std::abs(area) > leaf.sample_margin * length) {
        return (area > 0) == leaf.object->is_front_positive ? Side::front : Side::back;
    }
    return std::nullopt;
}

/// Returns an element's polygon on the screen, cut by the clip planes but not by the viewport.
RAYPICK_LAZY
RAYPICK_INLINE ScreenPolygon polygon_of(const ViewLeaf& leaf, unsigned element, ScreenClipper& clipper) {
    const Simplex view = leaf.simplex(leaf.view, element);
    return leaf.is_unclipped(element) ? clipper.whole(view, leaf.simplex(leaf.screen, element))
                                      : clipper.clip(view, leaf.rounding.world);
}

/// Returns the side that an element shows. It may invalidate the polygon that `clipper` last returned.
RAYPICK_LAZY
RAYPICK_INLINE Side side_of(const Projection& projection, const ViewLeaf& leaf, unsigned element,
                            ScreenClipper& clipper) {
    if (leaf.object->kind != ShapeKind::mesh) {
        return Side::none;
    }
    if (const auto side = leaf.is_unclipped(element)
                              ? side_from_area(leaf, leaf.simplex(leaf.screen, element))
                              : std::nullopt) {
        return *side;
    }
    return leaf.simplex(leaf.local, element).has_area()
               ? ViewTriangle(projection, leaf, element)
                     .visible_side(projection, polygon_of(leaf, element, clipper), leaf.sample_margin)
               : Side::none;
}

/// A triangle that is ready to rasterise: a whole face, or a piece of a clipped one.
struct ScreenTriangle {
    std::array<glm::dvec2, 3> corners;
    DepthPlane depths;  ///< The z that a depth buffer holds.
    Side side;
};

/// The triangles that one face is drawn as: the face itself, a fan over its clipped polygon, or none if it is
/// edge-on or culled. They are valid until `clipper` is next used.
class FacePieces {
public:
    RAYPICK_LAZY
    RAYPICK_INLINE FacePieces(const Projection& projection, const ViewLeaf& leaf, unsigned element,
                              ScreenClipper& clipper) {
        triangle_.side = side_of(projection, leaf, element, clipper);
        if (draws_nothing(leaf.object->rules.cull, triangle_.side)) {
            return;
        }
        if (leaf.is_unclipped(element)) {
            const auto [a, b, c] = leaf.simplex(leaf.screen, element).corners;
            const glm::dvec3 normal = glm::cross(b - a, c - a);
            const glm::dvec2 slope = glm::dvec2(normal) * (normal.z != 0 ? -1 / normal.z : 0);
            triangle_.corners = {glm::dvec2(a), glm::dvec2(b), glm::dvec2(c)};
            triangle_.depths = {slope, a.z - glm::dot(slope, glm::dvec2(a))};
            count_ = normal.z != 0 ? 1 : 0;
        } else {
            triangle_.depths = ViewTriangle(projection, leaf, element).depths;
            fan_ = polygon_of(leaf, element, clipper);
            count_ = fan_.size() - 2;
        }
        if (leaf.object->is_overlay) {
            triangle_.depths = {glm::dvec2(0), leaf.object->overlay_z};
        }
    }

    [[nodiscard]] RAYPICK_INLINE std::size_t size() const { return count_; }

    [[nodiscard]] RAYPICK_INLINE const ScreenTriangle& operator[](std::size_t piece) {
        if (!fan_.empty()) {
            triangle_.corners = {fan_[0].point, fan_[piece + 1].point, fan_[piece + 2].point};
        }
        return triangle_;
    }

private:
    ScreenTriangle triangle_{};
    ScreenPolygon fan_;
    std::size_t count_ = 0;
};

/// An edge function is zero or more on the triangle's side of one edge, and within a margin outside it.
struct EdgeFunction {
    glm::dvec2 slope;
    glm::dvec2 anchor;
    double at_anchor;

    [[nodiscard]] RAYPICK_INLINE double at(const glm::dvec2& point) const {
        return at_anchor + slope.x * (point.x - anchor.x) + slope.y * (point.y - anchor.y);
    }
};

/// The points that a triangle covers: Pineda, "A Parallel Algorithm for Polygon Rasterization" (1988).
struct Coverage {
    std::array<EdgeFunction, 3> edges;
    Rect rect;  ///< This box cuts off the spikes that the margin puts on sharp corners.

    /// `margin` is in pixels, along each axis.
    RAYPICK_INLINE Coverage(const std::array<glm::dvec2, 3>& corners, double margin) {
        const auto& [a, b, c] = corners;
        const double sign = (b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x) ? -1 : 1;
        const auto edge = [&](const glm::dvec2& from, const glm::dvec2& to) {
            const glm::dvec2 slope(sign * (from.y - to.y), sign * (to.x - from.x));
            return EdgeFunction{slope, from, margin * (std::abs(slope.x) + std::abs(slope.y))};
        };
        edges = {edge(a, b), edge(b, c), edge(c, a)};
        rect = Rect{lesser(a, lesser(b, c)), greater(a, greater(b, c))}.padded(margin);
    }

    [[nodiscard]] RAYPICK_INLINE bool contains(const glm::dvec2& point) const {
        return lesser(edges[0].at(point), lesser(edges[1].at(point), edges[2].at(point))) >= 0 &&
               rect.contains(point);
    }

    /// Returns whether the triangle covers less than one sample for each pixel of its length.
    [[nodiscard]] RAYPICK_INLINE bool is_sliver() const {
        const double twice_area =
            std::abs(edges[0].slope.x * edges[1].slope.y - edges[0].slope.y * edges[1].slope.x);
        return twice_area < 2 * greater(rect.hi.x - rect.lo.x, rect.hi.y - rect.lo.y);
    }

    /// Narrows `pixels` to the columns in which the triangle may cover a sample.
    [[nodiscard]] RAYPICK_INLINE PixelBox narrowed(const PixelBox& pixels) const {
        Rect span = pixels.rect();
        for (const EdgeFunction& edge : edges) {
            const double y = (edge.slope.y > 0 ? pixels.last.y : pixels.first.y) + 0.5;
            const double x =
                edge.slope.x == 0 ? 0 : edge.anchor.x - edge.at({edge.anchor.x, y}) / edge.slope.x;
            span.lo.x = edge.slope.x > 0 ? greater(span.lo.x, x) : span.lo.x;
            span.hi.x = edge.slope.x < 0 ? lesser(span.hi.x, x) : span.hi.x;
        }
        return pixels.sampled_in(span);
    }
};

}  // namespace raypick::detail
