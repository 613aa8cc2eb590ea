// The vertex, edge, face or grid point that a cursor snaps to.
#pragma once

#include <optional>
#include <vector>

#include <raypick/detail/select/entry_points.hpp>
#include <raypick/scene/scene.hpp>
#include <raypick/select/pick.hpp>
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

/// Never snaps to anything that is hidden. Empty if nothing is within the radius.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Snap<T>> snap(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                          const Scene<T, Policy>& scene, const SnapOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::snap(detail_lens(camera), cursor, detail_store(scene), options);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/snap_impl.hpp>
#endif
