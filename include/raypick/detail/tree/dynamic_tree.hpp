// A tree of boxes that can be changed at any time, for the objects of a scene. DynamicTreeEditor changes it.
#pragma once

#include <cstdint>
#include <vector>

#include <raypick/detail/tree/buffer.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// What decides when the subtree below a node is regrouped.
struct SubtreeStats {
    std::uint32_t leaves = 0;
    std::uint32_t edits = 0;        ///< Since it was last regrouped.
    std::uint32_t height = 1;       ///< In nodes, at most.
    std::uint32_t leaves_then = 0;  ///< When it was last regrouped.
    double area_then = 0;
};

/// Leaves are the caller's own small numbers. Their boxes include any margin, and are finite and not empty.
template <Scalar T>
struct DynamicTree {
    Buffer<Node<T>> nodes;            ///< The root is node 0. There may be none.
    std::vector<SubtreeStats> stats;  ///< One for each node.
    std::vector<std::uint32_t> free_nodes;
    std::vector<NodeSlot>
        leaf_slots;           ///< Where each leaf is. The node is `no_index` for one that is not in the tree.
    std::uint32_t edits = 0;  ///< Counts additions and removals.
    double fresh_cost = 0;    ///< The expected cost of a ray just after the last full regrouping.

    [[nodiscard]] bool contains(std::uint32_t leaf) const {
        return leaf < leaf_slots.size() && leaf_slots[leaf].node != no_index;
    }
};

}  // namespace raypick::detail
