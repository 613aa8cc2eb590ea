// The data that a Bvh, a Polyline and a PointCloud hold.
#pragma once

#include <utility>

#include <raypick/detail/mesh_tree/leaf_map.hpp>
#include <raypick/detail/mesh_tree/leaves.hpp>
#include <raypick/detail/tree/dynamic_tree.hpp>
#include <raypick/mesh/mesh_options.hpp>

namespace raypick::detail {

/// A count that is left at zero by a move, as the arrays that it goes with are left empty.
struct Count {
    std::size_t value = 0;

    Count() = default;
    Count(const Count&) = default;
    Count(Count&& other) noexcept : value(std::exchange(other.value, 0)) {}
    Count& operator=(const Count&) = default;
    Count& operator=(Count&& other) noexcept {
        value = std::exchange(other.value, 0);
        return *this;
    }
    ~Count() = default;
};

/// A tree of triangles, segments or points. One with no leaves has no nodes. A build fills only `nodes` of
/// the `DynamicTree`, and `make_maps` fills the rest when an edit first needs it.
template <Scalar T, class Leaf>
struct ElementTree : DynamicTree<T> {
    using DynamicTree<T>::DynamicTree;

    Buffer<Leaf> leaves{this->allocator()};
    Count element_count;  ///< This includes those that are in no leaf, as they are erased or not finite.
    Winding front_face = Winding::counter_clockwise;
    double cost_when_built = 1;
    LeafMap leaf_of_element{this->allocator()};           ///< It is empty until `make_maps`.
    Array<std::uint32_t> free_leaves{this->allocator()};  ///< The leaves that edits have left unused.

    [[nodiscard]] Aabb<T> bounds() const { return this->nodes.empty() ? Aabb<T>{} : this->nodes[0].bounds(); }
    [[nodiscard]] std::size_t size() const { return element_count.value; }
    [[nodiscard]] std::size_t used_leaf_count() const { return leaves.size() - free_leaves.size(); }

    [[nodiscard]] std::size_t heap_bytes() const {
        return bytes_held(this->nodes) + bytes_held(leaves) + bytes_held(this->stats) +
               bytes_held(this->free_nodes) + bytes_held(this->leaf_slots) + leaf_of_element.heap_bytes() +
               bytes_held(free_leaves);
    }

    /// Returns the SAH cost: how many boxes a random line through the bounds is expected to meet.
    [[nodiscard]] double cost() const {
        const double area_ratio = this->area / greater(half_area(bounds()), tiny<double>);
        return is_finite(area_ratio) ? 1 + greater(area_ratio, 0.0) : 1;
    }

    /// An edit adds its changes to `area`. If that has lost its digits since `before`, because a stray vertex
    /// has come back from far away, this sums it afresh.
    void settle_area(double before) {
        constexpr double max_cancellation = 1e6;
        if (!is_finite(this->area) || this->area * max_cancellation < before) {
            this->area = this->nodes.empty() ? 0 : area_below(0);
        }
    }

private:
    [[nodiscard]] double area_below(std::uint32_t index) const {
        const Node<T>& node = this->nodes[index];
        double sum = 0;
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            sum += half_area(node.box(slot)) +
                   (node.children[slot].is_leaf() ? 0 : area_below(node.children[slot].index()));
        }
        return sum;
    }
};

template <Scalar T>
using MeshTree = ElementTree<T, TriangleLeaf<T>>;
template <Scalar T>
using CloudTree = ElementTree<T, PointLeaf<T>>;

/// What a ray reads of a mesh's tree. It is valid until the tree changes.
template <Scalar T>
struct MeshArrays {
    const Node<T>* nodes;  ///< This is null if there are none.
    const TriangleLeaf<T>* leaves;
    Winding front_face;
};

template <Scalar T>
RAYPICK_INLINE MeshArrays<T> arrays_of(const MeshTree<T>& tree) {
    return {tree.nodes.empty() ? nullptr : tree.nodes.data(), tree.leaves.data(), tree.front_face};
}

/// Prefetches a child of a mesh's tree. It finds the address by arithmetic, since a branch on whether the
/// child is a leaf would be mispredicted.
template <Scalar T>
class ChildPrefetcher {
public:
    RAYPICK_INLINE explicit ChildPrefetcher(const MeshArrays<T>& tree) : arrays_{tree.nodes, tree.leaves} {}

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
