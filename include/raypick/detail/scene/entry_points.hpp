// Declares the queries and builds that the public headers of scene/ call. The definitions are in the files
// that end in _impl.hpp.
#pragma once

#include <optional>
#include <vector>

#include <raypick/core/fwd.hpp>
#include <raypick/detail/mesh_tree/entry_points.hpp>
#include <raypick/detail/scene/scene_store.hpp>
#include <raypick/detail/scene/skin.hpp>

namespace raypick::detail {

// These implement the members of the same names in `Polyline`, `PointCloud`, `SkinnedMesh` and `Scene`. With
// null `indices`, the vertices are taken in order.
template <Scalar T>
struct PolylineEdits {
    static Result<MeshTree<T>> build(const VertexView<Vec3<T>>& positions, const IndexView* indices,
                                     const PolylineOptions& options);
    static Result<Refit> refit(MeshTree<T>& tree, const VertexView<Vec3<T>>& positions,
                               const IndexView* indices, const PolylineOptions& options);
};

template <Scalar T>
struct CloudEdits {
    static Result<CloudTree<T>> build(const VertexView<Vec3<T>>& positions, const IndexView* indices,
                                      AllocatorView allocator);
    static Result<std::uint32_t> add(CloudTree<T>& tree, const VertexView<Vec3<T>>& positions);
    static Result<void> erase(CloudTree<T>& tree, std::span<const std::uint32_t> points);
};

template <Scalar T>
struct SkinEdits {
    static Result<Skin<T>> build(const MeshView<T>& mesh, const SkinOptions<T>& options);
};

template <Scalar T, VectorPolicy Policy>
struct PoseEdits {
    static Result<void> set_pose(SceneStore<T>& scene, ObjectId id, const PoseView<T>& pose);
};

template <Scalar T>
struct SceneQueries {
    /// Implements `RaySearch::each` for a scene of either vector policy.
    static void trace(const Ray<T>& ray, const SceneStore<T>& scene, const SceneFilter<T>& filter,
                      HitSink<SceneHit<T>>& sink, const Node<T>* start);
    /// Implements `RaySearch::reorder`.
    static void sort_as_drawn(const Ray<T>& ray, const SceneStore<T>& scene, std::vector<SceneHit<T>>& hits);

    static std::vector<ObjectElement> triangles_within(const Vec3<T>& center, T radius,
                                                       const SceneStore<T>& scene,
                                                       const SceneFilter<T>& filter);
    static std::optional<SceneHit<T>> closest_point(const glm::dvec3& point, T max_distance,
                                                    const SceneStore<T>& scene, const SceneFilter<T>& filter);
};

template <Scalar T, VectorPolicy Policy>
struct RaySearch<Scene<T, Policy>> {
    using Real = T;
    using HitType = SceneHit<T>;
    using Options = SceneFilter<T>;

    /// Returns the BVH of the ordinary objects, or null if it is empty or a ray can hit something that is not
    /// in it.
    static auto nodes(const Scene<T, Policy>& scene) {
        const SceneStore<T>& store = detail_store(scene);
        const ObjectTree<T>& tree = store.tree(Pass::ordinary);
        return tree.nodes.empty() || !tree.unbounded.empty() || !store.tree(Pass::overlay).empty()
                   ? typename ObjectTree<T>::Nodes()
                   : tree.nodes.view();
    }

    static void each(const Ray<T>& ray, const Scene<T, Policy>& scene, const Options& filter,
                     HitSink<HitType>& sink, const Node<T>* start = nullptr) {
        SceneQueries<T>::trace(ray, detail_store(scene), filter, sink, start);
    }

    static void reorder(const Ray<T>& ray, const Scene<T, Policy>& scene, std::vector<HitType>& hits) {
        SceneQueries<T>::sort_as_drawn(ray, detail_store(scene), hits);
    }
};

}  // namespace raypick::detail
