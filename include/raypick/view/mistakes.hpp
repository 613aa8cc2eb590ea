// The usual mistakes in setting up a camera, as `diagnose` names them.
#pragma once

#include <raypick/detail/compiler.hpp>

namespace raypick {

/// A mistake in the arguments of `Camera::create`. New kinds are added at the end.
enum class Mistake {
    matrices_swapped,  ///< The view and projection matrices are in each other's place.
    vector_policy,     ///< Both matrices are transposed.
    view_transposed,
    projection_transposed,
    camera_to_world,  ///< The camera's own transform was passed as the view, in place of its inverse.
    y_flipped,        ///< NDC y runs the other way.
    /// The rows are shown in reverse. Only an offset viewport tells it from `y_flipped`.
    image_flipped,
    clip_depth,       ///< The clip range is 0 to 1 where -1 to 1 was stated, or the reverse.
    reversed_z,       ///< The depth order is the opposite of the one stated.
    depth_range,      ///< The viewport's `min_depth` and `max_depth` are in each other's place.
    cursor_scale,     ///< The HiDPI scale is missing, or applied twice.
    half_pixel,       ///< Pixel indices were taken for positions, or the reverse.
    viewport_offset,  ///< The viewport is somewhere other than stated.
};

}  // namespace raypick
