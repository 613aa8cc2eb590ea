// The search behind a scene's `closest_hit`, `any_hit` and `all_hits`.
#pragma once

#include <raypick/detail/scene/drawn_search.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick::detail {

template <Scalar T>
void SceneQueries<T>::trace(const Ray<T>& ray, const SceneStore<T>& scene, const SceneFilter<T>& filter,
                            HitSink<SceneHit<T>>& sink, const Node<T>* start) {
    const CallbackScope scope = scene.scope_of_query(filter);
    if (!filter.blockers && !needs_draw_order(scene)) {
        SceneSearch<T>(ray, scene, filter, filter.layers, sink).search_all(Pass::ordinary, start);
    } else {
        DrawnSearch<T>(ray, scene, filter, filter.accept).send_to(sink, start);
    }
}

template <Scalar T>
void SceneQueries<T>::sort_as_drawn(const Ray<T>& ray, const SceneStore<T>& scene,
                                    std::vector<SceneHit<T>>& hits) {
    if (needs_draw_order(scene)) {
        HitOrder<T>(convert_ray<double>(ray), scene, 0).sort(hits);
    }
}

}  // namespace raypick::detail
