// Builds a binary tree, then gathers its nodes into eight-wide ones of the least total area, by the dynamic
// programme of Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide
// BVHs" (2017).
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include <raypick/bvh/buffer.hpp>
#include <raypick/bvh/node.hpp>
#include <raypick/bvh/split.hpp>

namespace raypick::detail {

/// The grouping of a tree, without its boxes.
class TreePlan {
public:
    /// `make_leaf(items)` returns a leaf's number if those items make one, as a single item always must.
    /// Past `heuristic_depth` a group is simply halved, which ends any input within 30 more levels.
    template <class MakeLeaf>
    TreePlan(std::span<BuildItem> items, std::uint32_t leaf_size, MakeLeaf&& make_leaf,
             unsigned heuristic_depth = max_tree_depth - 30)
        : heuristic_depth_(heuristic_depth) {
        if (!items.empty()) {
            Splitter splitter(leaf_size);
            forks_.reserve(items.size() * 3 / (2 * leaf_size));
            root_ = divide(BuildGroup::of(items), 0, splitter, make_leaf).child;
        }
    }

    /// The nodes, root first and parents before children, with their boxes still empty. There is always a
    /// root.
    template <Scalar T>
    [[nodiscard]] Buffer<Node<T>> nodes() const {
        Buffer<Node<T>> nodes;
        nodes.reserve(root_ && !root_->is_leaf() ? count_nodes(*root_) : 1);
        nodes.push_back(Node<T>::empty({no_index, 0}));
        if (root_) {
            fill(nodes, 0, *root_);
        }
        return nodes;
    }

private:
    struct Fork {
        Child left;
        Child right;
        /// Given n slots, `left_share[n - 1]` go to the left side. Zero: better to take one slot, as a node.
        std::array<std::uint8_t, node_width> left_share;
    };

    struct Subtree {
        BuildBox box;
        Child child;
        /// `area[n - 1]` is the least total area of its wide nodes, if its parent gives it n slots.
        std::array<float, node_width> area;
    };

    struct Family {
        std::array<Child, node_width> children{};
        std::uint32_t count = 0;
    };

    template <class MakeLeaf>
    Subtree divide(const BuildGroup& group, unsigned depth, Splitter& splitter, MakeLeaf& make_leaf) {
        const std::span<const BuildItem> items = group.items;
        if (const std::optional<std::uint32_t> leaf = make_leaf(items)) {
            BuildBox box = BuildBox::empty();
            for (const BuildItem& item : items) {
                box.grow(BuildBox::of(item));
            }
            return {box, Child::leaf(*leaf), {}};
        }
        const auto parts =
            depth < heuristic_depth_ && items.size() > 2 ? splitter.split(group) : group.halves();
        const Subtree left = divide(parts[0], depth + 1, splitter, make_leaf);
        const Subtree right = divide(parts[1], depth + 1, splitter, make_leaf);
        return join(left, right);
    }

    Subtree join(const Subtree& left, const Subtree& right) {
        Subtree joined{left.box, Child::node(forks_.size()), {}};
        joined.box.grow(right.box);
        Fork fork{left.child, right.child, {}};
        for (unsigned slots = 2; slots <= node_width; ++slots) {
            float least = unbounded<float>;
            unsigned best_share = 1;
            for (unsigned share = 1; share < slots; ++share) {
                const float area = left.area[share - 1] + right.area[slots - share - 1];
                best_share = area < least ? share : best_share;
                least = lesser(least, area);
            }
            joined.area[slots - 1] = least;
            fork.left_share[slots - 1] = static_cast<std::uint8_t>(best_share);
        }
        // The smallest float makes fewer nodes better where there is no area to tell by.
        joined.area[0] = joined.box.half_area() + tiny<float> + joined.area[node_width - 1];
        for (unsigned slots = 2; slots < node_width; ++slots) {
            const bool as_node = joined.area[0] < joined.area[slots - 1];
            fork.left_share[slots - 1] = as_node ? 0 : fork.left_share[slots - 1];
            joined.area[slots - 1] = lesser(joined.area[0], joined.area[slots - 1]);
        }
        forks_.push_back(fork);
        return joined;
    }

    void gather(Child child, unsigned slots, Family& family) const {
        const unsigned share = child.is_leaf() ? 0 : forks_[child.index()].left_share[slots - 1];
        if (share == 0) {
            family.children[family.count++] = child;
            return;
        }
        gather(forks_[child.index()].left, share, family);
        gather(forks_[child.index()].right, slots - share, family);
    }

    [[nodiscard]] std::size_t count_nodes(Child fork) const {
        Family family;
        gather(fork, node_width, family);
        std::size_t count = 1;
        for (unsigned slot = 0; slot < family.count; ++slot) {
            count += family.children[slot].is_leaf() ? 0 : count_nodes(family.children[slot]);
        }
        return count;
    }

    template <Scalar T>
    void fill(Buffer<Node<T>>& nodes, std::uint32_t index, Child fork) const {
        Family family;
        gather(fork, node_width, family);
        nodes[index].set_count(family.count);
        for (unsigned slot = 0; slot < family.count; ++slot) {
            const Child child = family.children[slot];
            nodes[index].children[slot] = child.is_leaf() ? child : Child::node(nodes.size());
            if (!child.is_leaf()) {
                nodes.push_back(Node<T>::empty({index, slot}));
            }
        }
        for (unsigned slot = 0; slot < family.count; ++slot) {
            if (!family.children[slot].is_leaf()) {
                fill(nodes, nodes[index].children[slot].index(), family.children[slot]);
            }
        }
    }

    unsigned heuristic_depth_;
    std::vector<Fork> forks_;
    std::optional<Child> root_;
};

/// Sets every box of a tree whose parents come before their children, and returns the sum of their
/// `half_area`. `leaf_box(leaf)` includes the margin.
template <Scalar T, class LeafBox>
double fit_boxes(std::span<Node<T>> nodes, LeafBox leaf_box) {
    double area = 0;
    for (std::size_t index = nodes.size(); index-- > 0;) {
        Node<T>& node = nodes[index];
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            const Child child = node.children[slot];
            const Aabb<T> box = child.is_leaf() ? leaf_box(child.index()) : nodes[child.index()].bounds();
            node.set_box(slot, box);
            area += half_area(box);
        }
    }
    return area;
}

}  // namespace raypick::detail
