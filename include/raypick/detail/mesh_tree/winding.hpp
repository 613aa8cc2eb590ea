// Applies a mesh's winding to a triangle's hit, and to culling.
#pragma once

#include <raypick/core/hit.hpp>
#include <raypick/detail/math/culling.hpp>
#include <raypick/mesh/mesh_options.hpp>

namespace raypick::detail {

/// Turns a hit on a single triangle into a hit on its mesh, by setting its primitive and applying the
/// winding.
template <Scalar T>
RAYPICK_INLINE void to_mesh_hit(Hit<T>& hit, std::uint32_t primitive, Winding front_face) {
    hit.primitive = primitive;
    if (front_face == Winding::clockwise) {
        hit.normal = -hit.normal;
        hit.front_facing = !hit.front_facing;
    }
}

inline bool is_culled(Cull cull, Winding front_face, bool counter_clockwise) {
    return cull != Cull::none &&
           is_culled(cull, counter_clockwise == (front_face == Winding::counter_clockwise));
}

}  // namespace raypick::detail
