// What a query on a scene finds.
#pragma once

#include <cstdint>

#include <raypick/core/hit.hpp>
#include <raypick/scene/ids.hpp>

namespace raypick {

/// A hit in world space, and what it is on.
template <Scalar T>
struct SceneHit : Hit<T> {
    ObjectId object = {};
    std::uint64_t user_data = 0;
};

}  // namespace raypick
