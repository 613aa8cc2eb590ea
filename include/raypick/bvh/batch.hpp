// closest_hit and any_hit for many rays at once.
#pragma once

#include <optional>
#include <span>

#include <raypick/core/executor.hpp>
#include <raypick/core/query.hpp>
#include <raypick/core/result.hpp>
#include <raypick/detail/mesh_tree/entry_points.hpp>

namespace raypick {

/// The options of a batch. `Filter` is what a query of one ray takes: `HitOptions` or `SceneFilter`.
template <class Filter>
struct BatchOptions {
    Filter filter = {};
    /// An executor shares the rays among threads, which may then call `filter.accept` at the same time.
    Executor executor = {};
};

/// Sets `hits[i]` to `closest_hit(rays[i], target)`, for a `Bvh` or a `Scene`. It is faster than a loop when
/// consecutive rays are coherent, as those of neighbouring pixels are. It fails if `rays` and `hits` differ
/// in length, and it allocates nothing.
template <detail::BatchTarget Target>
[[nodiscard]] Result<void> closest_hit(std::span<const detail::RayFor<Target>> rays, const Target& target,
                                       std::span<std::optional<detail::HitFor<Target>>> hits,
                                       const BatchOptions<detail::OptionsFor<Target>>& options = {}) {
    return detail::BatchQuery<Target>::trace(rays, target, hits, options, detail::HitQuery::closest);
}

/// Sets `hits[i]` to any hit of `rays[i]`, and is otherwise like the batch form of `closest_hit`. The hit may
/// differ from the one that `any_hit` finds for that ray alone.
template <detail::BatchTarget Target>
[[nodiscard]] Result<void> any_hit(std::span<const detail::RayFor<Target>> rays, const Target& target,
                                   std::span<std::optional<detail::HitFor<Target>>> hits,
                                   const BatchOptions<detail::OptionsFor<Target>>& options = {}) {
    return detail::BatchQuery<Target>::trace(rays, target, hits, options, detail::HitQuery::any);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/mesh_tree/batch_impl.hpp>
#endif
