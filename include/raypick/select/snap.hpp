// The vertex, edge, centre, crossing or grid point that a cursor snaps to.
#pragma once

#include <optional>

#include <raypick/detail/select/entry_points.hpp>
#include <raypick/scene/scene.hpp>
#include <raypick/select/pick.hpp>
#include <raypick/select/snap_options.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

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
