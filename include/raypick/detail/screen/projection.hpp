// A camera as the rasteriser needs it, the same for every convention and every kind of projection.
//
//   world ──affine──▶ view space (X, Y, D) ──divide──▶ screen space (x, y, z)
//
// D is the distance along the viewing axis in world units, and x and y are upright pixels. In perspective the
// divide gives (X / D, Y / D, -1 / D), and otherwise it changes nothing. Either way z grows with distance and
// is linear across the screen on any plane. It does not depend on the near and far planes, so a deep range
// costs no precision.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/math/polygon.hpp>
#include <raypick/detail/screen/rect.hpp>
#include <raypick/view/camera.hpp>

namespace raypick::detail {

/// The z of a plane, across the screen.
struct DepthPlane {
    glm::dvec2 slope{0};  ///< The change in z for each pixel along x and along y.
    double at_origin = 0;

    [[nodiscard]] RAYPICK_INLINE double at(const glm::dvec2& point) const {
        return at_origin + slope.x * point.x + slope.y * point.y;
    }
    /// Returns the most that z changes within one pixel's distance along each axis.
    [[nodiscard]] RAYPICK_INLINE double steepness() const { return std::abs(slope.x) + std::abs(slope.y); }
};

class Projection {
public:
    InvertibleAffine world_to_view;
    bool is_perspective;
    /// Whether view space is a mirror image of the world.
    bool is_mirrored;
    /// These are the near plane, the far plane and then the sections. They are in view space, with heights in
    /// world units.
    std::vector<HalfSpace> clip_planes;
    static constexpr std::size_t first_section = 2;
    HalfSpace near_plane;  ///< The near plane in world space.
    /// The most pixels that a step of one world unit can move a point in the viewport, where `w_of` is 1.
    double pixels_per_unit = 0;
    /// The least cosine of the angle between the viewing axis and the ray of a point in the viewport.
    double min_cosine = 1;
    /// The longer side of a pixel in world units, where `w_of` is 1.
    double pixel_size;
    /// The size of one pixel in cursor units.
    glm::dvec2 pixel_in_window;

    /// Parallel rays have no eye to measure from, so an orthographic D is zero in the middle of what may be
    /// drawn of the world box `bounds`. `sections` are in world space, and moved outwards by their rounding.
    /// `inner_sections` are the same planes moved inwards.
    RAYPICK_LAZY
    Projection(const Lens& lens, const Aabb<double>& bounds, std::span<const HalfSpace> sections,
               std::span<const HalfSpace> inner_sections)
        : is_perspective(lens.is_perspective()), pixel_in_window(1.0 / lens.map().hidpi_scale()) {
        const glm::dmat4 to_pixels = lens.world_to_upright();
        const glm::dvec4 w = row(to_pixels, 3);
        const double scale = is_perspective ? glm::length(glm::dvec3(w)) : std::abs(w.w);
        const glm::dvec4 x = row(to_pixels, 0) / scale;
        const glm::dvec4 y = row(to_pixels, 1) / scale;
        const glm::dvec4 d =
            is_perspective ? w / scale : glm::dvec4(lens.forward(), -middle_along_axis(lens, bounds));
        const glm::dmat3 linear = glm::transpose(glm::dmat3(glm::dvec3(x), glm::dvec3(y), glm::dvec3(d)));
        world_to_view = {{linear, {x.w, y.w, d.w}}, glm::inverse(linear)};
        is_mirrored = glm::determinant(linear) < 0;
        pixel_size = scale * lens.pixel_size_at_unit_w();

        const glm::dvec3 w_step = is_perspective ? glm::dvec3(d) : glm::dvec3(0);
        for (const glm::dvec2& corner : {lens.map().drawn_lo(), lens.map().drawn_hi()}) {
            pixels_per_unit =
                greater(pixels_per_unit, greater(glm::length(glm::dvec3(x) - corner.x * w_step),
                                                 glm::length(glm::dvec3(y) - corner.y * w_step)));
        }
        for (int corner = 0; corner < 4 && is_perspective; ++corner) {
            const glm::dvec2 point =
                glm::mix(lens.map().drawn_lo(), lens.map().drawn_hi(), glm::dvec2(corner % 2, corner >> 1));
            min_cosine =
                lesser(min_cosine, 1 / glm::length(world_to_view.inverse_linear * glm::dvec3(point, 1)));
        }
        near_plane = row(to_pixels, 2);
        const HalfSpace range = to_view(near_plane) / scale;
        normalized_depth_ = is_perspective ? glm::dvec4(range.x, range.y, -range.w, range.z) : range;
        clip_planes.reserve(first_section + sections.size());
        for (const HalfSpace& side : {near_plane, w - near_plane}) {
            // An infinite far plane has no normal, and keeps everything.
            const double length = glm::length(glm::dvec3(side));
            clip_planes.push_back(length > 0 ? to_view(side / length) : HalfSpace(0, 0, 0, unbounded<float>));
        }
        for (std::size_t i = 0; i < sections.size(); ++i) {
            clip_planes.push_back(to_view(sections[i]));
            section_thickness_.push_back(sections[i].w - inner_sections[i].w);
        }
    }

    /// Returns the homogeneous w of a view-space point: D in perspective, and otherwise 1.
    [[nodiscard]] RAYPICK_INLINE double w_of(const glm::dvec3& view) const {
        return is_perspective ? view.z : 1;
    }
    /// Returns 1 / w for a point with this z.
    [[nodiscard]] RAYPICK_INLINE double inverse_w_at(double z) const { return is_perspective ? -z : 1; }
    /// Returns the derivative of z with respect to D, at a point with this z.
    [[nodiscard]] RAYPICK_INLINE double z_per_unit_at(double z) const { return is_perspective ? z * z : 1; }

    /// Returns the z of a point with this D. In perspective, a point at or behind the eye gets the lowest z.
    [[nodiscard]] RAYPICK_INLINE double z_at(double distance) const {
        return is_perspective ? -1 / greater<double>(tiny<float>, distance) : distance;
    }

    /// In perspective, a point at or behind the eye is treated as just in front of it, as by `z_at`.
    [[nodiscard]] RAYPICK_INLINE glm::dvec3 project(const glm::dvec3& view) const {
        return is_perspective ? glm::dvec3(view.x, view.y, -1) * -z_at(view.z) : view;
    }
    [[nodiscard]] RAYPICK_INLINE glm::dvec3 unproject(const glm::dvec3& screen) const {
        return is_perspective ? glm::dvec3(screen.x, screen.y, 1) * (-1 / screen.z) : screen;
    }

    /// Returns the normalised depth of a screen-space point: 0 on the near plane and 1 on the far, and linear
    /// in the stored depth.
    [[nodiscard]] RAYPICK_INLINE double normalized_depth_at(const glm::dvec3& screen) const {
        return plane_distance(normalized_depth_, screen);
    }

    /// Transforms a half-space from world space to view space. Heights over it stay as they are.
    [[nodiscard]] HalfSpace to_view(const HalfSpace& world) const {
        const glm::dvec3 normal = glm::dvec3(world) * world_to_view.inverse_linear;
        return {normal, world.w - glm::dot(normal, world_to_view.translation)};
    }

    /// Returns the z of a view-space plane across the screen, or nothing if the plane is edge-on.
    [[nodiscard]] std::optional<DepthPlane> depths_of(const HalfSpace& view) const {
        const double divisor = is_perspective ? view.w : -view.z;
        if (divisor == 0) {
            return std::nullopt;
        }
        const glm::dvec3 terms = glm::dvec3(view.x, view.y, is_perspective ? view.z : view.w) / divisor;
        return is_finite(terms) ? std::optional(DepthPlane{glm::dvec2(terms), terms.z}) : std::nullopt;
    }

    /// Returns the view-space half-space behind a plane, with heights in world units.
    [[nodiscard]] HalfSpace behind(const DepthPlane& plane) const {
        const HalfSpace side = is_perspective ? HalfSpace(-plane.slope, -plane.at_origin, -1)
                                              : HalfSpace(-plane.slope, 1, -plane.at_origin);
        return side / glm::length(glm::dvec3(side) * world_to_view.linear);
    }

    /// Returns the side planes of the frustum through `area`, in view space.
    [[nodiscard]] std::array<HalfSpace, 4> sides_of(const Rect& area) const {
        const HalfSpace w = is_perspective ? HalfSpace(0, 0, 1, 0) : HalfSpace(0, 0, 0, 1);
        const HalfSpace x(1, 0, 0, 0);
        const HalfSpace y(0, 1, 0, 0);
        return {x - area.lo.x * w, area.hi.x * w - x, y - area.lo.y * w, area.hi.y * w - y};
    }

    /// Returns how far a point may lie outside clip plane number `index`, given the rounding `slack` of its
    /// coordinates. A perspective near plane allows none, so that w is positive for all that it keeps.
    [[nodiscard]] double slack_at(std::size_t index, double slack) const {
        return index == 0 && is_perspective ? 0 : slack;
    }

    /// Returns the height over clip plane number `index` up to which a point lies in that plane, as far as
    /// the plane's own rounding goes.
    [[nodiscard]] double thickness_of(std::size_t index) const {
        return index < first_section ? 0 : section_thickness_[index - first_section];
    }

    /// Returns whether the clip planes keep a view-space point.
    [[nodiscard]] bool keeps(const glm::dvec3& view, double slack) const {
        for (std::size_t i = 0; i < clip_planes.size(); ++i) {
            if (plane_distance(clip_planes[i], view) < -slack_at(i, slack)) {
                return false;
            }
        }
        return w_of(view) > 0 && is_finite(view);
    }

private:
    /// Returns the middle of the part of `bounds` that is between the near and far planes, along the viewing
    /// axis.
    RAYPICK_LAZY
    static double middle_along_axis(const Lens& lens, const Aabb<double>& bounds) {
        const double center = glm::dot(lens.forward(), bounds.center());
        const double spread = glm::dot(glm::abs(lens.forward()), bounds.size()) / 2;
        const auto axis = deferred<Lazy>(lens).ray(Ndc{0, 0});
        if (!axis) {
            return center;
        }
        const double nearest = glm::dot(lens.forward(), axis->origin);
        const double farthest = nearest + lesser(axis->t_max, unbounded<double> / 4);
        return clamped(center - spread, nearest, farthest) / 2 +
               clamped(center + spread, nearest, farthest) / 2;
    }

    glm::dvec4 normalized_depth_{0};
    std::vector<double> section_thickness_;
};

}  // namespace raypick::detail
