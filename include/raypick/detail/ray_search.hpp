// Connects closest_hit, any_hit and all_hits to each kind of target.
#pragma once

#include <optional>

#include <raypick/detail/hit_sink.hpp>

namespace raypick::detail {

/// Each kind of target specialises this, with the types `Real`, `HitType` and `Options` and these functions:
///
/// `each(ray, target, options, sink)` offers the sink every hit up to its `t_max` that `options.cull` allows.
///
/// `find_one(ray, target, options, query, hit)` is an optional fast path for when there is no
/// `options.accept`. It finds one hit, or returns false to leave the search to `each`.
///
/// `reorder(ray, target, hits)` is optional too. It gives hits that are sorted by `t` their final order.
template <class Target>
struct RaySearch;

template <class Target>
concept RayTarget = requires {
    typename RaySearch<Target>::HitType;
};

template <RayTarget Target>
using RayFor = Ray<typename RaySearch<Target>::Real>;
template <class T, class Target>
concept WrongScalarFor = !std::same_as<T, typename RaySearch<Target>::Real>;
template <RayTarget Target>
using HitFor = typename RaySearch<Target>::HitType;
template <RayTarget Target>
using OptionsFor = typename RaySearch<Target>::Options;

/// Finds the closest hit or any hit of a valid ray through a sink. `start` is either absent or the node that
/// a batch has found for the ray to start from.
template <RayTarget Target>
RAYPICK_NOINLINE std::optional<HitFor<Target>> collect_one(const RayFor<Target>& ray, const Target& target,
                                                           const OptionsFor<Target>& options, HitQuery query,
                                                           auto... start) {
    BestHit<HitFor<Target>> sink(query, ray.t_max, options.accept);
    RaySearch<Target>::each(ray, target, options, sink, start...);
    return sink.best;
}

/// Implements `closest_hit` and `any_hit`, by the target's fast path if it applies.
template <RayTarget Target>
RAYPICK_INLINE std::optional<HitFor<Target>> one_hit(const RayFor<Target>& ray, const Target& target,
                                                     const OptionsFor<Target>& options, HitQuery query,
                                                     auto... start) {
    std::optional<HitFor<Target>> hit;
    if (!is_valid(ray)) {
        return hit;
    }
    if constexpr (requires { RaySearch<Target>::find_one(ray, target, options, query, hit); }) {
        if (!options.accept && RaySearch<Target>::find_one(ray, target, options, query, hit, start...)) {
            return hit;
        }
    }
    hit = collect_one(ray, target, options, query, start...);
    return hit;
}

}  // namespace raypick::detail
