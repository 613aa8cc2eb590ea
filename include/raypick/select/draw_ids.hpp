// An ID image of a scene, drawn on the CPU.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <raypick/detail/select/entry_points.hpp>
#include <raypick/scene/scene.hpp>
#include <raypick/select/id_queries.hpp>

namespace raypick {

/// What stands for an object in an ID image. It is never zero.
[[nodiscard]] constexpr std::uint32_t image_id(ObjectId object) {
    return detail::image_id_at(object.index);
}

/// The object that an ID now stands for. One that was added since the image was drawn may have taken it over.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<ObjectId> object_of(std::uint32_t id, const Scene<T, Policy>& scene) {
    return scene.object_at(id - 1);
}

/// The objects for the IDs in a region. Those that stand for none are left out.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Selection<ObjectId> objects_of(const Selection<std::uint32_t>& ids,
                                             const Scene<T, Policy>& scene) {
    std::vector<ObjectId> objects;
    for (const std::uint32_t id : ids) {
        if (const auto object = object_of(id, scene)) {
            objects.push_back(*object);
        }
    }
    return Selection<ObjectId>(std::move(objects));
}

template <Scalar T>
struct DrawIdsOptions {
    std::optional<PixelRect> rect = {};  ///< Omitted: all of the viewport.
    SceneFilter<T> filter = {};
    Executor executor = {};  ///< With one, `filter.accept` is called from several threads at once.
};

/// Draws surfaces, as `image_id`s with their primitives and depths. Lines and points are not drawn.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<IdImage> draw_ids(const detail::AnyCamera auto& camera, const Scene<T, Policy>& scene,
                                       const DrawIdsOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::draw_ids(detail_lens(camera), detail_store(scene), options);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/draw_ids_impl.hpp>
#endif
