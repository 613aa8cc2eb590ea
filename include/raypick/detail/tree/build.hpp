// The two passes of every build: splitting items from the top down, and fitting boxes from the bottom up.
#pragma once

#include <optional>
#include <span>

#include <raypick/detail/tree/binary_tree.hpp>

namespace raypick::detail {

/// A leaf that a build has made: its box, in the space of the build's items, and its index.
struct PlannedLeaf {
    BuildBox box;
    std::size_t index;
};

/// Builds a binary subtree over `group`, which is not empty, and adds its nodes to `tree`. `make_leaf(items)`
/// returns a leaf if those items fit in one, as a single item always must.
template <class Splitter, class MakeLeaf>
RAYPICK_NOINLINE Subtree build_binary_tree(const typename Splitter::Group& group, Splitter& splitter,
                                           MakeLeaf& make_leaf, BinaryTree& tree) {
    if (const std::optional<PlannedLeaf> leaf = make_leaf(group.items)) {
        return {leaf->box, Child::leaf(leaf->index), 1, {}};
    }
    const auto parts = splitter.split(group);
    const Subtree left = build_binary_tree(parts[0], splitter, make_leaf, tree);
    const Subtree right = build_binary_tree(parts[1], splitter, make_leaf, tree);
    return tree.join(left, right);
}

/// Sets every box below node `index`. `leaf_boxes` include the margin. The depth of a tree is bounded, and so
/// is this recursion.
template <Scalar T>
void fit_boxes(std::span<Node<T>> nodes, std::span<const Aabb<T>> leaf_boxes, std::uint32_t index = 0) {
    Node<T>& node = nodes[index];
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        const Child child = node.children[slot];
        if (!child.is_leaf()) {
            fit_boxes(nodes, leaf_boxes, child.index());
        }
        node.set_box(slot, child.is_leaf() ? leaf_boxes[child.index()] : nodes[child.index()].bounds());
    }
}

}  // namespace raypick::detail
