// The data that a Bvh, a Polyline and a PointCloud hold.
#pragma once

#include <utility>

#include <raypick/detail/mesh_tree/leaf_map.hpp>
#include <raypick/detail/mesh_tree/leaves.hpp>
#include <raypick/detail/tree/dynamic_tree.hpp>
#include <raypick/mesh/mesh_options.hpp>

namespace raypick::detail {

/// A tree of triangles, segments or points. One with no leaves has no nodes. A build fills only `nodes` of
/// the `DynamicTree`, and `make_maps` fills the rest when an edit first needs it.
template <Scalar T, class Leaf>
struct ElementTree : DynamicTree<T, Buffer> {
    using DynamicTree<T, Buffer>::DynamicTree;

    ElementTree() = default;
    ElementTree(const ElementTree&) = default;
    ElementTree(ElementTree&&) noexcept = default;
    /// The copy is made first, so that a failed allocation cannot leave the arrays out of step.
    ElementTree& operator=(const ElementTree& other) {
        *this = ElementTree(other);
        return *this;
    }
    ElementTree& operator=(ElementTree&&) noexcept = default;
    ~ElementTree() = default;

    Buffer<Leaf> leaves{this->allocator()};
    Count element_count;  ///< This includes those that are in no leaf, as they are erased or not finite.
    Winding front_face = Winding::counter_clockwise;
    double cost_when_built = 1;
    double root_area = 0;  ///< The `half_area` of the bounds when the cost was last measured.
    LeafMap leaf_of_element{this->allocator()};           ///< It is empty until `make_maps`.
    Array<std::uint32_t> free_leaves{this->allocator()};  ///< The leaves that edits have left unused.

    [[nodiscard]] Aabb<T> bounds() const { return this->nodes.empty() ? Aabb<T>{} : this->nodes[0].bounds(); }
    [[nodiscard]] std::size_t size() const { return element_count.value; }
    [[nodiscard]] std::size_t used_leaf_count() const { return leaves.size() - free_leaves.size(); }

    [[nodiscard]] std::size_t heap_bytes() const {
        return bytes_held(this->nodes) + bytes_held(leaves) + bytes_held(this->stats) +
               bytes_held(this->leaf_slots) + leaf_of_element.heap_bytes() + bytes_held(free_leaves);
    }

    /// Returns how many boxes a ray that is aimed at the elements is expected to meet.
    [[nodiscard]] double cost() const {
        const double area_ratio = this->area / greater(this->area_cap, tiny<double>);
        return is_finite(area_ratio) ? 1 + greater(area_ratio, 0.0) : 1;
    }

    /// Drops every element, but keeps their count. It cannot fail.
    void clear() {
        const std::size_t count = size();
        *this = ElementTree(this->allocator());
        element_count.value = count;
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
    /// In `float` this many cache lines hold a whole leaf, or two thirds of a node's planes. Fetching
    /// more would waste bandwidth on children that are never visited.
    static constexpr std::size_t prefetched_lines = 4;

    std::array<const void*, 2> arrays_;
};

}  // namespace raypick::detail
