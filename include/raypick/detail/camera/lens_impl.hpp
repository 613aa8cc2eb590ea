// The members of a Lens that are too large to compile in every file.
#pragma once

#include <optional>

#include <raypick/view/camera.hpp>

namespace raypick::detail {

template <class>
Result<Lens> Lens::create(const std::optional<glm::dmat4>& view, const glm::dmat4& projection,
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
    Lens lens(*map, *world_to_view, projection, glm::inverse(projection));
    if (lens.is_perspective() && lens.depth_step().w > 0) {
        const bool says_standard = screen.convention.depth_order == DepthOrder::standard;
        return make_error(
            ErrorCode::depth_contradiction,
            {name, says_standard
                       ? " has reversed Z but the convention does not: add .reversed_z(), or check "
                         "whether the matrix is transposed"
                       : " has standard depth but the convention says reversed Z: drop .reversed_z()"});
    }
    lens.derive_view_geometry(view.has_value());
    return lens;
}

template <class>
glm::dmat4 Lens::world_to_window() const {
    return world_to([this](Ndc ndc) { return to_vec(map_.to_window(ndc)); });
}

template <class>
glm::dmat4 Lens::world_to_upright() const {
    return world_to([this](Ndc ndc) { return map_.to_upright(map_.to_framebuffer(ndc)); });
}

template <class>
std::optional<Ray<double>> Lens::ray(Ndc ndc) const {
    // Undoing the projection turns the clip-space segment from near to far into `start + s * step` in
    // homogeneous view space. The direction is the derivative of its divide at s = 0, which needs no far
    // point: an infinite far plane has w = 0.
    const glm::dvec4 start = clip_to_view_ * glm::dvec4(ndc.x, ndc.y, map_.near_z(), 1);
    const glm::dvec4 step = depth_step();
    if (!is_finite(start) || start.w < tiny<double>) {
        return std::nullopt;
    }
    const glm::dvec3 view_origin = glm::dvec3(start) / start.w;
    const glm::dvec3 direction = view_.inverse_linear * (glm::dvec3(step) - view_origin * step.w);
    Ray<double> ray{view_.apply_inverse(view_origin), unit(direction)};
    const double end_w = start.w + step.w;
    if (end_w > min_relative_w * start.w) {
        ray.t_max = glm::length(direction) / end_w;
    }
    return is_valid(ray) ? std::optional(ray) : std::nullopt;
}

template <class>
std::optional<glm::dvec3> Lens::unproject(Ndc ndc, double stored_depth) const {
    const auto z = map_.to_ndc_z(stored_depth);
    if (!z) {
        return std::nullopt;
    }
    if (has_log_depth()) {
        // Along any one ray, clip w is in proportion to the distance from the eye.
        const auto through = ray(ndc);
        const double w = map_.w_at_log_z(*z);
        if (!through || w < 0) {
            return std::nullopt;
        }
        const double w_per_unit =
            glm::dot(glm::dvec3(row(projection_, 3)), view_.linear * through->direction);
        const glm::dvec3 world = eye_ + through->direction * (w / w_per_unit);
        return is_finite(world) ? std::optional(world) : std::nullopt;
    }
    const glm::dvec4 point = clip_to_view_ * glm::dvec4(ndc.x, ndc.y, *z, 1);
    if (!is_finite(point) || point.w <= min_relative_w * std::abs(clip_to_view_[2].w * *z)) {
        return std::nullopt;
    }
    return view_.apply_inverse(glm::dvec3(point) / point.w);
}

template <class FromNdc>
glm::dmat4 Lens::world_to(FromNdc from_ndc) const {
    const glm::dvec2 center = from_ndc(Ndc{0, 0});
    const double range = map_.far_z() - map_.near_z();
    const glm::dmat4 from_clip{glm::dvec4(from_ndc(Ndc{1, 0}) - center, 0, 0),
                               glm::dvec4(from_ndc(Ndc{0, 1}) - center, 0, 0), glm::dvec4(0, 0, 1 / range, 0),
                               glm::dvec4(center, -map_.near_z() / range, 1)};
    return from_clip * projection_ * view_.matrix();
}

template <class>
void Lens::derive_view_geometry(bool has_view) {
    const glm::dmat4 clip = projection_ * view_.matrix();
    const glm::dvec4 step = depth_step();
    if (is_perspective()) {
        forward_ = unit(glm::dvec3(row(clip, 3)));
        eye_ = view_.apply_inverse(glm::dvec3(step) / step.w);
    } else {
        // An orthographic camera has no eye point. The origin of view space stands in for it, or the centre
        // of the near plane if there is no separate view matrix.
        const glm::dvec4 on_near_plane = clip_to_view_ * glm::dvec4(0, 0, map_.near_z(), 1);
        forward_ = unit(view_.inverse_linear * glm::dvec3(step));
        eye_ = view_.apply_inverse(has_view ? glm::dvec3(0) : glm::dvec3(on_near_plane) / on_near_plane.w);
    }
    // The first two columns are the world steps, perpendicular to the viewing axis, that add 1 to clip x
    // alone and to clip y alone.
    const glm::dmat3 steps = glm::inverse(
        glm::transpose(glm::dmat3(glm::dvec3(row(clip, 0)), glm::dvec3(row(clip, 1)), forward_)));
    const glm::dvec2 pixel = map_.pixel_in_ndc();
    pixel_size_ = greater(glm::length(steps[0]) * pixel.x, glm::length(steps[1]) * pixel.y);
}

}  // namespace raypick::detail
