// Polylines and point clouds. They have no area, so rays miss them, but `pick` finds them within a radius.
#pragma once

#include <span>
#include <utility>

#include <raypick/bvh/bvh.hpp>
#include <raypick/detail/scene/entry_points.hpp>

namespace raypick {

enum class LineTopology {
    strip,  ///< Each vertex is joined to the next.
    loop,   ///< Each vertex is joined to the next, and the last to the first.
    list,   ///< Each pair of vertices is a separate segment.
};

struct PolylineOptions {
    LineTopology topology = LineTopology::strip;
    bool primitive_restart = false;  ///< An index with every bit set starts a new strip or loop.
    AllocatorView allocator = {};
};

/// Line segments, numbered in the order drawn. It keeps its own copy of the positions.
template <Scalar T>
class Polyline {
public:
    /// Joins the vertices in the order given.
    [[nodiscard]] static Result<Polyline> build(VertexView<Vec3<T>> positions,
                                                const PolylineOptions& options = {}) {
        return from(Edits::build(positions, nullptr, options), options);
    }

    /// Joins the vertices in the order of `indices`. Fails on an index out of range, naming its segment.
    [[nodiscard]] static Result<Polyline> build(VertexView<Vec3<T>> positions, IndexView indices,
                                                const PolylineOptions& options = {}) {
        return from(Edits::build(positions, &indices, options), options);
    }

    /// Updates the tree for vertices that have moved. It takes what `build` took, less the options. It fails
    /// wherever `build` does, or if the number of segments has changed.
    Result<Refit> refit(VertexView<Vec3<T>> positions) {
        return Edits::refit(tree_, positions, nullptr, options_);
    }
    Result<Refit> refit(VertexView<Vec3<T>> positions, IndexView indices) {
        return Edits::refit(tree_, positions, &indices, options_);
    }

    [[nodiscard]] std::size_t segment_count() const { return tree_.size(); }

private:
    using Edits = detail::PolylineEdits<T>;

    Polyline(detail::MeshTree<T> tree, const PolylineOptions& options)
        : tree_(std::move(tree)), options_(options) {}

    friend const detail::MeshTree<T>& detail_tree(const Polyline& lines) { return lines.tree_; }

    static Result<Polyline> from(Result<detail::MeshTree<T>>&& tree, const PolylineOptions& options) {
        if (!tree) {
            return tree.error();
        }
        return Polyline(*std::move(tree), options);
    }

    detail::MeshTree<T> tree_;
    PolylineOptions options_;
};

struct PointCloudOptions {
    AllocatorView allocator = {};
};

/// A set of points, numbered in the order given. It keeps its own copy of the positions.
template <Scalar T>
class PointCloud {
public:
    [[nodiscard]] static Result<PointCloud> build(VertexView<Vec3<T>> positions,
                                                  const PointCloudOptions& options = {}) {
        return from(Edits::build(positions, nullptr, options.allocator));
    }

    /// Takes the vertices that `indices` names, so a point's number is its place in `indices`. Fails on an
    /// index out of range, naming its point.
    [[nodiscard]] static Result<PointCloud> build(VertexView<Vec3<T>> positions, IndexView indices,
                                                  const PointCloudOptions& options = {}) {
        return from(Edits::build(positions, &indices, options.allocator));
    }

    /// Adds points, which are numbered on from `point_count()`, and returns the number of the first. The time
    /// is in proportion to their number, except on the first edit, which adds five bytes a point to the tree.
    Result<std::uint32_t> add(VertexView<Vec3<T>> positions) { return Edits::add(tree_, positions); }

    /// Erases points, in a time like that of `add`. The others keep their numbers, and no number is used
    /// again. A point may be erased twice. Fails on a number that no point has had.
    Result<void> erase(std::span<const std::uint32_t> points) { return Edits::erase(tree_, points); }

    /// Returns how many points have been given a number, including those that are erased.
    [[nodiscard]] std::size_t point_count() const { return tree_.size(); }

    /// Returns the bytes that the cloud holds, on the heap and in the object itself.
    [[nodiscard]] std::size_t memory_bytes() const { return sizeof(PointCloud) + tree_.heap_bytes(); }

private:
    using Edits = detail::CloudEdits<T>;

    explicit PointCloud(detail::CloudTree<T> tree) : tree_(std::move(tree)) {}

    friend const detail::CloudTree<T>& detail_tree(const PointCloud& points) { return points.tree_; }

    static Result<PointCloud> from(Result<detail::CloudTree<T>>&& tree) {
        if (!tree) {
            return tree.error();
        }
        return PointCloud(*std::move(tree));
    }

    detail::CloudTree<T> tree_;
};

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/scene/cloud_impl.hpp>
#include <raypick/detail/scene/polyline_impl.hpp>
#endif
