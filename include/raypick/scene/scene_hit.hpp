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
    /// Whether the hit is on the face that `DrawStyle::capped` puts where a section cuts the object. That is
    /// none of the shape's triangles, so `primitive`, `barycentric` and `face` are zero.
    bool is_cap = false;
    /// The face that `Scene::set_faces` put the primitive in. For a shape with no faces, it is the primitive.
    std::uint32_t face = 0;
};

}  // namespace raypick
