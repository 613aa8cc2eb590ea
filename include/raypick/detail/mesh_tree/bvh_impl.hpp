// Joins a Bvh's public calls to the builder, the refitter and the searches.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <raypick/bvh/bvh.hpp>
#include <raypick/detail/failure.hpp>
#include <raypick/detail/mesh_tree/mesh_build.hpp>
#include <raypick/detail/mesh_tree/mesh_search.hpp>
#include <raypick/detail/mesh_tree/mesh_update.hpp>
#include <raypick/detail/mesh_tree/packet_search.hpp>
#include <raypick/detail/mesh_tree/refit.hpp>
#include <raypick/detail/tree/mean_splitter.hpp>

namespace raypick::detail {

template <Scalar T>
Result<MeshTree<T>> MeshTreeEdits<T>::build(const MeshView<T>& mesh, AllocatorView allocator) {
    return MeshBuilder<T>(mesh, {}, allocator).build();
}

template <Scalar T>
Result<MeshTree<T>> MeshTreeEdits<T>::build(const MeshView<T>& mesh, const BuildOptions& options) {
    return options.quality == BuildQuality::fast
               ? MeshBuilder<T, MeanSplitter>(mesh, options.executor, options.allocator).build()
               : MeshBuilder<T>(mesh, options.executor, options.allocator).build();
}

template <Scalar T>
Error wrong_triangle_count(const MeshTree<T>& tree, const MeshView<T>& mesh) {
    return make_error(ErrorCode::invalid_argument,
                      {"the mesh has ", mesh.triangle_count(), " triangles but the tree has ", tree.size(),
                       ": update it, or build a new one"});
}

inline Error no_such_triangle(std::uint32_t primitive, std::size_t count) {
    return make_error(ErrorCode::out_of_range,
                      {"triangle ", primitive, " is out of range for a mesh of ", count});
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
    auto built = MeshTreeEdits<T>::build(mesh, tree.allocator());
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
    std::vector<Aabb<T>> boxes(tree.leaves.size());
    // The leaves are overwritten in place, since a copy to go back to would double the time and the memory.
    // So if a rebuild then turns out to be needed, and runs out of memory, the old tree is already gone.
    OnFailure failure([&tree] { tree.clear(); });
    const bool keeps_topology = Refitter<T>(tree, mesh).refit_all(boxes);
    if (keeps_topology) {
        measure_cost(tree);
    }
    Result<Refit> refit = keeps_topology ? finish_refit(tree, mesh) : rebuild(tree, mesh);
    failure.dismiss();
    return refit;
}

template <Scalar T>
Result<Refit> MeshTreeEdits<T>::refit(MeshTree<T>& tree, const MeshView<T>& mesh,
                                      std::span<const std::uint32_t> triangles) {
    if (mesh.triangle_count() != tree.size()) {
        return wrong_triangle_count(tree, mesh);
    }
    for (const std::uint32_t primitive : triangles) {
        if (primitive >= tree.size()) {
            return no_such_triangle(primitive, mesh.triangle_count());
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
    measure_cost_if_stale(tree, leaves.size());
    return finish_refit(tree, mesh);
}

template <Scalar T>
Result<Refit> MeshTreeEdits<T>::update(MeshTree<T>& tree, const MeshView<T>& mesh,
                                       std::span<const std::uint32_t> triangles) {
    const std::size_t in_both = lesser(tree.size(), mesh.triangle_count());
    const std::size_t in_either = greater(tree.size(), mesh.triangle_count());
    Deferred<std::vector<std::uint32_t>, T> changed;
    for (const std::uint32_t primitive : triangles) {
        if (primitive >= in_either) {
            return no_such_triangle(primitive, mesh.triangle_count());
        }
        if (primitive < in_both) {
            changed.push_back(primitive);
        }
    }
    make_distinct(changed);
    if (in_either > max_triangles || is_better_rebuilt(tree, changed.size() + in_either - in_both)) {
        return rebuild(tree, mesh);
    }
    for (std::size_t primitive = in_both; primitive < in_either; ++primitive) {
        changed.push_back(static_cast<std::uint32_t>(primitive));
    }
    const double slowdown = tree.cost() / tree.cost_when_built;
    if (!update_mesh_tree<T>(tree, mesh, changed)) {
        return rebuild(tree, mesh);
    }
    measure_cost_if_stale(tree, changed.size() / leaf_capacity);
    // What an update changes is as good as new, so only refits count towards the slowdown.
    tree.cost_when_built = tree.cost() / slowdown;
    return finish_refit(tree, mesh);
}

template <Scalar T>
void RaySearch<Bvh<T>>::each(const Ray<T>& ray, const Bvh<T>& bvh, const Options& options,
                             HitSink<Hit<T>>& sink, const Node<T>* start) {
    MeshSearch<T>(ray, arrays_of(detail_tree(bvh)), options.cull, start).send_to(sink);
}

template <Scalar T>
bool RaySearch<Bvh<T>>::find_one(const Ray<T>& ray, const Bvh<T>& bvh, const Options& options, HitQuery query,
                                 std::optional<Hit<T>>& hit, const Node<T>* start) {
    return MeshSearch<T>(ray, arrays_of(detail_tree(bvh)), options.cull, start).find_one(query, hit);
}

template <Scalar T>
bool RaySearch<Bvh<T>>::trace_packet(std::span<const Ray<T>, packet_size> rays, const ThickRay<T>& thick_ray,
                                     const Bvh<T>& bvh, const Options& options, std::optional<Hit<T>>* hits,
                                     const Node<T>& start) {
    return PacketSearch<T>(rays, thick_ray, detail_tree(bvh), start, options.cull).find(hits);
}

}  // namespace raypick::detail
