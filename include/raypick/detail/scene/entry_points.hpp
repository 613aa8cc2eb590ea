// Declares the queries and builds that the public headers of scene/ call. The definitions are in the files
// that end in _impl.hpp.
#pragma once

#include <optional>
#include <vector>

#include <raypick/core/fwd.hpp>
#include <raypick/detail/mesh_tree/entry_points.hpp>
#include <raypick/detail/scene/scene_store.hpp>

namespace raypick::detail {

/// Builds the trees of `Polyline` and `PointCloud`.
template <Scalar T>
struct ElementTrees {
    /// With null `indices`, it takes the vertices in order.
    static Result<MeshTree<T>> of_lines(const VertexView<Vec3<T>>& positions, const IndexView* indices,
                                        const PolylineOptions& options);
    static Result<MeshTree<T>> of_points(const VertexView<Vec3<T>>& positions);
};

template <Scalar T>
struct SceneQueries {
    /// Implements `RaySearch::each` for a scene of either vector policy.
    static void trace(const Ray<T>& ray, const SceneStore<T>& scene, const SceneFilter<T>& filter,
                      HitSink<SceneHit<T>>& sink, const Node<T>* start);

    static std::vector<ObjectElement> triangles_within(const Vec3<T>& center, T radius,
                                                       const SceneStore<T>& scene,
                                                       const SceneFilter<T>& filter);
    static std::optional<SceneHit<T>> closest_point(const Vec3<T>& point, T max_distance,
                                                    const SceneStore<T>& scene, const SceneFilter<T>& filter);
};

template <Scalar T, VectorPolicy Policy>
struct RaySearch<Scene<T, Policy>> {
    using Real = T;
    using HitType = SceneHit<T>;
    using Options = SceneFilter<T>;

    /// Returns the scene's BVH, or null if it is empty or some object is too large to be in it.
    static const Node<T>* nodes(const Scene<T, Policy>& scene) {
        const SceneStore<T>& store = detail_store(scene);
        return store.nodes().empty() || !store.unbounded_objects().empty() ? nullptr : store.nodes().data();
    }

    static void each(const Ray<T>& ray, const Scene<T, Policy>& scene, const Options& filter,
                     HitSink<HitType>& sink, const Node<T>* start = nullptr) {
        SceneQueries<T>::trace(ray, detail_store(scene), filter, sink, start);
    }
};

}  // namespace raypick::detail
