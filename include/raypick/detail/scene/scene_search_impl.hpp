// The search behind a scene's `closest_hit`, `any_hit` and `all_hits`.
#pragma once

#include <raypick/detail/scene/scene_search.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick::detail {

template <Scalar T>
void SceneQueries<T>::trace(const Ray<T>& ray, const SceneStore<T>& scene, const SceneFilter<T>& filter,
                            HitSink<SceneHit<T>>& sink, const Node<T>* start) {
    if (filter.blockers) {
        sink.t_max = t_max_before_blockers(ray, scene, filter, filter.accept);
    }
    SceneSearch<T>(ray, scene, filter, filter.layers, sink).search_all(start);
}

}  // namespace raypick::detail
