// Which parts of a scene a query sees, and what it finds there.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <raypick/core/query.hpp>
#include <raypick/scene/scene_data.hpp>

namespace raypick {

/// A hit in world space, and what it is on.
template <Scalar T>
struct SceneHit : Hit<T> {
    ObjectId object = {};
    std::uint64_t user_data = 0;
};

/// All of it applies during the search, so what it refuses hides nothing.
template <Scalar T>
struct SceneFilter {
    Cull cull = Cull::none;
    /// Return false to pass through a hit. Hits arrive in no set order, and perhaps more than once.
    std::function<bool(const SceneHit<T>&)> accept = {};
    /// Objects on any of these layers can be picked.
    LayerMask layers = all_layers;
    /// Objects on any of these layers hide what is behind them. Omitted: the same as `layers`.
    std::optional<LayerMask> blockers = {};
    /// These objects are neither picked nor in the way.
    std::vector<ObjectId> ignore = {};
    /// In world space. Only what is on the side that every normal points to, or in the plane, is there.
    std::vector<Plane<T>> sections = {};
};

namespace detail {

template <Scalar T, Scalar From>
SceneHit<T> on_object(const Hit<From>& world, const SceneData<T>& scene, std::uint32_t index) {
    return {hit_cast<T>(world), scene.objects.id_at(index), scene.objects[index].user_data};
}

}  // namespace detail
}  // namespace raypick
