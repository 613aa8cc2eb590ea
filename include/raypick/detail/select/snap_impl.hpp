// The definition of `snap`.
#pragma once

#include <optional>

#include <raypick/detail/select/center_snap.hpp>
#include <raypick/detail/select/crossing_snap.hpp>
#include <raypick/detail/select/grid_snap.hpp>
#include <raypick/select/snap.hpp>

namespace raypick::detail {

/// Returns whether shapes of a kind can have a feature that a snap looks for.
constexpr bool can_have(ShapeKind kind, Feature feature) {
    if (feature == Feature::anywhere || feature == Feature::centers || feature == Feature::cut_corners) {
        return feature == Feature::anywhere ? is_surface(kind) : kind == ShapeKind::mesh;
    }
    return kind != ShapeKind::implicit && (feature == Feature::corners || kind != ShapeKind::points);
}

/// Returns the nearest visible target of one kind.
template <Scalar T>
std::optional<Snap<T>> snap_to(SnapTo kind, const RenderContext<T>& context, RadiusSearch<T>& search,
                               const SnapOptions<T>& options) {
    const auto on_element = [&](const Sought& sought) {
        const auto found = search.nearest(sought, [&](std::uint32_t index) {
            return can_have(context.scene.shape_of(index).kind, sought.feature);
        });
        return found ? std::optional(Snap<T>{kind, found->position, found->distance, SceneHit<T>(*found)})
                     : std::nullopt;
    };
    const auto distance_to_beat = [&search](const std::optional<Snap<T>>& found) {
        return found ? found->distance : search.aperture().radius;
    };
    switch (kind) {
        case SnapTo::vertex:
            return on_element(Feature::corners);
        case SnapTo::midpoint:
            return on_element(Feature::midpoints);
        case SnapTo::edge:
            return on_element(Feature::edges);
        case SnapTo::grid:
            return options.grid ? GridSnap<T>(context, search, *options.grid).find() : std::nullopt;
        case SnapTo::face: {
            const auto hit = first_pickable(context, search.aperture().cursor);
            return hit && is_surface(context.scene.shape_of(hit->object.index).kind)
                       ? Snap<T>{kind, hit->position, 0, hit}
                       : on_element(Feature::anywhere);
        }
        case SnapTo::intersection: {
            const auto on_cut =
                context.filter.sections.empty() ? std::nullopt : on_element(Feature::cut_corners);
            const auto of_two = CrossingSnap<T>(context, search, distance_to_beat(on_cut)).find();
            return of_two ? of_two : on_cut;
        }
        case SnapTo::perpendicular:
            return options.perpendicular_from && is_finite(*options.perpendicular_from)
                       ? on_element({Feature::feet, glm::dvec3(*options.perpendicular_from)})
                       : std::nullopt;
        case SnapTo::face_center: {
            const auto on_face = on_element(Feature::centers);
            const auto loose = CenterSnap<T>(context, search, kind, distance_to_beat(on_face)).find();
            return loose ? loose : on_face;
        }
        case SnapTo::circle_center:
            return CenterSnap<T>(context, search, kind, search.aperture().radius).find();
    }
    return std::nullopt;
}

template <Scalar T>
std::optional<Snap<T>> ScreenQueries<T>::snap(const Lens& lens, WindowPoint cursor,
                                              const SceneStore<T>& scene, const SnapOptions<T>& options) {
    const RenderContext<T> context(lens, scene, options.filter, blockers_of(options.filter),
                                   options.depth_tolerance);
    const glm::dvec2 at = context.lens.map().to_upright(cursor);
    if (!context.is_drawn(at)) {
        return std::nullopt;
    }
    RadiusSearch<T> search(context, at, usable_radius(options.radius));
    for (const SnapTo kind : options.priority) {
        if (auto found = snap_to(kind, context, search, options)) {
            return found;
        }
    }
    return std::nullopt;
}

}  // namespace raypick::detail
