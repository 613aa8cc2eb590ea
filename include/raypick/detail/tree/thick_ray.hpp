// A ray that stands for a bundle of rays.
#pragma once

#include <cstddef>

#include <raypick/core/ray.hpp>

namespace raypick::detail {

/// Rays are traced together in bundles of this many.
inline constexpr std::size_t bundle_size = 16;

/// A ray that holds several others for as long as they are in some box: at each `t` they are within `radius`
/// of it.
template <Scalar T>
struct ThickRay {
    Ray<T> ray;
    Vec3<T> radius;
};

}  // namespace raypick::detail
