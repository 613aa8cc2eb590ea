// Inserts, moves and removes the leaves of a DynamicTree.
//
// An edit is greedy and touches one path from the root. Each node counts the edits below it, and its subtree
// is rebuilt with the SAH once they amount to half its leaves. Such a rebuild handles at most a few thousand
// subtrees, so no edit pays for the whole scene.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <raypick/detail/tree/build.hpp>
#include <raypick/detail/tree/dynamic_tree.hpp>
#include <raypick/detail/tree/sah_splitter.hpp>

namespace raypick::detail {

template <Scalar T>
class DynamicTreeEditor {
public:
    explicit DynamicTreeEditor(DynamicTree<T>& tree) : tree_(tree), keeps_area_(tree.area != 0) {}

    /// Fills in `stats` and `leaf_slots`, for a tree that has only its `nodes`.
    void adopt(std::size_t leaf_count) {
        tree_.stats.resize(tree_.nodes.size());
        tree_.leaf_slots.resize(leaf_count);
        // A tree that has only been built has parents before their children.
        for (auto index = static_cast<std::uint32_t>(tree_.nodes.size()); index-- > 0;) {
            for (unsigned slot = 0; slot < tree_.nodes[index].count(); ++slot) {
                if (const Child child = tree_.nodes[index].children[slot]; child.is_leaf()) {
                    tree_.leaf_slots[child.index()] = {index, slot};
                }
            }
            reset_stats(index);
        }
    }

    /// Inserts a leaf, or moves it if it is already in the tree.
    void set(std::uint32_t leaf, const Aabb<T>& box) {
        if (tree_.contains(leaf)) {
            const NodeSlot location = tree_.leaf_slots[leaf];
            // A leaf that stays within its node's bounds keeps its slot.
            if (location.node != 0 && encloses(tree_.nodes[location.node].bounds(), box)) {
                set_box(location, box);
                update_ancestors(location.node, 0);
                return;
            }
            remove(leaf);
        }
        if (tree_.nodes.empty()) {
            allocate();
        }
        if (leaf >= tree_.leaf_slots.size()) {
            tree_.leaf_slots.resize(leaf + std::size_t{1}, {no_index, 0});
        }
        update_ancestors(insert(leaf, box), +1);
    }

    void remove(std::uint32_t leaf) {
        if (!tree_.contains(leaf)) {
            return;
        }
        const NodeSlot location = std::exchange(tree_.leaf_slots[leaf], {no_index, 0});
        Node<T>& node = tree_.nodes[location.node];
        const unsigned last = node.count() - 1;
        if (location.slot != last) {
            attach(location, node.children[last], node.box(last));
        }
        set_box({location.node, last}, {});
        node.set_count(last);
        std::uint32_t lowest = location.node;
        if (last == 1 && location.node != 0) {
            // A node with one child only adds a level, so the child takes its place.
            attach(node.parent, node.children[0], node.box(0));
            set_box({location.node, 0}, {});
            tree_.free_nodes.push_back(location.node);
            lowest = node.parent.node;
        }
        update_ancestors(lowest, -1);
    }

    /// Sets the box of a leaf that the tree contains, without refitting its ancestors. To move many leaves at
    /// once, call this for each and then call `refit_all`.
    void set_box_deferred(std::uint32_t leaf, const Aabb<T>& box) { set_box(tree_.leaf_slots[leaf], box); }

    /// Refits every box, and rebuilds the whole tree if its SAH cost has grown too much.
    void refit_all() {
        if (!tree_.nodes.empty() && cost_after_refit() > max_cost_growth * tree_.cost_at_rebuild) {
            rebuild(0, no_index);
            tree_.cost_at_rebuild = cost_after_refit();
        }
    }

private:
    /// The most subtrees that one edit rebuilds over. More give a better tree and a slower worst edit.
    static constexpr std::uint32_t max_rebuild_size = 4096;
    /// A small subtree is rebuilt whole once in this many edits. It is tuned: doing so more often keeps the
    /// bottom of the tree better and makes the average edit slower.
    static constexpr std::uint32_t local_rebuild_interval = max_rebuild_size / 4;
    /// A rebuild's limit on SAH levels. It leaves room under `max_tree_depth` for the edits that follow.
    static constexpr int rebuild_depth_budget = 32;
    /// `refit_all` rebuilds once the SAH cost is this multiple of `cost_at_rebuild`. It is tuned, and trades
    /// the speed of rays against the time spent rebuilding.
    static constexpr double max_cost_growth = 1.3;
    /// A large subtree is rebuilt only once its number of leaves or its area has changed by this factor, in
    /// either direction. It is tuned, and makes the same trade.
    static constexpr double max_drift = 1.5;
    /// The share of a node's present area that does not count towards the cost of inserting into it. It is
    /// just under one, so that the smallest wins among nodes that need not grow.
    static constexpr double existing_area_discount = 0.99;

    struct Entry {
        Aabb<T> box;
        Child child;
    };

    static bool encloses(const Aabb<T>& outer, const Aabb<T>& inner) {
        return lesser(outer.lo, inner.lo) == outer.lo && greater(outer.hi, inner.hi) == outer.hi;
    }

    std::uint32_t allocate() {
        if (tree_.free_nodes.empty()) {
            tree_.free_nodes.push_back(static_cast<std::uint32_t>(tree_.nodes.size()));
            tree_.nodes.emplace_back();
            tree_.stats.emplace_back();
        }
        const std::uint32_t index = tree_.free_nodes.back();
        tree_.free_nodes.pop_back();
        tree_.nodes[index] = Node<T>::empty({no_index, 0});
        tree_.stats[index] = {};
        return index;
    }

    RAYPICK_INLINE void set_box(NodeSlot location, const Aabb<T>& box) {
        Node<T>& node = tree_.nodes[location.node];
        if (keeps_area_) {
            tree_.area += half_area(box) - half_area(node.box(location.slot));
        }
        node.set_box(location.slot, box);
    }

    void attach(NodeSlot location, Child child, const Aabb<T>& box) {
        tree_.nodes[location.node].children[location.slot] = child;
        set_box(location, box);
        (child.is_leaf() ? tree_.leaf_slots[child.index()] : tree_.nodes[child.index()].parent) = location;
    }

    /// Puts a leaf in the first free slot on the cheapest path down, and returns the node that has that slot.
    std::uint32_t insert(std::uint32_t leaf, const Aabb<T>& box) {
        std::uint32_t index = 0;
        while (tree_.nodes[index].count() == node_width) {
            const NodeSlot location{index, cheapest_slot(tree_.nodes[index], box)};
            const Child child = tree_.nodes[index].children[location.slot];
            if (child.is_leaf()) {
                const Aabb<T> neighbour = tree_.nodes[index].box(location.slot);
                index = allocate();
                attach(location, Child::node(index), neighbour);
                attach({index, 0}, child, neighbour);
                tree_.nodes[index].set_count(1);
                tree_.stats[index].leaves = 1;
            } else {
                index = child.index();
            }
        }
        const unsigned slot = tree_.nodes[index].count();
        attach({index, slot}, Child::leaf(leaf), box);
        tree_.nodes[index].set_count(slot + 1);
        return index;
    }

    /// Returns the slot of a full node under which `box` adds the least surface area.
    static unsigned cheapest_slot(const Node<T>& node, const Aabb<T>& box) {
        unsigned best = 0;
        double least = unbounded<double>;
        for (unsigned slot = 0; slot < node_width; ++slot) {
            Aabb<T> grown = node.box(slot);
            // Pairing the box with a leaf makes a new node, whose whole area counts. Inserting it into a node
            // costs little more than the node's growth.
            const double discount =
                node.children[slot].is_leaf() ? 0 : existing_area_discount * half_area(grown);
            grown.grow(box);
            const double cost = half_area(grown) - discount;
            best = cost < least ? slot : best;
            least = lesser(least, cost);
        }
        return best;
    }

    /// Returns whether the subtree at `index` should be rebuilt. One that is too large to rebuild from its
    /// leaves is rebuilt from smaller subtrees that overlap, which makes it a little worse each time. That
    /// pays only when it has grown, shrunk or spread, and not when its leaves merely come and go.
    [[nodiscard]] bool needs_rebuild(std::uint32_t index) const {
        const SubtreeStats& stats = tree_.stats[index];
        if (stats.edits <= node_width + stats.leaves / 2) {
            return false;
        }
        const auto differs = [](double a, double b) { return greater(a, b) > max_drift * lesser(a, b); };
        return stats.leaves <= max_rebuild_size || differs(stats.leaves, stats.leaves_at_rebuild) ||
               differs(half_area(tree_.nodes[index].bounds()), stats.area_at_rebuild);
    }

    /// Refits the path from node `index` to the root and adds `added` to its leaf counts. It then rebuilds
    /// the highest subtree on that path that needs it.
    void update_ancestors(std::uint32_t index, int added) {
        std::uint32_t due = no_index;
        std::uint32_t largest_small_subtree = no_index;
        for (; index != no_index; index = tree_.nodes[index].parent.node) {
            SubtreeStats& stats = tree_.stats[index];
            stats.leaves += static_cast<std::uint32_t>(added);
            stats.edits += added != 0 ? 1 : 0;
            due = needs_rebuild(index) ? index : due;
            largest_small_subtree = stats.leaves <= max_rebuild_size ? index : largest_small_subtree;
            refit_parent(index);
        }
        // Rebuilding the top of the tree resets the edit counts of the middle nodes without improving what is
        // below them. So, at intervals, an edit rebuilds the largest subtree around it that can be rebuilt
        // from its leaves.
        if (added != 0 && ++tree_.edits % local_rebuild_interval == 0 && largest_small_subtree != no_index) {
            due = largest_small_subtree;
        }
        if (due != no_index) {
            rebuild(due, max_rebuild_size);
            for (index = due; index != no_index; index = tree_.nodes[index].parent.node) {
                refit_parent(index);
            }
        }
        if (tree_.stats[0].height > max_tree_depth) {
            rebuild(0, no_index);
        }
    }

    void refit_parent(std::uint32_t index) {
        if (const NodeSlot parent = tree_.nodes[index].parent; parent.node != no_index) {
            set_box(parent, tree_.nodes[index].bounds());
            tree_.stats[parent.node].height =
                greater(tree_.stats[parent.node].height, tree_.stats[index].height + 1);
        }
    }

    /// Opens the subtree at `top`, largest nodes first, and returns at most about `limit` leaves and unopened
    /// subtrees. Only the root may have a `limit` of `no_index`.
    std::vector<Entry> open_subtree(std::uint32_t top, std::uint32_t limit) {
        const bool opens_all = tree_.stats[top].leaves <= limit;
        std::vector<Entry> pieces;
        pieces.reserve(lesser(tree_.stats[top].leaves, limit));
        // These are the nodes still to open, with their areas. They form a heap unless all will be opened.
        Deferred<std::vector<std::pair<double, std::uint32_t>>, T> unopened;
        for (std::uint32_t index = top;;) {
            const Node<T>& node = tree_.nodes[index];
            for (unsigned slot = 0; slot < node.count(); ++slot) {
                tree_.area -= keeps_area_ ? half_area(node.box(slot)) : 0;
                if (node.children[slot].is_leaf()) {
                    pieces.push_back({node.box(slot), node.children[slot]});
                } else {
                    unopened.emplace_back(half_area(node.box(slot)), node.children[slot].index());
                    prefetch_lines<sizeof(Node<float>) / cache_line>(
                        &tree_.nodes[node.children[slot].index()]);
                    if (!opens_all) {
                        std::push_heap(unopened.begin(), unopened.end());
                    }
                }
            }
            if (unopened.empty() || (!opens_all && pieces.size() + unopened.size() >= limit)) {
                break;
            }
            if (!opens_all) {
                std::pop_heap(unopened.begin(), unopened.end());
            }
            index = unopened.back().second;
            unopened.pop_back();
            tree_.free_nodes.push_back(index);
        }
        for (const auto& [area, index] : unopened) {
            pieces.push_back({tree_.nodes[index].bounds(), Child::node(index)});
        }
        return pieces;
    }

    /// Rebuilds the subtree at `top` with the SAH, over the pieces that `open_subtree` returns.
    void rebuild(std::uint32_t top, std::uint32_t limit) {
        const std::vector<Entry> pieces = open_subtree(top, limit);
        if (pieces.empty()) {
            tree_.stats[top] = {};
            return;
        }
        const Vec3<T> origin =
            typical_point<T>(pieces.size(), [&](std::size_t i) { return pieces[i].box.center(); });
        Deferred<Buffer<BuildItem>, T> items(pieces.size());
        for (std::uint32_t i = 0; i < pieces.size(); ++i) {
            items[i] = BuildItem::create(pieces[i].box, origin, i);
        }
        const auto make_leaf = [](std::span<const BuildItem> group) {
            return group.size() == 1 ? std::optional(PlannedLeaf{BuildBox::of(group[0]), index_of(group[0])})
                                     : std::nullopt;
        };
        SahSplitter splitter(1);
        SahSplitter::Group all = SahSplitter::root_group(items);
        all.depth_budget = rebuild_depth_budget;
        BinaryTree binary_tree;
        binary_tree.reserve(items.size());
        const Buffer<Node<T>> planned =
            binary_tree.collapse<T>(build_binary_tree(all, splitter, make_leaf, binary_tree).child);

        if (limit == no_index) {
            // Every node but the root is free. Discarding them lets the new ones be allocated in order.
            tree_.nodes.resize(1);
            tree_.stats.resize(1);
            tree_.free_nodes.clear();
        }
        // The loop runs backwards, so that children exist before their parents.
        Deferred<std::vector<std::uint32_t>, T> node_indices(planned.size());
        for (std::size_t i = planned.size(); i-- > 0;) {
            const std::uint32_t index = node_indices[i] = i == 0 ? top : allocate();
            tree_.nodes[index].clear_boxes();
            tree_.nodes[index].used = planned[i].used;
            for (unsigned slot = 0; slot < planned[i].count(); ++slot) {
                const Child child = planned[i].children[slot];
                const Entry entry = child.is_leaf() ? pieces[child.index()]
                                                    : Entry{tree_.nodes[node_indices[child.index()]].bounds(),
                                                            Child::node(node_indices[child.index()])};
                attach({index, slot}, entry.child, entry.box);
            }
            reset_stats(index);
        }
    }

    /// Sets the counts of a node that has just been built, from those of its children.
    void reset_stats(std::uint32_t index) {
        const Node<T>& node = tree_.nodes[index];
        SubtreeStats stats;
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            const Child child = node.children[slot];
            const SubtreeStats below = child.is_leaf() ? SubtreeStats{1, 0, 0} : tree_.stats[child.index()];
            stats.leaves += below.leaves;
            stats.height = greater(stats.height, below.height + 1);
        }
        stats.leaves_at_rebuild = stats.leaves;
        stats.area_at_rebuild = half_area(node.bounds());
        tree_.stats[index] = stats;
    }

    /// Refits the subtree at `index`, and returns the total `half_area` of the nodes below it.
    double refit(std::uint32_t index) {
        double area = 0;
        Node<T>& node = tree_.nodes[index];
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            if (const Child child = node.children[slot]; !child.is_leaf()) {
                area += refit(child.index());
                set_box({index, slot}, tree_.nodes[child.index()].bounds());
                area += half_area(node.box(slot));
            }
        }
        return area;
    }

    /// Refits the tree and returns its SAH cost: how many nodes a random line through the root is expected to
    /// meet.
    double cost_after_refit() {
        const double area = refit(0);
        return 1 + area / greater(half_area(tree_.nodes[0].bounds()), tiny<double>);
    }

    DynamicTree<T>& tree_;
    bool keeps_area_;
};

}  // namespace raypick::detail
