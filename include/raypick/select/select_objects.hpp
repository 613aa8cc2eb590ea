// Box, circle and lasso selection of whole objects and groups.
#pragma once

#include <raypick/select/region.hpp>
#include <raypick/select/scene_view.hpp>
#include <raypick/select/selection.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

/// Returns the objects in a region, judged by their real geometry and not their bounds. Fails if the region
/// is not finite or is too large.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<Selection<ObjectId>> select_objects(const detail::AnyCamera auto& camera,
                                                         const Region& region, const Scene<T, Policy>& scene,
                                                         const SelectOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::select_objects(detail_lens(camera), detail_shape(region),
                                                    {detail_store(scene), options});
}

template <Scalar T>
[[nodiscard]] Result<Selection<ObjectId>> select_objects(const detail::AnyCamera auto& camera,
                                                         const Region& region, SceneView<T>& view) {
    return detail::ScreenQueries<T>::select_objects(detail_lens(camera), detail_shape(region),
                                                    detail_target(view));
}

/// Returns the groups in a region. A group touches it if any of its objects does, and is enclosed if all
/// those that the filter can pick are, hidden or not. Its centre is that of the box round them.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<Selection<GroupId>> select_groups(const detail::AnyCamera auto& camera,
                                                       const Region& region, const Scene<T, Policy>& scene,
                                                       const SelectOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::select_groups(detail_lens(camera), detail_shape(region),
                                                   {detail_store(scene), options});
}

template <Scalar T>
[[nodiscard]] Result<Selection<GroupId>> select_groups(const detail::AnyCamera auto& camera,
                                                       const Region& region, SceneView<T>& view) {
    return detail::ScreenQueries<T>::select_groups(detail_lens(camera), detail_shape(region),
                                                   detail_target(view));
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/select_objects_impl.hpp>
#endif
