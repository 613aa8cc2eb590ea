// closest_hit, any_hit and all_hits, written once for every kind of target.
#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <raypick/core/hit.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/detail/misuse.hpp>
#include <raypick/detail/ray_search.hpp>

namespace raypick {

/// Which faces a ray passes through. Set it to match the face culling of the draw call.
enum class Cull { none, back, front };

/// Filters for a ray query. They apply during the search, so a rejected hit does not hide those behind it.
template <Scalar T>
struct HitOptions {
    Cull cull = Cull::none;
    /// A predicate that returns false to let the ray pass through a hit, as for an alpha cut-out or a hidden
    /// face. Hits arrive in no set order, and one that cannot be the answer may not arrive at all.
    std::function<bool(const Hit<T>&)> accept = {};
};

/// Returns the nearest hit along `ray` on a `MeshView`, a `Bvh`, a `Scene`, a sampled grid or a
/// `Heightfield`. It allocates nothing.
template <detail::RayTarget Target>
[[nodiscard]] std::optional<detail::HitFor<Target>> closest_hit(
    const detail::RayFor<Target>& ray, const Target& target, const detail::OptionsFor<Target>& options = {}) {
    return detail::one_hit(ray, target, options, detail::HitQuery::closest);
}

/// Returns whichever hit the search finds first, which is enough to tell whether a line of sight is blocked.
/// It allocates nothing.
template <detail::RayTarget Target>
[[nodiscard]] std::optional<detail::HitFor<Target>> any_hit(const detail::RayFor<Target>& ray,
                                                            const Target& target,
                                                            const detail::OptionsFor<Target>& options = {}) {
    return detail::one_hit(ray, target, options, detail::HitQuery::any);
}

/// Returns every hit, from near to far. A crossing through a shared edge or vertex is listed once. In a
/// scene, overlays and `DrawStyle::order` come before distance, so the first is what `closest_hit` gives.
template <detail::RayTarget Target>
[[nodiscard]] std::vector<detail::HitFor<Target>> all_hits(const detail::RayFor<Target>& ray,
                                                           const Target& target,
                                                           const detail::OptionsFor<Target>& options = {}) {
    if (!detail::is_valid(ray)) {
        return {};
    }
    detail::AllHits<detail::HitFor<Target>> sink(ray.t_max, options.accept);
    detail::RaySearch<Target>::each(ray, target, options, sink);
    detail::sort_and_merge(sink.hits);
    if constexpr (requires { &detail::RaySearch<Target>::reorder; }) {
        detail::RaySearch<Target>::reorder(ray, target, sink.hits);
    }
    return std::move(sink.hits);
}

// Mixing `float` and `double` does not compile, and the name of the return type says why.
template <detail::RayTarget Target, detail::WrongScalarFor<Target> Other>
detail::TheRayAndItsTargetMustBothBeFloatOrBothBeDouble closest_hit(
    const Ray<Other>&, const Target&, const detail::OptionsFor<Target>& = {}) = delete;
template <detail::RayTarget Target, detail::WrongScalarFor<Target> Other>
detail::TheRayAndItsTargetMustBothBeFloatOrBothBeDouble any_hit(
    const Ray<Other>&, const Target&, const detail::OptionsFor<Target>& = {}) = delete;
template <detail::RayTarget Target, detail::WrongScalarFor<Target> Other>
detail::TheRayAndItsTargetMustBothBeFloatOrBothBeDouble all_hits(
    const Ray<Other>&, const Target&, const detail::OptionsFor<Target>& = {}) = delete;

}  // namespace raypick
