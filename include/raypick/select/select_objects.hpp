// Box, circle and lasso selection of whole objects.
#pragma once

#include <raypick/select/scene_view.hpp>
#include <raypick/select/selection.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {
namespace detail {

template <Scalar T>
Result<Selection<ObjectId>> objects_in(const Lens& lens, const Region& region,
                                       const RegionTarget<T>& target) {
    const auto test = RegionTest::create(region, lens.map());
    if (!test) {
        return test.error();
    }
    std::vector<ObjectId> ids;
    for (const std::uint32_t index : RegionQuery<T>(lens, *test, target).objects()) {
        ids.push_back(target.scene.objects.id_at(index));
    }
    return Selection<ObjectId>(std::move(ids));
}

}  // namespace detail

/// The objects in a region, judged by their real geometry. Fails if the region is not finite or is too large.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<Selection<ObjectId>> select_objects(const detail::AnyCamera auto& camera,
                                                         const Region& region, const Scene<T, Policy>& scene,
                                                         const SelectOptions<T>& options = {}) {
    return detail::objects_in<T>(detail_lens(camera), region, {detail_data(scene), options});
}

template <Scalar T>
[[nodiscard]] Result<Selection<ObjectId>> select_objects(const detail::AnyCamera auto& camera,
                                                         const Region& region, SceneView<T>& view) {
    return detail::objects_in(detail_lens(camera), region, detail_target(view));
}

}  // namespace raypick
