// How closest_hit, any_hit and all_hits reach each kind of target.
#pragma once

#include <optional>

#include <raypick/detail/hit_sink.hpp>

namespace raypick::detail {

/// Specialised by each kind of target, with:
///   Real, HitType, Options
///   each(ray, target, options, sink)   offers the sink every hit in its reach that `options.cull` allows
///   quick(ray, target, options, query, hit)   optional; finds one hit when there is no `options.accept`,
///                                              or returns false to leave the search to `each`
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

/// `ray` is valid. `start` is nothing, or a node that a batch has found for it.
template <RayTarget Target>
RAYPICK_NOINLINE std::optional<HitFor<Target>> collect_one(const RayFor<Target>& ray, const Target& target,
                                                           const OptionsFor<Target>& options, HitQuery query,
                                                           auto... start) {
    BestHit<HitFor<Target>> sink(query, ray.t_max, options.accept);
    RaySearch<Target>::each(ray, target, options, sink, start...);
    return sink.best;
}

template <RayTarget Target>
RAYPICK_INLINE std::optional<HitFor<Target>> one_hit(const RayFor<Target>& ray, const Target& target,
                                                     const OptionsFor<Target>& options, HitQuery query,
                                                     auto... start) {
    std::optional<HitFor<Target>> hit;
    if (!is_valid(ray)) {
        return hit;
    }
    if constexpr (requires { RaySearch<Target>::quick(ray, target, options, query, hit); }) {
        if (!options.accept && RaySearch<Target>::quick(ray, target, options, query, hit, start...)) {
            return hit;
        }
    }
    hit = collect_one(ray, target, options, query, start...);
    return hit;
}

}  // namespace raypick::detail
