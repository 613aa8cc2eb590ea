// What a query on a scene finds.
#pragma once

#include <cstdint>

#include <raypick/core/hit.hpp>
#include <raypick/scene/ids.hpp>

namespace raypick {

/// A hit in world space, and the object that it is on.
template <Scalar T>
struct SceneHit : Hit<T> {
    ObjectId object = {};
    std::uint64_t user_data = 0;  ///< The object's `ObjectOptions::user_data`.
};

}  // namespace raypick
