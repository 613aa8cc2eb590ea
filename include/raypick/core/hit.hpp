// What a ray query finds.
#pragma once

#include <cstdint>

#include <raypick/core/math.hpp>

namespace raypick {

/// Where a ray meets a surface, in the ray's space.
template <Scalar T>
struct Hit {
    /// In units of the ray's direction.
    T t = 0;
    Vec3<T> position{0};
    /// Geometric and of unit length. It points out of the front, whichever side the ray came from.
    Vec3<T> normal{0};
    /// (u, v) such that `position = (1 - u - v) * a + u * b + v * c` on a triangle. Zero on other surfaces.
    Vec2<T> barycentric{0};
    /// The triangle's number in the caller's buffers, as `gl_PrimitiveID` counts it.
    std::uint32_t primitive = 0;
    /// Whether the ray met the front of the surface, which is the outside of a solid.
    bool front_facing = true;
};

/// The part of a ray that lies in a solid, in units of the ray's direction. Both ends count.
template <Scalar T>
struct Interval {
    T enter = 0;
    T exit = 0;
};

}  // namespace raypick
