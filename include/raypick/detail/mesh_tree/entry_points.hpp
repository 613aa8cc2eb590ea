// Declares what the public headers of mesh/ and bvh/ call. The definitions are in the files that end in
// _impl.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <raypick/core/fwd.hpp>
#include <raypick/core/query.hpp>
#include <raypick/core/result.hpp>
#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/separate_compilation.hpp>
#include <raypick/detail/tree/thick_ray.hpp>
#include <raypick/mesh/index_view.hpp>

namespace raypick::detail {

template <Scalar T>
struct RaySearch<MeshView<T>> {
    using Real = T;
    using HitType = Hit<T>;
    using Options = HitOptions<T>;

    static void each(const Ray<T>& ray, const MeshView<T>& mesh, const Options& options,
                     HitSink<Hit<T>>& sink);
};

template <Scalar T>
struct RaySearch<Bvh<T>> {
    using Real = T;
    using HitType = Hit<T>;
    using Options = HitOptions<T>;

    static const Node<T>* nodes(const Bvh<T>& bvh) {
        return detail_tree(bvh).nodes.empty() ? nullptr : detail_tree(bvh).nodes.data();
    }

    static void each(const Ray<T>& ray, const Bvh<T>& bvh, const Options& options, HitSink<Hit<T>>& sink,
                     const Node<T>* start = nullptr);
    static bool find_one(const Ray<T>& ray, const Bvh<T>& bvh, const Options& options, HitQuery query,
                         std::optional<Hit<T>>& hit, const Node<T>* start = nullptr);
    static bool trace_packet(std::span<const Ray<T>, packet_size> rays, const ThickRay<T>& thick_ray,
                             const Bvh<T>& bvh, const Options& options, std::optional<Hit<T>>* hits,
                             const Node<T>& start);
};

/// A target that batches can be traced through. Its `RaySearch` also has `nodes(target)`, which is null
/// unless every hit is in that tree, and takes the node to start from as a last argument of `each` and
/// `find_one`. It may have `trace_packet`, which does for a packet of rays what `find_one` does for one.
template <class Target>
concept BatchTarget = RayTarget<Target> && requires(const Target& target) {
    RaySearch<Target>::nodes(target);
};

/// The batch forms of `closest_hit` and `any_hit`.
template <BatchTarget Target>
struct BatchQuery {
    static Result<void> trace(std::span<const RayFor<Target>> rays, const Target& target,
                              std::span<std::optional<HitFor<Target>>> hits,
                              const BatchOptions<OptionsFor<Target>>& options, HitQuery query);
};

/// The members of `Bvh` that make or change its tree, with the same contracts.
template <Scalar T>
struct MeshTreeEdits {
    static Result<MeshTree<T>> build(const MeshView<T>& mesh, AllocatorView allocator);
    static Result<MeshTree<T>> build(const MeshView<T>& mesh, const BuildOptions& options);
    static Result<Refit> refit(MeshTree<T>& tree, const MeshView<T>& mesh);
    static Result<Refit> refit(MeshTree<T>& tree, const MeshView<T>& mesh,
                               std::span<const std::uint32_t> triangles);
    static Result<Refit> update(MeshTree<T>& tree, const MeshView<T>& mesh,
                                std::span<const std::uint32_t> triangles);
};

/// Implements the public call of the same name.
template <Scalar T>
struct FaceSearch {
    static Result<std::vector<std::uint32_t>> find_faces(const MeshView<T>& mesh,
                                                         const FindFacesOptions& options);
};

/// Implements `triangles_within` and `closest_point` on one mesh.
template <Scalar T>
struct MeshProximity {
    static std::vector<std::uint32_t> triangles_within(const Vec3<T>& center, T radius,
                                                       const MeshTree<T>& tree);
    static std::optional<Hit<T>> closest_point(const glm::dvec3& point, T max_distance,
                                               const MeshTree<T>& tree);
};

}  // namespace raypick::detail
