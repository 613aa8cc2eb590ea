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

/// A set of layers, with one bit for each of the 32.
using LayerMask = std::uint32_t;
inline constexpr LayerMask all_layers = ~LayerMask{0};

/// Chooses what a query can hit. The filter applies during the search, so what it rejects does not hide what
/// is behind.
template <Scalar T>
struct SceneFilter {
    Cull cull = Cull::none;
    /// Return false to pass through a hit. Hits arrive in no set order, and perhaps more than once.
    std::function<bool(const SceneHit<T>&)> accept = {};
    /// Objects on any of these layers can be picked.
    LayerMask layers = all_layers;
    /// Objects on any of these layers hide what is behind them. If it is omitted, it is the same as `layers`.
    std::optional<LayerMask> blockers = {};
    /// These objects are neither picked nor in the way.
    std::vector<ObjectId> ignore = {};
    /// Section planes, in world space. Each keeps the side that its normal points to, and the plane itself.
    /// The query sees only what all of them keep.
    std::vector<Plane<T>> sections = {};
};

}  // namespace raypick
