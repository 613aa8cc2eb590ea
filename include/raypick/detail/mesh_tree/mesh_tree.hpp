// The data that a Bvh holds.
#pragma once

#include <vector>

#include <raypick/detail/mesh_tree/triangle_leaf.hpp>
#include <raypick/detail/tree/buffer.hpp>
#include <raypick/mesh/mesh_options.hpp>

namespace raypick::detail {

template <Scalar T>
struct MeshTree {
    Buffer<Node<T>> nodes;
    Buffer<TriangleLeaf<T>> leaves;
    std::size_t triangle_count = 0;
    Winding front_face = Winding::counter_clockwise;

    // The remaining members are used by refits.
    std::vector<std::uint32_t> non_finite;  ///< The triangles that are not finite, and so are in no leaf.
    double area = 0;                        ///< The total `half_area` of every child's box.
    double cost_when_built = 1;
    /// These two maps are empty until the first partial refit.
    std::vector<std::uint32_t> leaf_of_triangle;
    std::vector<NodeSlot> leaf_slots;

    [[nodiscard]] Aabb<T> bounds() const { return nodes.empty() ? Aabb<T>{} : nodes[0].bounds(); }

    /// Returns `triangle_count`, or zero once the tree has been moved from.
    [[nodiscard]] std::size_t size() const {
        return leaves.empty() && non_finite.empty() ? 0 : triangle_count;
    }

    [[nodiscard]] std::size_t heap_bytes() const {
        return bytes_held(nodes) + bytes_held(leaves) + bytes_held(non_finite) +
               bytes_held(leaf_of_triangle) + bytes_held(leaf_slots);
    }

    /// Returns the SAH cost: how many boxes a random line through the mesh's bounds is expected to meet.
    [[nodiscard]] double cost() const {
        const double area_ratio = area / greater(half_area(bounds()), tiny<double>);
        return is_finite(area_ratio) ? 1 + area_ratio : 1;
    }
};

/// Calls `visit(leaf_index)` for each leaf at or below `top`, until it returns false.
template <Scalar T, class Visit>
bool each_leaf_below(const MeshTree<T>& tree, Child top, const Visit& visit) {
    if (top.is_leaf()) {
        return visit(top.index());
    }
    const Node<T>& node = tree.nodes[top.index()];
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        if (!node.children[slot].is_leaf()) {
            prefetch_lines<2>(&tree.nodes[node.children[slot].index()].children);
        }
    }
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        const Child child = node.children[slot];
        if (!(child.is_leaf() ? visit(child.index()) : each_leaf_below(tree, child, visit))) {
            return false;
        }
    }
    return true;
}

/// Prefetches a child of a mesh's tree. It finds the address by arithmetic, since a branch on whether the
/// child is a leaf would be mispredicted.
template <Scalar T>
class ChildPrefetcher {
public:
    RAYPICK_INLINE explicit ChildPrefetcher(const MeshTree<T>& tree)
        : arrays_{tree.nodes.data(), tree.leaves.data()} {}

    RAYPICK_INLINE void prefetch(Child child) const {
        const std::size_t kind = child.bits / Child::leaf_bit;
        const std::size_t size = sizeof(Node<T>) - kind * (sizeof(Node<T>) - sizeof(TriangleLeaf<T>));
        prefetch_lines<prefetched_lines>(static_cast<const char*>(arrays_[kind]) + size * child.index());
    }

private:
    /// In `float` this many cache lines hold a leaf's geometry, or two thirds of a node's planes. Fetching
    /// more would waste bandwidth on children that are never visited.
    static constexpr std::size_t prefetched_lines = 4;

    std::array<const void*, 2> arrays_;
};

}  // namespace raypick::detail
