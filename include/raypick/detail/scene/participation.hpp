// The one place that decides whether an object takes part in a query, which of its faces are culled, and what
// the section planes keep.
#pragma once

#include <algorithm>
#include <vector>

#include <raypick/detail/math/culling.hpp>
#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/scene/filter.hpp>

namespace raypick::detail {

/// Whether an object draws anything on one of `layers`. A surface that its transform has collapsed into a
/// line or a point does not, and nor does the record of a removed object.
template <Scalar T>
bool is_drawn_on(LayerMask layers, const SceneStore<T>& scene, std::uint32_t index) {
    return (scene.layers_of(index) & layers) != 0 && scene.is_visible(index) &&
           (scene.placement_of(index).extent != Extent::collapsed || !is_surface(scene.shape_of(index).kind));
}

/// Whether the object at `index` is drawn on one of `layers`, and the filter does not ignore it.
template <Scalar T>
bool takes_part(const SceneFilter<T>& filter, LayerMask layers, const SceneStore<T>& scene,
                std::uint32_t index) {
    return is_drawn_on(layers, scene, index) &&
           std::find(filter.ignore.begin(), filter.ignore.end(), scene.id_of(index)) == filter.ignore.end();
}

/// The layers whose surfaces hide what is behind them.
template <Scalar T>
LayerMask blockers_of(const SceneFilter<T>& filter) {
    return filter.blockers.value_or(filter.layers);
}

/// Which faces of an object are culled. Lines and points have none.
template <Scalar T>
Cull cull_of(const SceneFilter<T>& filter, const SceneStore<T>& scene, std::uint32_t index) {
    return is_surface(scene.shape_of(index).kind) ? filter.cull : Cull::none;
}

template <Scalar T>
bool accepts(const SceneFilter<T>& filter, const SceneHit<T>& hit) {
    return !filter.accept || filter.accept(hit);
}

/// A point lies in a section plane, and so is kept, if it is within this many rounding steps of the plane. A
/// step is the spacing of floating-point numbers at the size of the coordinates that are compared.
inline constexpr double section_rounding_steps = 4;

/// Returns the world-space half-space that a section plane keeps, with a unit normal. The plane is moved
/// outwards by `steps` rounding errors of its own coordinates. A plane that is not finite keeps nothing.
template <Scalar T>
HalfSpace kept_side(const Plane<T>& plane, double steps) {
    const glm::dvec3 point(plane.point);
    const glm::dvec3 normal = unit(glm::dvec3(plane.normal));
    const double rounding = steps * epsilon<T> * glm::dot(glm::abs(normal), glm::abs(point));
    const HalfSpace side(normal, rounding - glm::dot(normal, point));
    return is_finite(plane.normal) && is_finite(side) ? side : HalfSpace(0, 0, 0, -1);
}

template <Scalar T>
std::vector<HalfSpace> kept_sides(const SceneFilter<T>& filter, double steps) {
    std::vector<HalfSpace> sides;
    for (const Plane<T>& plane : filter.sections) {
        sides.push_back(kept_side(plane, steps));
    }
    return sides;
}

}  // namespace raypick::detail
