// Holds a binary BVH, and collapses it into wide nodes of the least total surface area by the dynamic
// programme of Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide
// BVHs" (2017).
#pragma once

#include <array>
#include <vector>

#include <raypick/detail/tree/buffer.hpp>
#include <raypick/detail/tree/build_item.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// What `BinaryTree::join` needs to know about a leaf or a binary node.
struct Subtree {
    BuildBox box;
    Child child;
    unsigned width;  ///< The most slots that it can use: its number of leaves, up to `node_width`.
    /// `area[n - 1]` is the least total area of its wide nodes, if its parent gives it n slots.
    std::array<float, node_width> area;
};

/// The topology of a binary BVH, without its boxes.
class BinaryTree {
public:
    BinaryTree() = default;
    /// Each wide node costs `node_charge` on top of its `half_area`, which stands for its memory.
    explicit BinaryTree(float node_charge) : node_charge_(greater(node_charge, tiny<float>)) {}

    void reserve(std::size_t count) { binary_nodes_.reserve(count); }

    /// Adds a binary node over two subtrees. For each number of slots that it might get in a wide node, it
    /// records the cheapest way to share them between the two.
    Subtree join(const Subtree& left, const Subtree& right) {
        Subtree joined{
            left.box, Child::node(binary_nodes_.size()), lesser(left.width + right.width, node_width), {}};
        joined.box.grow(right.box);
        BinaryNode node{left.child, right.child, joined.width, {}};
        for (unsigned slot_count = 2; slot_count <= joined.width; ++slot_count) {
            unsigned best_share = slot_count - lesser(slot_count - 1, right.width);
            float least = unbounded<float>;
            for (unsigned share = best_share; share < slot_count && share <= left.width; ++share) {
                const float area = left.area[share - 1] + right.area[slot_count - share - 1];
                best_share = area < least ? share : best_share;
                least = lesser(least, area);
            }
            joined.area[slot_count - 1] = least;
            node.left_share[slot_count - 1] = static_cast<std::uint8_t>(best_share);
        }
        joined.area[0] = joined.box.half_area() + node_charge_ + joined.area[joined.width - 1];
        for (unsigned slot_count = 2; slot_count < joined.width; ++slot_count) {
            const bool as_node = joined.area[0] < joined.area[slot_count - 1];
            node.left_share[slot_count - 1] = as_node ? 0 : node.left_share[slot_count - 1];
            joined.area[slot_count - 1] = lesser(joined.area[0], joined.area[slot_count - 1]);
        }
        binary_nodes_.push_back(node);
        return joined;
    }

    /// Appends a tree that was built separately, whose leaves start at `first_leaf` in this one. It updates
    /// `root` to the new indices.
    void append(const BinaryTree& other, std::size_t first_leaf, Child& root) {
        const std::size_t first_node = binary_nodes_.size();
        const auto renumber = [=](Child& child) {
            child.bits += static_cast<std::uint32_t>(child.is_leaf() ? first_leaf : first_node);
        };
        for (BinaryNode node : other.binary_nodes_) {
            renumber(node.left);
            renumber(node.right);
            binary_nodes_.push_back(node);
        }
        renumber(root);
    }

    /// Returns the wide nodes, root first and parents before children, with their boxes still empty.
    template <Scalar T>
    [[nodiscard]] Buffer<Node<T>> collapse(Child root, AllocatorView allocator = {}) const {
        Buffer<Node<T>> nodes(count_nodes(root), allocator);
        std::uint32_t node_count = 1;
        nodes[0] = Node<T>::empty({no_index, 0});
        fill(nodes.data(), node_count, 0, root);
        return nodes;
    }

private:
    struct BinaryNode {
        Child left;
        Child right;
        unsigned width;
        /// Of n slots, `left_share[n - 1]` go to the left child. Zero means that it is cheaper for this node
        /// to take one slot and become a wide node.
        std::array<std::uint8_t, node_width> left_share;
    };

    struct WideChildren {
        std::array<Child, node_width> children{};
        std::uint32_t count = 0;
    };

    /// Appends to `wide` the descendants of `child` that fill the `slot_count` slots allotted to it.
    void collect_children(Child child, unsigned slot_count, WideChildren& wide) const {
        const unsigned share = child.is_leaf() ? 0 : binary_nodes_[child.index()].left_share[slot_count - 1];
        if (share == 0) {
            wide.children[wide.count++] = child;
            return;
        }
        collect_children(binary_nodes_[child.index()].left, share, wide);
        collect_children(binary_nodes_[child.index()].right, slot_count - share, wide);
    }

    /// Returns the children of the wide node that `top` becomes.
    [[nodiscard]] RAYPICK_NOINLINE WideChildren wide_children_of(Child top) const {
        WideChildren wide;
        collect_children(top, top.is_leaf() ? 1 : binary_nodes_[top.index()].width, wide);
        return wide;
    }

    [[nodiscard]] RAYPICK_NOINLINE std::size_t count_nodes(Child top) const {
        const WideChildren wide = wide_children_of(top);
        std::size_t count = 1;
        for (unsigned slot = 0; slot < wide.count; ++slot) {
            count += wide.children[slot].is_leaf() ? 0 : count_nodes(wide.children[slot]);
        }
        return count;
    }

    /// Writes wide node `index` and its descendants. Siblings get consecutive indices, so that they are near
    /// one another in memory.
    template <Scalar T>
    RAYPICK_NOINLINE void fill(Node<T>* nodes, std::uint32_t& node_count, std::uint32_t index,
                               Child top) const {
        const WideChildren wide = wide_children_of(top);
        nodes[index].set_count(wide.count);
        for (unsigned slot = 0; slot < wide.count; ++slot) {
            const Child child = wide.children[slot];
            nodes[index].children[slot] = child.is_leaf() ? child : Child::node(node_count);
            if (!child.is_leaf()) {
                nodes[node_count++] = Node<T>::empty({index, slot});
            }
        }
        for (unsigned slot = 0; slot < wide.count; ++slot) {
            if (!wide.children[slot].is_leaf()) {
                fill(nodes, node_count, nodes[index].children[slot].index(), wide.children[slot]);
            }
        }
    }

    std::vector<BinaryNode> binary_nodes_;
    /// The smallest float breaks ties in favour of fewer nodes where boxes have no area.
    float node_charge_ = tiny<float>;
};

}  // namespace raypick::detail
