// closest_hit and any_hit for many rays at once.
#pragma once

#include <optional>
#include <span>

#include <raypick/core/executor.hpp>
#include <raypick/core/query.hpp>
#include <raypick/core/result.hpp>
#include <raypick/detail/mesh_tree/entry_points.hpp>

namespace raypick {

/// `Filter` is what one ray takes: `HitOptions` or `SceneFilter`.
template <class Filter>
struct BatchOptions {
    Filter filter = {};
    Executor executor = {};  ///< With one, `filter.accept` is called from several threads at once.
};

/// Sets `hits[i]` to `closest_hit(rays[i], target)`, for a `Bvh` or a `Scene`. It is faster than a loop where
/// rays that follow one another run side by side, as those of neighbouring pixels do. Fails if the two differ
/// in length. Allocates nothing.
template <detail::BatchTarget Target>
[[nodiscard]] Result<void> closest_hit(std::span<const detail::RayFor<Target>> rays, const Target& target,
                                       std::span<std::optional<detail::HitFor<Target>>> hits,
                                       const BatchOptions<detail::OptionsFor<Target>>& options = {}) {
    return detail::BatchQuery<Target>::trace(rays, target, hits, options, detail::HitQuery::closest);
}

/// The same for `any_hit`. Which hit it gives may differ from a single ray's.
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
