// The vertex, edge, face or grid point that a cursor snaps to.
#pragma once

#include <optional>
#include <vector>

#include <raypick/detail/select/nearby.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

/// Edges are those of triangles and polylines. Vertices include the points of clouds.
enum class SnapTo { vertex, midpoint, edge, grid, face };

/// The points `origin + i * u + j * v`, for whole numbers i and j.
template <Scalar T>
struct SnapGrid {
    Vec3<T> origin{0};
    Vec3<T> u{1, 0, 0};
    Vec3<T> v{0, 0, 1};
};

template <Scalar T>
struct SnapOptions {
    double radius = 10;  ///< In the cursor's units.
    /// The first of these that has anything in view within the radius wins. Leave out those that you do not
    /// want.
    std::vector<SnapTo> priority = {SnapTo::vertex, SnapTo::midpoint, SnapTo::edge, SnapTo::grid,
                                    SnapTo::face};
    std::optional<SnapGrid<T>> grid = {};
    /// Put what is being dragged in `filter.ignore`.
    SceneFilter<T> filter = {};
    double depth_tolerance = 0;  ///< As for `pick`.
};

template <Scalar T>
struct Snap {
    SnapTo kind = SnapTo::face;
    Vec3<T> position{0};
    double distance = 0;                  ///< From the cursor, in the cursor's units.
    std::optional<SceneHit<T>> hit = {};  ///< What it is on. Empty for the grid.
};

namespace detail {

/// Tries the nine grid points round the one that the cursor's ray lands closest to.
template <Scalar T>
std::optional<Snap<T>> snap_to_grid(const Sight<T>& sight, const glm::dvec2& cursor, NearbySearch<T>& search,
                                    const SnapGrid<T>& grid) {
    const glm::dmat3 axes{glm::dvec3(grid.u), glm::dvec3(grid.v),
                          glm::cross(glm::dvec3(grid.u), glm::dvec3(grid.v))};
    const auto landing = intersect(*sight.ray_at(cursor), Plane<double>{glm::dvec3(grid.origin), axes[2]});
    if (!landing || is_singular(axes)) {
        return std::nullopt;
    }
    const glm::dvec2 closest(glm::round(glm::inverse(axes) * (landing->position - glm::dvec3(grid.origin))));
    std::optional<Snap<T>> best;
    for (int nth = 0; nth < 9; ++nth) {
        const glm::dvec3 point = glm::dvec3(grid.origin) +
                                 axes * glm::dvec3(closest + glm::dvec2(glm::ivec2(nth % 3, nth / 3) - 1), 0);
        const double distance = search.aim().distance_to(glm::dvec2(sight.to_screen(point)));
        if ((!best || distance <= best->distance) && search.is_in_view(point)) {
            best = Snap<T>{SnapTo::grid, Vec3<T>(point), distance};
        }
    }
    return best;
}

template <Scalar T>
std::optional<Pick<T>> snap_to_scene(const Sight<T>& sight, const glm::dvec2& cursor, NearbySearch<T>& search,
                                     SnapTo kind) {
    if (kind == SnapTo::face) {
        if (const auto hit = sight.first_pickable(cursor)) {
            return Pick<T>{*hit};
        }
    }
    const auto has_feature = [&](std::uint32_t index) {
        const ShapeKind shape = sight.scene.objects[index].shape->kind;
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

}  // namespace detail

/// Never snaps to anything that is hidden. Empty if nothing is within the radius.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Snap<T>> snap(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                          const Scene<T, Policy>& scene, const SnapOptions<T>& options = {}) {
    const detail::Sight<T> sight(detail_lens(camera), detail_data(scene), options.filter,
                                 detail::blockers_of(options.filter), options.depth_tolerance);
    const glm::dvec2 at = sight.lens.map().to_upright(cursor);
    if (!sight.is_drawn(at)) {
        return std::nullopt;
    }
    detail::NearbySearch<T> search(sight, at, detail::usable_radius(options.radius));
    for (const SnapTo kind : options.priority) {
        if (kind == SnapTo::grid) {
            if (auto on_grid =
                    options.grid ? detail::snap_to_grid(sight, at, search, *options.grid) : std::nullopt) {
                return on_grid;
            }
        } else if (const auto found = detail::snap_to_scene(sight, at, search, kind)) {
            return Snap<T>{kind, found->position, found->distance, SceneHit<T>(*found)};
        }
    }
    return std::nullopt;
}

}  // namespace raypick
