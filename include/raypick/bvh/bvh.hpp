// A tree over a mesh, for when one pass over its triangles is too slow.
#pragma once

#include <utility>

#include <raypick/bvh/mesh_search.hpp>
#include <raypick/bvh/mesh_tree.hpp>

namespace raypick {

/// Gives the same answers as the `MeshView` it was built from. It keeps its own copy of the positions, so the
/// caller's buffers may go.
template <Scalar T>
class Bvh {
public:
    /// An empty mesh.
    Bvh() = default;

    /// Fails where `mesh.validate()` does. Degenerate and non-finite triangles are never hit.
    static Result<Bvh> build(const MeshView<T>& mesh) {
        if (const auto valid = mesh.validate(); !valid) {
            return valid.error();
        }
        Bvh bvh;
        bvh.tree_ = detail::build_mesh_tree(mesh);
        return bvh;
    }

    [[nodiscard]] std::size_t triangle_count() const { return tree_.triangle_count; }

    /// Around every finite triangle, with a margin of a few rounding errors.
    [[nodiscard]] Aabb<T> bounds() const { return tree_.nodes.empty() ? Aabb<T>{} : tree_.nodes[0].bounds(); }

    /// All that it holds, on the heap and in itself.
    [[nodiscard]] std::size_t memory_bytes() const {
        return sizeof(Bvh) + detail::bytes_held(tree_.nodes) + detail::bytes_held(tree_.leaves);
    }

private:
    /// For the rest of the library, which finds it by argument-dependent lookup.
    friend const detail::MeshTree<T>& detail_tree(const Bvh& bvh) { return bvh.tree_; }

    detail::MeshTree<T> tree_;
};

template <Scalar T>
struct detail::RaySearch<Bvh<T>> {
    using Real = T;
    using HitType = Hit<T>;
    using Options = HitOptions<T>;

    static void each(const Ray<T>& ray, const Bvh<T>& bvh, const Options& options, HitSink<Hit<T>>& sink) {
        MeshSearch<T>(ray, detail_tree(bvh), options.cull).send_to(sink);
    }

    static bool quick(const Ray<T>& ray, const Bvh<T>& bvh, const Options& options, Wanted wanted,
                      std::optional<Hit<T>>& hit) {
        return MeshSearch<T>(ray, detail_tree(bvh), options.cull).find_one(wanted, hit);
    }
};

}  // namespace raypick
