// A binary tree, and its gathering into wide nodes of the least total area by the dynamic programme of
// Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs" (2017).
#pragma once

#include <array>
#include <vector>

#include <raypick/detail/tree/buffer.hpp>
#include <raypick/detail/tree/build_item.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// What joining needs to know of a leaf or a fork.
struct Subtree {
    BuildBox box;
    Child child;
    unsigned width;  ///< The most slots that it can use: its number of leaves, up to `node_width`.
    /// `area[n - 1]` is the least total area of its wide nodes, if its parent gives it n slots.
    std::array<float, node_width> area;
};

/// The grouping of a tree, without its boxes.
class BinaryTree {
public:
    void reserve(std::size_t forks) { forks_.reserve(forks); }

    Subtree join(const Subtree& left, const Subtree& right) {
        Subtree joined{
            left.box, Child::node(forks_.size()), lesser(left.width + right.width, node_width), {}};
        joined.box.grow(right.box);
        Fork fork{left.child, right.child, joined.width, {}};
        for (unsigned given = 2; given <= joined.width; ++given) {
            unsigned best_share = given - lesser(given - 1, right.width);
            float least = unbounded<float>;
            for (unsigned share = best_share; share < given && share <= left.width; ++share) {
                const float area = left.area[share - 1] + right.area[given - share - 1];
                best_share = area < least ? share : best_share;
                least = lesser(least, area);
            }
            joined.area[given - 1] = least;
            fork.left_share[given - 1] = static_cast<std::uint8_t>(best_share);
        }
        // The smallest float makes fewer nodes better where there is no area to tell by.
        joined.area[0] = joined.box.half_area() + tiny<float> + joined.area[joined.width - 1];
        for (unsigned given = 2; given < joined.width; ++given) {
            const bool as_node = joined.area[0] < joined.area[given - 1];
            fork.left_share[given - 1] = as_node ? 0 : fork.left_share[given - 1];
            joined.area[given - 1] = lesser(joined.area[0], joined.area[given - 1]);
        }
        forks_.push_back(fork);
        return joined;
    }

    /// Copies in a tree that was made apart, whose leaves now start at `first_leaf`. Renumbers its `root`.
    void adopt(const BinaryTree& other, std::size_t first_leaf, Child& root) {
        const std::size_t first_fork = forks_.size();
        const auto renumber = [=](Child& child) {
            child.bits += static_cast<std::uint32_t>(child.is_leaf() ? first_leaf : first_fork);
        };
        for (Fork fork : other.forks_) {
            renumber(fork.left);
            renumber(fork.right);
            forks_.push_back(fork);
        }
        renumber(root);
    }

    /// The nodes, root first and parents before children, with their boxes still empty.
    template <Scalar T>
    [[nodiscard]] Buffer<Node<T>> nodes(Child root) const {
        Buffer<Node<T>> nodes(count_nodes(root));
        std::uint32_t made = 1;
        nodes[0] = Node<T>::empty({no_index, 0});
        fill(nodes.data(), made, 0, root);
        return nodes;
    }

private:
    struct Fork {
        Child left;
        Child right;
        unsigned width;
        /// Given n slots, `left_share[n - 1]` go to the left side. Zero: better to take one slot, as a node.
        std::array<std::uint8_t, node_width> left_share;
    };

    struct Family {
        std::array<Child, node_width> children{};
        std::uint32_t count = 0;
    };

    void gather(Child child, unsigned given, Family& family) const {
        const unsigned share = child.is_leaf() ? 0 : forks_[child.index()].left_share[given - 1];
        if (share == 0) {
            family.children[family.count++] = child;
            return;
        }
        gather(forks_[child.index()].left, share, family);
        gather(forks_[child.index()].right, given - share, family);
    }

    /// The children of the node that `top` becomes.
    [[nodiscard]] RAYPICK_NOINLINE Family family_of(Child top) const {
        Family family;
        gather(top, top.is_leaf() ? 1 : forks_[top.index()].width, family);
        return family;
    }

    [[nodiscard]] RAYPICK_NOINLINE std::size_t count_nodes(Child top) const {
        const Family family = family_of(top);
        std::size_t count = 1;
        for (unsigned slot = 0; slot < family.count; ++slot) {
            count += family.children[slot].is_leaf() ? 0 : count_nodes(family.children[slot]);
        }
        return count;
    }

    /// Siblings are numbered together, so that they are near one another in memory.
    template <Scalar T>
    RAYPICK_NOINLINE void fill(Node<T>* nodes, std::uint32_t& made, std::uint32_t index, Child top) const {
        const Family family = family_of(top);
        nodes[index].set_count(family.count);
        for (unsigned slot = 0; slot < family.count; ++slot) {
            const Child child = family.children[slot];
            nodes[index].children[slot] = child.is_leaf() ? child : Child::node(made);
            if (!child.is_leaf()) {
                nodes[made++] = Node<T>::empty({index, slot});
            }
        }
        for (unsigned slot = 0; slot < family.count; ++slot) {
            if (!family.children[slot].is_leaf()) {
                fill(nodes, made, nodes[index].children[slot].index(), family.children[slot]);
            }
        }
    }

    std::vector<Fork> forks_;
};

}  // namespace raypick::detail
