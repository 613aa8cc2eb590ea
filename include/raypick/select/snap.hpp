// The vertex, edge, face or grid point that a cursor snaps to.
#pragma once

#include <optional>
#include <vector>

#include <raypick/detail/select/entry_points.hpp>
#include <raypick/scene/scene.hpp>
#include <raypick/select/pick.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

/// The kinds of snap target. Edges are those of triangles and polylines, and vertices include the points of
/// clouds.
enum class SnapTo { vertex, midpoint, edge, grid, face };

/// A grid of the world points `origin + i * u + j * v`, for whole numbers i and j.
template <Scalar T>
struct SnapGrid {
    Vec3<T> origin{0};
    Vec3<T> u{1, 0, 0};
    Vec3<T> v{0, 0, 1};
};

template <Scalar T>
struct SnapOptions {
    double radius = 10;  ///< How far from the cursor to look, in cursor units.
    /// The first of these kinds that has a visible target within the radius wins. Leave out those that you do
    /// not want.
    std::vector<SnapTo> priority = {SnapTo::vertex, SnapTo::midpoint, SnapTo::edge, SnapTo::grid,
                                    SnapTo::face};
    std::optional<SnapGrid<T>> grid = {};
    /// Put what is being dragged in `filter.ignore`.
    SceneFilter<T> filter = {};
    double depth_tolerance = 0;  ///< This is the same as `PickOptions::depth_tolerance`.
};

template <Scalar T>
struct Snap {
    SnapTo kind = SnapTo::face;
    Vec3<T> position{0};
    double distance = 0;  ///< The distance from the cursor, in cursor units.
    /// The hit on the object that was snapped to. It is empty for the grid.
    std::optional<SceneHit<T>> hit = {};
};

/// Returns the point that the cursor snaps to, or nothing if no target is within the radius. It never snaps
/// to anything that is hidden.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Snap<T>> snap(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                          const Scene<T, Policy>& scene, const SnapOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::snap(detail_lens(camera), cursor, detail_store(scene), options);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/snap_impl.hpp>
#endif
