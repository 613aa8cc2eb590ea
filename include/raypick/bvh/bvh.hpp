// A bounding volume hierarchy over a mesh, for when one pass over its triangles is too slow.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include <raypick/bvh/batch.hpp>
#include <raypick/core/allocator.hpp>
#include <raypick/core/executor.hpp>
#include <raypick/core/query.hpp>
#include <raypick/detail/mesh_tree/entry_points.hpp>
#include <raypick/mesh/mesh_view.hpp>

namespace raypick {

/// The trade between the time of a build and that of a query. Both give the same answers.
enum class BuildQuality {
    standard,
    fast,  ///< Builds sooner and traces a little slower, for a mesh that is built again and again.
};

struct BuildOptions {
    BuildQuality quality = BuildQuality::standard;
    Executor executor = {};  ///< Shares the build among threads. The tree is the same with or without one.
    AllocatorView allocator = {};  ///< The tree takes its memory from this, then and whenever it is changed.
};

/// The quality of a tree after a refit. The tree's answers are right however poor that is.
struct Refit {
    /// The work that a ray is expected to take, as a multiple of what it took when the tree was built.
    double slowdown = 1;

    /// Returns whether rays have become 1.5 times as slow, which is about where a new build pays for itself.
    [[nodiscard]] bool worth_rebuilding() const {
        // The threshold is tuned. A lower one keeps rays faster, and spends more time on builds.
        constexpr double max_slowdown = 1.5;
        return slowdown > max_slowdown;
    }
};

/// A target for `closest_hit`, `any_hit` and `all_hits` that gives the same answers as the `MeshView` it was
/// built from. It keeps its own copy of the positions, so the caller's buffers may be freed.
template <Scalar T>
class Bvh {
public:
    /// Makes the tree of an empty mesh.
    Bvh() = default;

    /// Builds the tree. It fails wherever `mesh.validate()` does. Degenerate and non-finite triangles are
    /// never hit.
    [[nodiscard]] static Result<Bvh> build(const MeshView<T>& mesh) {
        // The options are not a default argument, so that a program without them compiles only one builder.
        return from(detail::MeshTreeEdits<T>::build(mesh, AllocatorView()));
    }
    [[nodiscard]] static Result<Bvh> build(const MeshView<T>& mesh, const BuildOptions& options) {
        return from(detail::MeshTreeEdits<T>::build(mesh, options));
    }

    /// Updates the tree for vertices that have moved, as in skinning. It fails wherever `build` does, or if
    /// the number of triangles has changed. It rebuilds by itself if too many vertices that shared a position
    /// have moved apart, or if a triangle has started or ceased to be finite.
    Result<Refit> refit(const MeshView<T>& mesh) { return detail::MeshTreeEdits<T>::refit(tree_, mesh); }

    /// Refits when only `triangles` have changed: list every one that uses a vertex that moved. The time is
    /// in proportion to their number, except on the first call, which adds five bytes a triangle to the tree.
    Result<Refit> refit(const MeshView<T>& mesh, std::span<const std::uint32_t> triangles) {
        return detail::MeshTreeEdits<T>::refit(tree_, mesh, triangles);
    }

    /// Does what the partial `refit` does, but `triangles` may have new indices, and the mesh may have grown
    /// or shrunk. Triangles that it has gained or lost at the end need not be listed, but list one that has
    /// taken the number of another. The time is in proportion to the number that have changed, except on the
    /// first call and when the tree moves to a larger array.
    Result<Refit> update(const MeshView<T>& mesh, std::span<const std::uint32_t> triangles) {
        return detail::MeshTreeEdits<T>::update(tree_, mesh, triangles);
    }

    [[nodiscard]] std::size_t triangle_count() const { return tree_.size(); }

    /// Returns the box around every finite triangle, with a margin of a few rounding errors.
    [[nodiscard]] Aabb<T> bounds() const { return tree_.bounds(); }

    /// Returns the bytes that the tree holds, on the heap and in the object itself.
    [[nodiscard]] std::size_t memory_bytes() const { return sizeof(Bvh) + tree_.heap_bytes(); }

private:
    /// Gives the rest of the library access, by argument-dependent lookup.
    friend const detail::MeshTree<T>& detail_tree(const Bvh& bvh) { return bvh.tree_; }

    static Result<Bvh> from(Result<detail::MeshTree<T>>&& tree) {
        if (!tree) {
            return tree.error();
        }
        Bvh bvh;
        bvh.tree_ = std::move(*tree);
        return bvh;
    }

    detail::MeshTree<T> tree_;
};

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/mesh_tree/bvh_impl.hpp>
#endif
