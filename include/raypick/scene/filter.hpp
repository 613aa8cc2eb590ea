// Which parts of a scene a query sees.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <raypick/core/query.hpp>
#include <raypick/scene/scene_hit.hpp>
#include <raypick/shapes/plane.hpp>

namespace raypick {

/// One bit for each of 32 layers.
using LayerMask = std::uint32_t;
inline constexpr LayerMask all_layers = ~LayerMask{0};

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

}  // namespace raypick
