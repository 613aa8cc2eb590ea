// What a ray query finds.
#pragma once

#include <cstdint>

#include <raypick/core/math.hpp>

namespace raypick {

/// Where a ray meets a surface, in the ray's space.
template <Scalar T>
struct Hit {
    /// The distance along the ray, in units of the length of its direction.
    T t = 0;
    Vec3<T> position{0};
    /// The geometric normal, of unit length. It points out of the front, whichever side the ray came from.
    Vec3<T> normal{0};
    /// On a triangle, the (u, v) for which `position = (1 - u - v) * a + u * b + v * c`. It is zero on other
    /// surfaces.
    Vec2<T> barycentric{0};
    /// The triangle's number in the caller's buffers, as `gl_PrimitiveID` counts it.
    std::uint32_t primitive = 0;
    /// Whether the ray met the front of the surface, which is the outside of a solid.
    bool front_facing = true;
};

/// The range of `t` over which a ray lies in a solid. Both ends are included.
template <Scalar T>
struct Interval {
    T enter = 0;
    T exit = 0;
};

}  // namespace raypick
