// Draws an ID image of a scene on the CPU.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <raypick/detail/select/entry_points.hpp>
#include <raypick/scene/scene.hpp>
#include <raypick/select/id_queries.hpp>

namespace raypick {

/// Returns the ID that stands for an object in an ID image. It is never zero.
[[nodiscard]] constexpr std::uint32_t image_id(ObjectId object) {
    return detail::image_id_at(object.index);
}

/// Returns the object that an ID currently stands for, if any. An object that was added after the image was
/// drawn may have taken over the ID of a removed one. To tell, pass the `Scene::stamp` from when the image
/// was drawn: such an ID then stands for nothing.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<ObjectId> object_of(std::uint32_t id, const Scene<T, Policy>& scene) {
    return scene.object_at(id - 1);
}
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<ObjectId> object_of(std::uint32_t id, const Scene<T, Policy>& scene,
                                                SceneStamp drawn_at) {
    const std::optional<ObjectId> object = object_of(id, scene);
    return object && detail_store(scene).added_at(object->index) <= drawn_at ? object : std::nullopt;
}

/// Returns the objects that some IDs stand for, such as those from `select_ids`. IDs that stand for no object
/// are left out.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Selection<ObjectId> objects_of(const Selection<std::uint32_t>& ids,
                                             const Scene<T, Policy>& scene, SceneStamp drawn_at) {
    std::vector<ObjectId> objects;
    for (const std::uint32_t id : ids) {
        if (const auto object = object_of(id, scene, drawn_at)) {
            objects.push_back(*object);
        }
    }
    return Selection<ObjectId>(std::move(objects));
}
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Selection<ObjectId> objects_of(const Selection<std::uint32_t>& ids,
                                             const Scene<T, Policy>& scene) {
    return objects_of(ids, scene, scene.stamp());
}

template <Scalar T>
struct DrawIdsOptions {
    std::optional<PixelRect> rect = {};  ///< The pixels to draw. The default is the whole viewport.
    SceneFilter<T> filter = {};
    Executor executor = {};  ///< With an executor, `filter.accept` is called from several threads at once.
};

/// Draws the scene's objects as `image_id`s, with their primitives and depths. Lines and points are drawn
/// only if their style gives them a size. Fails if the rectangle has a negative side or is too large.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] Result<IdImage> draw_ids(const detail::AnyCamera auto& camera, const Scene<T, Policy>& scene,
                                       const DrawIdsOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::draw_ids(detail_lens(camera), detail_store(scene), options);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/draw_ids_impl.hpp>
#endif
