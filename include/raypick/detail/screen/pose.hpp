// Where one camera puts an object that turns with it, or that keeps its size on the screen.
#pragma once

#include <optional>

#include <raypick/detail/scene/placement.hpp>
#include <raypick/detail/scene/rounding.hpp>
#include <raypick/detail/screen/projection.hpp>
#include <raypick/scene/draw_style.hpp>

namespace raypick::detail {

/// Returns the world axes of a billboard, which are orthonormal. They are a rotation in a left-handed world
/// as well, where local z then points away from the viewer, as the camera's own does.
inline glm::dmat3 billboard_axes(const Projection& projection, const Affine& model, Billboard billboard) {
    const glm::dmat3& from_view = projection.world_to_view.inverse_linear;
    const glm::dvec3 right = unit(from_view[0]);
    const glm::dvec3 screen_z = unit(glm::cross(right, -from_view[1]));
    const glm::dvec3 up = glm::cross(screen_z, right);

    glm::dvec3 z = screen_z;
    if (projection.is_perspective && (billboard == Billboard::eye || billboard == Billboard::axial_eye)) {
        const glm::dvec3 from_eye = unit(from_view * projection.world_to_view.apply(model.translation));
        z = glm::dot(screen_z, from_view[2]) > 0 ? from_eye : -from_eye;
    }
    const bool is_axial = billboard == Billboard::axial_screen || billboard == Billboard::axial_eye;
    const glm::dvec3 y = is_axial ? unit(model.linear[1]) : up;
    // Seen along y, every turn about it is as good as any other, and x is left pointing to the right.
    const glm::dvec3 across = glm::cross(y, z);
    const glm::dvec3 x =
        unit(glm::length(across) > view_angle_rounding ? across : right - y * glm::dot(right, y));
    return is_axial ? glm::dmat3(x, y, glm::cross(x, y)) : glm::dmat3(x, glm::cross(z, x), z);
}

/// Returns the placement of an object whose style follows the camera. One that keeps its size has none while
/// its origin is behind the eye.
RAYPICK_LAZY
std::optional<Placement> posed_for(const Projection& projection, Affine model, const DrawStyle& style) {
    if (style.billboard != Billboard::none) {
        const glm::dmat3 axes = billboard_axes(projection, model, style.billboard);
        for (int i = 0; i < 3; ++i) {
            model.linear[i] = axes[i] * glm::length(model.linear[i]);
        }
    }
    if (style.pixels_per_unit > 0) {
        const double w = projection.w_of(projection.world_to_view.apply(model.translation));
        if (w <= 0) {
            return std::nullopt;
        }
        model.linear *= style.pixels_per_unit * projection.pixel_size * w;
    }
    return is_finite(model.matrix()) ? std::optional(make_placement<Lazy>(model)) : std::nullopt;
}

}  // namespace raypick::detail
