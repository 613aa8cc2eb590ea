// A BVH whose leaves can come and go. DynamicTreeEditor changes it.
#pragma once

#include <cstdint>

#include <raypick/detail/tree/buffer.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// The counts that decide when the subtree below a node is rebuilt.
struct SubtreeStats {
    std::uint32_t leaves = 0;
    /// Insertions and removals since its last rebuild. For a free node, this is the index of the next.
    std::uint32_t edits = 0;
    std::uint32_t height = 1;             ///< An upper bound on its levels of nodes.
    std::uint32_t leaves_at_rebuild = 0;  ///< `leaves` just after its last rebuild.
    double area_at_rebuild = 0;           ///< The `half_area` of its bounds at the same moment.
};

/// A leaf is a small index that the caller chooses. Its box includes any margin, and is finite and not empty.
/// `Storage` is `Buffer` or `PagedArray`.
template <Scalar T, template <class> class Storage>
struct DynamicTree {
    Storage<Node<T>> nodes;                    ///< The root is node 0. An empty tree may have no nodes.
    Storage<SubtreeStats> stats{allocator()};  ///< One for each node.
    /// The slot that holds each leaf. Its `node` is `no_index` for a leaf that is not in the tree.
    Storage<NodeSlot> leaf_slots{allocator()};
    Count free_count;  ///< The free nodes form a list through `stats`, so freeing one cannot fail.
    std::uint32_t first_free = 0;  ///< The head of that list.
    std::uint32_t edits = 0;       ///< The number of insertions and removals so far.
    /// The `bulk_area` when it was last measured. While it is zero, edits do not keep `area`.
    double area_cap = 0;
    double area = 0;  ///< The total `capped_area` of every child's box.

    explicit DynamicTree(AllocatorView from = {}) : nodes(from) {}

    [[nodiscard]] AllocatorView allocator() const { return nodes.get_allocator().view; }

    [[nodiscard]] bool contains(std::uint32_t leaf) const {
        return leaf < leaf_slots.size() && leaf_slots[leaf].node != no_index;
    }
    /// The tree must contain the leaf.
    [[nodiscard]] Aabb<T> box_of(std::uint32_t leaf) const {
        return nodes[leaf_slots[leaf].node].box(leaf_slots[leaf].slot);
    }

    [[nodiscard]] double capped_area(const Aabb<T>& box) const { return lesser(half_area(box), area_cap); }

    /// Sets a child's box, and keeps `area` in step.
    RAYPICK_INLINE void set_box(NodeSlot location, const Aabb<T>& box) {
        Node<T>& node = nodes[location.node];
        if (area_cap != 0) {
            area += capped_area(box) - capped_area(node.box(location.slot));
        }
        node.set_box(location.slot, box);
    }
};

}  // namespace raypick::detail
