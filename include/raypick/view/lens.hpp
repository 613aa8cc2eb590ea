// Between world space and NDC, in double precision, by one route for every projection.
#pragma once

#include <optional>

#include <raypick/core/affine.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/view/screen_map.hpp>

namespace raypick::detail {

/// What a `Camera` holds, free of its scalar type and vector policy.
class Lens {
public:
    /// Takes column-vector matrices. With no `view`, `projection` is the product of the two.
    static Result<Lens> create(const std::optional<glm::dmat4>& view, const glm::dmat4& projection,
                               const Screen& screen) {
        const auto map = ScreenMap::create(screen);
        if (!map) {
            return map.error();
        }
        const auto world_to_view = to_invertible_affine(view.value_or(glm::dmat4(1)), "the view matrix");
        if (!world_to_view) {
            return world_to_view.error();
        }
        const char* name = view ? "the projection matrix" : "the view-projection matrix";
        if (!is_finite(projection)) {
            return make_error(ErrorCode::not_finite, {name, " is not finite: it holds a NaN or an infinity"});
        }
        if (is_singular(projection)) {
            return make_error(ErrorCode::singular_matrix,
                              {name, " is singular: check for a near plane at 0, or at the far plane"});
        }
        Lens lens(*map, *world_to_view, projection);
        if (lens.is_perspective() && lens.depth_step().w > 0) {
            const bool says_standard = screen.convention.depth_order == DepthOrder::standard;
            return make_error(
                ErrorCode::depth_contradiction,
                {name, says_standard
                           ? " has reversed Z but the convention does not: add .reversed_z(), or check "
                             "whether the matrix is transposed"
                           : " has standard depth but the convention says reversed Z: drop .reversed_z()"});
        }
        lens.measure(view.has_value());
        return lens;
    }

    [[nodiscard]] const ScreenMap& map() const { return map_; }
    [[nodiscard]] bool is_perspective() const { return glm::dvec3(row(projection_, 3)) != glm::dvec3(0); }
    [[nodiscard]] glm::dmat4 world_to_clip() const { return projection_ * view_.matrix(); }

    /// After the divide, x and y are window coordinates, and z runs from 0 on the near plane to 1 on the far.
    [[nodiscard]] glm::dmat4 world_to_window() const {
        return world_to([this](Ndc ndc) { return to_vec(map_.to_window(ndc)); });
    }

    /// The same, with x and y in upright pixels.
    [[nodiscard]] glm::dmat4 world_to_upright() const {
        return world_to([this](Ndc ndc) { return map_.to_upright(map_.to_framebuffer(ndc)); });
    }

    [[nodiscard]] glm::dvec4 to_clip(const glm::dvec3& world) const {
        return projection_ * glm::dvec4(view_.apply(world), 1);
    }

    /// Empty where nothing is drawn, as past the horizon of an oblique near plane.
    [[nodiscard]] std::optional<Ray<double>> ray(Ndc ndc) const {
        // Undoing the projection turns the clip-space segment from near to far into `start + s * step` in
        // homogeneous view space. The direction is the derivative of its divide at s = 0, which needs no far
        // point: an infinite far plane has w = 0.
        const glm::dvec4 start = clip_to_view_ * glm::dvec4(ndc.x, ndc.y, map_.near_z(), 1);
        const glm::dvec4 step = depth_step();
        if (!is_finite(start) || start.w < tiny<double>) {
            return std::nullopt;
        }
        const glm::dvec3 view_origin = glm::dvec3(start) / start.w;
        const glm::dvec3 along = view_.inverse_linear * (glm::dvec3(step) - view_origin * step.w);
        Ray<double> ray{view_.undo(view_origin), unit(along)};
        const double end_w = start.w + step.w;
        if (end_w > 64 * epsilon<double> * start.w) {
            ray.t_max = glm::length(along) / end_w;
        }
        return is_valid(ray) ? std::optional(ray) : std::nullopt;
    }

    /// The ray of the pixel that `world` is drawn at. Empty behind the eye.
    [[nodiscard]] std::optional<Ray<double>> ray_through(const glm::dvec3& world) const {
        const glm::dvec4 clip = to_clip(world);
        return clip.w > 0 ? ray({clip.x / clip.w, clip.y / clip.w}) : std::nullopt;
    }

    /// Empty for a depth at infinity.
    [[nodiscard]] std::optional<glm::dvec3> unproject(Ndc ndc, double stored_depth) const {
        const auto z = map_.to_ndc_z(stored_depth);
        if (!z) {
            return std::nullopt;
        }
        const glm::dvec4 point = clip_to_view_ * glm::dvec4(ndc.x, ndc.y, *z, 1);
        if (!is_finite(point) || point.w <= 64 * epsilon<double> * std::abs(clip_to_view_[2].w * *z)) {
            return std::nullopt;
        }
        return view_.undo(glm::dvec3(point) / point.w);
    }

    /// World units in front of the eye, along the viewing axis.
    [[nodiscard]] double linear_depth(const glm::dvec3& world) const {
        return glm::dot(world - eye_, forward_);
    }

    /// The longer side of a pixel in world units, where clip w is 1. It grows in proportion to w.
    [[nodiscard]] double pixel_size_at_unit_w() const { return pixel_size_; }

    /// Where the rays come from, in homogeneous coordinates: a direction if they are parallel.
    [[nodiscard]] glm::dvec4 eye() const {
        return is_perspective() ? glm::dvec4(eye_, 1) : glm::dvec4(-forward_, 0);
    }

    /// The viewing axis, of unit length.
    [[nodiscard]] const glm::dvec3& forward() const { return forward_; }

private:
    Lens(const ScreenMap& map, const InvertibleAffine& view, const glm::dmat4& projection)
        : map_(map), view_(view), projection_(projection), clip_to_view_(glm::inverse(projection)) {}

    /// `place(ndc)` is where a point of NDC is in the space that is wanted.
    template <class Place>
    [[nodiscard]] glm::dmat4 world_to(Place place) const {
        const glm::dvec2 center = place(Ndc{0, 0});
        const double range = map_.far_z() - map_.near_z();
        const glm::dmat4 from_clip{
            glm::dvec4(place(Ndc{1, 0}) - center, 0, 0), glm::dvec4(place(Ndc{0, 1}) - center, 0, 0),
            glm::dvec4(0, 0, 1 / range, 0), glm::dvec4(center, -map_.near_z() / range, 1)};
        return from_clip * projection_ * view_.matrix();
    }

    /// From the near plane to the far plane, in homogeneous view space. Its divide is the eye, and its w is
    /// negative exactly when depth runs the way that the convention says.
    [[nodiscard]] glm::dvec4 depth_step() const { return clip_to_view_[2] * (map_.far_z() - map_.near_z()); }

    void measure(bool has_view) {
        const glm::dmat4 clip = world_to_clip();
        const glm::dvec4 step = depth_step();
        if (is_perspective()) {
            forward_ = unit(glm::dvec3(row(clip, 3)));
            eye_ = view_.undo(glm::dvec3(step) / step.w);
        } else {
            // Parallel rays meet nowhere. The view's origin serves as the eye, or failing that the near
            // plane.
            const glm::dvec4 on_near_plane = clip_to_view_ * glm::dvec4(0, 0, map_.near_z(), 1);
            forward_ = unit(view_.inverse_linear * glm::dvec3(step));
            eye_ = view_.undo(has_view ? glm::dvec3(0) : glm::dvec3(on_near_plane) / on_near_plane.w);
        }
        // The world steps, square to the viewing axis, that change clip x alone and clip y alone.
        const glm::dmat3 steps = glm::inverse(
            glm::transpose(glm::dmat3(glm::dvec3(row(clip, 0)), glm::dvec3(row(clip, 1)), forward_)));
        const glm::dvec2 pixel = map_.pixel_in_ndc();
        pixel_size_ = greater(glm::length(steps[0]) * pixel.x, glm::length(steps[1]) * pixel.y);
    }

    ScreenMap map_;
    InvertibleAffine view_;
    glm::dmat4 projection_;
    glm::dmat4 clip_to_view_;
    glm::dvec3 eye_{0};
    glm::dvec3 forward_{0};
    double pixel_size_ = 0;
};

}  // namespace raypick::detail
