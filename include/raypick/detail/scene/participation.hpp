// The one place that decides whether an object takes part in a query, which of its fragments are culled
// or discarded, and what the section planes keep.
#pragma once

#include <vector>

#include <raypick/detail/math/culling.hpp>
#include <raypick/detail/scene/ignored_objects.hpp>
#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/scene/style.hpp>
#include <raypick/scene/filter.hpp>

namespace raypick::detail {

/// Whether an object draws anything on one of `layers`. A surface that its transform has collapsed into a
/// line or a point does not, and nor does the record of a removed object.
template <Scalar T>
bool is_drawn_on(LayerMask layers, const SceneStore<T>& scene, std::uint32_t index) {
    return (scene.layers_of(index) & layers) != 0 && scene.is_visible(index) &&
           (scene.placement_of(index).extent != Extent::collapsed || !is_surface(scene.shape_of(index).kind));
}

/// Whether the object at `index` is drawn on one of `layers`, and the filter does not ignore it. `ignored`
/// is the filter's list with an index, or null for a query that must not allocate one.
template <Scalar T>
RAYPICK_INLINE bool takes_part(const SceneFilter<T>& filter, LayerMask layers, const SceneStore<T>& scene,
                               std::uint32_t index, const IgnoredObjects* ignored) {
    return is_drawn_on(layers, scene, index) &&
           (filter.ignore.empty() ||
            !(ignored != nullptr ? ignored->contains(scene.id_of(index))
                                 : IgnoredObjects::is_in(filter.ignore, scene.id_of(index))));
}

/// The layers whose objects hide what is behind them.
template <Scalar T>
LayerMask blockers_of(const SceneFilter<T>& filter) {
    return filter.blockers.value_or(filter.layers);
}

/// Whether an object can be placed without a camera, as a ray or a sphere needs it to be.
template <Scalar T>
bool is_fixed_in_space(const SceneStore<T>& scene, std::uint32_t index) {
    const DrawStyle* style = scene.style_of(index);
    return style == nullptr || !follows_camera(*style);
}

/// Which of one object's fragments are drawn. The default draws them all.
struct FragmentRules {
    /// The object's mask, or null if it has none.
    const decltype(DrawStyle::mask)* mask = nullptr;
    Cull cull = Cull::none;
    /// Whether the object's front is the side that its shape calls the back. `cull` is in the object's terms.
    bool swaps_front = false;
    bool is_capped = false;
    bool has_sized_points = false;

    [[nodiscard]] RAYPICK_INLINE bool keeps(std::uint32_t primitive, const glm::dvec2& barycentric) const {
        return mask == nullptr || (*mask)(primitive, glm::vec2(barycentric));
    }

    /// Returns what the mask is told of a place on an element's own geometry. A point that has a size is at
    /// the middle of its square.
    [[nodiscard]] RAYPICK_INLINE glm::dvec2 on_geometry(const glm::dvec2& barycentric) const {
        return has_sized_points ? glm::dvec2(0.5) : barycentric;
    }

    /// Returns `cull` in the terms of the shape.
    [[nodiscard]] Cull shape_cull() const {
        return !swaps_front || cull == Cull::none ? cull : (cull == Cull::back ? Cull::front : Cull::back);
    }

    /// Converts a hit from the shape's terms to the object's.
    template <class HitType>
    void orient(HitType& hit) const {
        if (swaps_front) {
            hit.front_facing = !hit.front_facing;
            hit.normal = -hit.normal;
        }
    }
};

/// Returns the rules for one object. `style` is null for the default. Lines and points have no faces to cull.
template <Scalar T>
RAYPICK_INLINE FragmentRules fragment_rules(const SceneFilter<T>& filter, const AnyShape& shape,
                                            const DrawStyle* style, const Placement& placement) {
    if (style == nullptr) {
        return {nullptr, is_surface(shape.kind) ? filter.cull : Cull::none};
    }
    return {
        style->mask ? &style->mask : nullptr,
        is_surface(shape.kind) ? style->cull.value_or(filter.cull) : Cull::none,
        is_surface(shape.kind) && style->mirroring == Mirroring::swaps_front &&
            glm::determinant(placement.model.linear) < 0,
        style->capped && shape.has_inside && placement.extent == Extent::solid && !filter.sections.empty(),
        shape.kind == ShapeKind::points && style->point_size > 0};
}

/// This overload is for an object where the scene has it.
template <Scalar T>
FragmentRules fragment_rules(const SceneFilter<T>& filter, const SceneStore<T>& scene, std::uint32_t index) {
    return fragment_rules(filter, scene.shape_of(index), scene.style_of(index), scene.placement_of(index));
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

/// Returns the range of a ray's `t` that a section plane keeps. It ends just past the plane, by as much as
/// rounding can move a hit on a face in that plane.
template <Scalar T>
Interval<T> kept_range(const Ray<T>& world, const Plane<T>& plane) {
    const HalfSpace side = kept_side(plane, section_rounding_steps);
    const Ray<double> ray = convert_ray<double>(world);
    const double height = plane_distance(side, ray.origin);
    const double slope = glm::dot(glm::dvec3(side), ray.direction);
    const double t = slope == 0 ? 0 : saturated<T>(-height / slope);
    const double size = largest_magnitude(ray.at(t)) + std::abs(t) * largest_magnitude(ray.direction);
    const double padded_height = height + section_rounding_steps * epsilon<T> * lesser(size, overflow_guard);
    if (slope == 0) {
        return padded_height < 0 ? Interval<T>{unbounded<T>, -unbounded<T>}
                                 : Interval<T>{-unbounded<T>, unbounded<T>};
    }
    const T end = saturated<T>(-padded_height / slope);
    return slope > 0 ? Interval<T>{end, unbounded<T>} : Interval<T>{-unbounded<T>, end};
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
