// Joins a Bvh's public calls to the builder, the refitter and the searches.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <raypick/bvh/bvh.hpp>
#include <raypick/detail/mesh_tree/mesh_build.hpp>
#include <raypick/detail/mesh_tree/mesh_search.hpp>
#include <raypick/detail/mesh_tree/packet_search.hpp>
#include <raypick/detail/mesh_tree/refit.hpp>
#include <raypick/detail/tree/mean_splitter.hpp>

namespace raypick::detail {

template <Scalar T>
Result<MeshTree<T>> MeshTreeEdits<T>::build(const MeshView<T>& mesh) {
    return MeshBuilder<T>(mesh, {}).build();
}

template <Scalar T>
Result<MeshTree<T>> MeshTreeEdits<T>::build(const MeshView<T>& mesh, const BuildOptions& options) {
    return options.quality == BuildQuality::fast
               ? MeshBuilder<T, MeanSplitter>(mesh, options.executor).build()
               : MeshBuilder<T>(mesh, options.executor).build();
}

template <Scalar T>
Error wrong_triangle_count(const MeshTree<T>& tree, const MeshView<T>& mesh) {
    return make_error(ErrorCode::invalid_argument,
                      {"the mesh has ", mesh.triangle_count(), " triangles but the tree has ", tree.size(),
                       ": build a new one"});
}

/// Finishes a refit that kept the tree's topology.
template <Scalar T>
Refit finish_refit(MeshTree<T>& tree, const MeshView<T>& mesh) {
    tree.front_face = mesh.options().front_face;
    return {tree.cost() / tree.cost_when_built};
}

/// Finishes a refit that could not keep the topology. The build validates the mesh, and leaves `tree` as it
/// is if that fails.
template <Scalar T>
Result<Refit> rebuild(MeshTree<T>& tree, const MeshView<T>& mesh) {
    auto built = MeshTreeEdits<T>::build(mesh);
    if (!built) {
        return built.error();
    }
    tree = *std::move(built);
    return Refit{};
}

template <Scalar T>
Result<Refit> MeshTreeEdits<T>::refit(MeshTree<T>& tree, const MeshView<T>& mesh) {
    if (const auto valid =
            mesh.triangle_count() == tree.size() ? mesh.validate() : wrong_triangle_count(tree, mesh);
        !valid) {
        return valid.error();
    }
    return Refitter<T>(tree, mesh).refit_all() ? finish_refit(tree, mesh) : rebuild(tree, mesh);
}

template <Scalar T>
Result<Refit> MeshTreeEdits<T>::refit(MeshTree<T>& tree, const MeshView<T>& mesh,
                                      std::span<const std::uint32_t> triangles) {
    if (mesh.triangle_count() != tree.size()) {
        return wrong_triangle_count(tree, mesh);
    }
    for (const std::uint32_t primitive : triangles) {
        if (primitive >= tree.size()) {
            return make_error(ErrorCode::out_of_range,
                              {"triangle ", primitive, " is out of range for a mesh of ", tree.size()});
        }
    }
    Refitter<T> refitter(tree, mesh);
    const std::vector<std::uint32_t> leaves = refitter.leaves_of(triangles);
    if (!refitter.indices_in_range(triangles, leaves)) {
        return mesh.validate().error();
    }
    if (!refitter.try_refill(triangles, leaves)) {
        return rebuild(tree, mesh);
    }
    refitter.commit_refill(leaves);
    return finish_refit(tree, mesh);
}

template <Scalar T>
void RaySearch<Bvh<T>>::each(const Ray<T>& ray, const Bvh<T>& bvh, const Options& options,
                             HitSink<Hit<T>>& sink, const Node<T>* start) {
    MeshSearch<T>(ray, detail_tree(bvh), options.cull, start).send_to(sink);
}

template <Scalar T>
bool RaySearch<Bvh<T>>::find_one(const Ray<T>& ray, const Bvh<T>& bvh, const Options& options, HitQuery query,
                                 std::optional<Hit<T>>& hit, const Node<T>* start) {
    return MeshSearch<T>(ray, detail_tree(bvh), options.cull, start).find_one(query, hit);
}

template <Scalar T>
bool RaySearch<Bvh<T>>::trace_packet(std::span<const Ray<T>, packet_size> rays, const ThickRay<T>& thick_ray,
                                     const Bvh<T>& bvh, const Options& options, std::optional<Hit<T>>* hits,
                                     const Node<T>& start) {
    return PacketSearch<T>(thick_ray, detail_tree(bvh), start, options.cull).find(rays, hits);
}

}  // namespace raypick::detail
