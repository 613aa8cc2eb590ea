// A BVH whose leaves can come and go. DynamicTreeEditor changes it.
#pragma once

#include <cstdint>

#include <raypick/detail/tree/buffer.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// The counts that decide when the subtree below a node is rebuilt.
struct SubtreeStats {
    std::uint32_t leaves = 0;
    std::uint32_t edits = 0;              ///< Insertions and removals since its last rebuild.
    std::uint32_t height = 1;             ///< An upper bound on its levels of nodes.
    std::uint32_t leaves_at_rebuild = 0;  ///< `leaves` just after its last rebuild.
    double area_at_rebuild = 0;           ///< The `half_area` of its bounds at the same moment.
};

/// A leaf is a small index that the caller chooses. Its box includes any margin, and is finite and not empty.
template <Scalar T>
struct DynamicTree {
    Buffer<Node<T>> nodes;                   ///< The root is node 0. An empty tree may have no nodes.
    Array<SubtreeStats> stats{allocator()};  ///< One for each node.
    Array<std::uint32_t> free_nodes{allocator()};
    /// The slot that holds each leaf. Its `node` is `no_index` for a leaf that is not in the tree.
    Array<NodeSlot> leaf_slots{allocator()};
    std::uint32_t edits = 0;     ///< The number of insertions and removals so far.
    double cost_at_rebuild = 0;  ///< The SAH cost just after a refit last led to a full rebuild.
    /// The total `half_area` of every child's box. The editor keeps it only if it is not zero to start with.
    double area = 0;

    explicit DynamicTree(AllocatorView from = {}) : nodes(from) {}

    [[nodiscard]] AllocatorView allocator() const { return nodes.get_allocator().view; }

    [[nodiscard]] bool contains(std::uint32_t leaf) const {
        return leaf < leaf_slots.size() && leaf_slots[leaf].node != no_index;
    }
};

}  // namespace raypick::detail
