// The definition of `snap`.
#pragma once

#include <optional>

#include <raypick/detail/select/radius_search.hpp>
#include <raypick/select/snap.hpp>

namespace raypick::detail {

/// Tries the three by three grid points around the one that is closest to where the cursor's ray lands.
template <Scalar T>
std::optional<Snap<T>> snap_to_grid(const RenderContext<T>& context, const glm::dvec2& cursor,
                                    RadiusSearch<T>& search, const SnapGrid<T>& grid) {
    const glm::dmat3 axes{glm::dvec3(grid.u), glm::dvec3(grid.v),
                          glm::cross(glm::dvec3(grid.u), glm::dvec3(grid.v))};
    const auto landing = intersect(*context.ray_at(cursor), Plane<double>{glm::dvec3(grid.origin), axes[2]});
    if (!landing || is_singular(axes)) {
        return std::nullopt;
    }
    const glm::dvec2 closest(glm::round(glm::inverse(axes) * (landing->position - glm::dvec3(grid.origin))));
    std::optional<Snap<T>> best;
    for (int nth = 0; nth < 9; ++nth) {
        const glm::dvec3 point = glm::dvec3(grid.origin) +
                                 axes * glm::dvec3(closest + glm::dvec2(glm::ivec2(nth % 3, nth / 3) - 1), 0);
        const double distance = search.aperture().distance_to(glm::dvec2(context.to_screen(point)));
        if ((!best || distance <= best->distance) && search.is_in_view(point)) {
            best = Snap<T>{SnapTo::grid, Vec3<T>(point), distance};
        }
    }
    return best;
}

template <Scalar T>
std::optional<ScreenHit<T>> snap_to_scene(const RenderContext<T>& context, const glm::dvec2& cursor,
                                          RadiusSearch<T>& search, SnapTo kind) {
    if (kind == SnapTo::face) {
        if (const auto hit = context.first_pickable(cursor)) {
            return ScreenHit<T>{*hit};
        }
    }
    const auto has_feature = [&](std::uint32_t index) {
        const ShapeKind shape = context.scene.shape_of(index).kind;
        if (kind == SnapTo::face) {
            return is_surface(shape);
        }
        return shape != ShapeKind::implicit && (kind == SnapTo::vertex || shape != ShapeKind::points);
    };
    const Feature feature =
        kind == SnapTo::vertex
            ? Feature::corners
            : (kind == SnapTo::midpoint ? Feature::midpoints
                                        : (kind == SnapTo::edge ? Feature::edges : Feature::anywhere));
    return search.nearest(feature, has_feature);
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
        if (kind == SnapTo::grid) {
            if (auto on_grid =
                    options.grid ? snap_to_grid(context, at, search, *options.grid) : std::nullopt) {
                return on_grid;
            }
        } else if (const auto found = snap_to_scene(context, at, search, kind)) {
            return Snap<T>{kind, found->position, found->distance, SceneHit<T>(*found)};
        }
    }
    return std::nullopt;
}

}  // namespace raypick::detail
