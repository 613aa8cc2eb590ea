// Polylines and point clouds. They have no area, so rays miss them, but `pick` finds them within a radius.
#pragma once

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
};

/// Line segments, numbered in the order drawn. It keeps its own copy of the positions.
template <Scalar T>
class Polyline {
public:
    /// Joins the vertices in the order given.
    [[nodiscard]] static Result<Polyline> build(VertexView<Vec3<T>> positions,
                                                const PolylineOptions& options = {}) {
        return from(detail::ElementTrees<T>::of_lines(positions, nullptr, options));
    }

    /// Joins the vertices in the order of `indices`. Fails on an index out of range, naming its segment.
    [[nodiscard]] static Result<Polyline> build(VertexView<Vec3<T>> positions, IndexView indices,
                                                const PolylineOptions& options = {}) {
        return from(detail::ElementTrees<T>::of_lines(positions, &indices, options));
    }

    [[nodiscard]] std::size_t segment_count() const { return tree_.triangle_count; }

private:
    explicit Polyline(detail::MeshTree<T> tree) : tree_(std::move(tree)) {}

    friend const detail::MeshTree<T>& detail_tree(const Polyline& lines) { return lines.tree_; }

    static Result<Polyline> from(Result<detail::MeshTree<T>>&& tree) {
        if (!tree) {
            return tree.error();
        }
        return Polyline(*std::move(tree));
    }

    detail::MeshTree<T> tree_;
};

/// A set of points, numbered in the order given. It keeps its own copy of the positions.
template <Scalar T>
class PointCloud {
public:
    [[nodiscard]] static Result<PointCloud> build(VertexView<Vec3<T>> positions) {
        auto tree = detail::ElementTrees<T>::of_points(positions);
        if (!tree) {
            return tree.error();
        }
        return PointCloud(*std::move(tree));
    }

    [[nodiscard]] std::size_t point_count() const { return tree_.triangle_count; }

private:
    explicit PointCloud(detail::MeshTree<T> tree) : tree_(std::move(tree)) {}

    friend const detail::MeshTree<T>& detail_tree(const PointCloud& points) { return points.tree_; }

    detail::MeshTree<T> tree_;
};

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/scene/elements_impl.hpp>
#endif
