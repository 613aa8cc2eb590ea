// Builds the tree of a point cloud, with its leaves and its lowest nodes full so that it takes little memory.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/tree/build.hpp>
#include <raypick/detail/tree/mean_splitter.hpp>
#include <raypick/mesh/index_view.hpp>

namespace raypick::detail {

/// Splits a large group at its mean, which follows the gaps in a cloud, and a small one so that the first
/// part is a whole number of nodes or of leaves.
struct PointSplitter {
    using Group = MeanSplitter::Group;

    static std::array<Group, 2> split(const Group& group) {
        constexpr std::size_t points_per_node = std::size_t{leaf_capacity} * node_width;
        const std::size_t count = group.items.size();
        if (count > points_per_node * node_width) {
            return MeanSplitter::split(group);
        }
        const std::size_t unit = count > points_per_node ? points_per_node : leaf_capacity;
        const MeanSplitter::Cut cut = MeanSplitter::cut_of(group);
        return group.split_lowest((count + unit - 1) / unit / 2 * unit, cut.axis, cut.keys);
    }
};

/// The points that a tree is built over.
template <Scalar T>
struct PointSource {
    VertexView<Vec3<T>> positions;
    const IndexView* indices = nullptr;      ///< They are in range. If it is null, every position is taken.
    const std::uint32_t* numbers = nullptr;  ///< If it is null, the points are numbered from zero.

    [[nodiscard]] std::size_t size() const { return indices != nullptr ? indices->size() : positions.size(); }
    [[nodiscard]] RAYPICK_INLINE Vec3<T> position(std::size_t i) const {
        return positions[indices != nullptr ? static_cast<std::size_t>((*indices)[i]) : i];
    }
    [[nodiscard]] std::uint32_t number(std::uint32_t i) const { return numbers != nullptr ? numbers[i] : i; }
};

/// Points that are not finite are left out. The caller sets the tree's `element_count`.
template <Scalar T>
CloudTree<T> build_cloud_tree(const PointSource<T> points, AllocatorView allocator) {
    const std::size_t count = points.size();
    CloudTree<T> tree(allocator);
    const auto finite_from = [&](std::size_t i) {
        for (; i < count; ++i) {
            if (const Vec3<T> position = points.position(i); is_finite(position)) {
                return position;
            }
        }
        return Vec3<T>(0);
    };
    const Vec3<T> origin = std::same_as<T, double> ? typical_point<T>(count, finite_from) : Vec3<T>(0);
    Deferred<Buffer<CenterItem>, T> items(count);
    std::size_t finite_count = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        if (const Vec3<T> position = points.position(i); is_finite(position)) {
            items[finite_count++].set_from_point(position - origin, i);
        }
    }
    if (finite_count == 0) {
        return tree;
    }

    // The leaves are planned first and filled afterwards, so that their array is allocated once, at its size.
    Deferred<std::vector<std::span<const CenterItem>>, T> planned;
    const auto plan_leaf = [&planned](std::span<const CenterItem> group) -> std::optional<PlannedLeaf> {
        if (group.size() > leaf_capacity) {
            return std::nullopt;
        }
        BuildBox box = BuildBox::empty();
        for (const CenterItem& item : group) {
            const BaseLanes center = BaseLanes::load(item.center.data());
            box.grow({center, center});
        }
        planned.push_back(group);
        return PlannedLeaf{box, planned.size() - 1};
    };
    BinaryTree binary_tree;
    PointSplitter splitter;
    const Subtree root =
        build_binary_tree({std::span(items).first(finite_count)}, splitter, plan_leaf, binary_tree);
    tree.nodes = binary_tree.collapse<T>(root.child, allocator);

    tree.leaves.resize(planned.size());
    Buffer<Aabb<T>> boxes(planned.size());
    for (std::size_t index = 0; index < planned.size(); ++index) {
        PointLeaf<T>& leaf = tree.leaves[index];
        for (std::size_t lane = 0; lane < planned[index].size(); ++lane) {
            const CenterItem& item = planned[index][lane];
            // An item holds a `float` point exactly unless it was clamped, which saves a cache miss.
            const Vec3<T> held(item.center[0], item.center[1], item.center[2]);
            const bool is_exact = std::same_as<T, float> && largest_magnitude(held) < max_item_coordinate;
            leaf.set_vertex(lane, is_exact ? held : points.position(index_of(item)));
            leaf.primitives[lane] = points.number(index_of(item));
        }
        leaf.finish(static_cast<unsigned>(planned[index].size()));
        boxes[index] = with_margin(leaf.bounds());
    }
    fit_boxes<T>(tree.nodes, boxes);
    return tree;
}

}  // namespace raypick::detail
