// The usual mistakes in setting up a camera, as `diagnose` names them.
#pragma once

#include <raypick/detail/compiler.hpp>

namespace raypick {

/// New kinds are added at the end.
enum class Mistake {
    matrices_swapped,  ///< View and projection are in each other's place.
    vector_policy,     ///< Both matrices are transposed.
    view_transposed,
    projection_transposed,
    camera_to_world,  ///< The camera's own transform was passed, and the view is its inverse.
    y_flipped,        ///< NDC y runs the other way.
    image_flipped,    ///< The rows are shown in the other order. It differs only for an offset viewport.
    clip_depth,       ///< The clip range is 0 to 1 where -1 to 1 was stated, or the reverse.
    reversed_z,
    depth_range,   ///< The viewport's two depths are in each other's place.
    cursor_scale,  ///< The HiDPI scale is missing, or applied twice.
    half_pixel,    ///< Pixel indices were taken for positions, or the reverse.
    viewport_offset,
};

}  // namespace raypick
