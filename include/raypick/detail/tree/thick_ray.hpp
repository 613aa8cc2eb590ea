// A thickened ray that bounds a packet of rays.
#pragma once

#include <cstddef>

#include <raypick/core/ray.hpp>

namespace raypick::detail {

/// Rays are traced together in packets of this many, which fill a whole number of SIMD registers.
inline constexpr std::size_t packet_size = 16;

/// A ray that bounds several others for as long as they are inside some box. At each `t` they are within
/// `radius` of it on each axis.
template <Scalar T>
struct ThickRay {
    Ray<T> ray;
    Vec3<T> radius;
};

}  // namespace raypick::detail
