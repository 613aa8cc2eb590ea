// Adds, moves and removes the leaves of a DynamicTree.
//
// An edit is greedy and touches one path from the root. Each node counts the edits below it, and is regrouped
// by the builder once they amount to half its size. A regrouping opens at most a few thousand subtrees, so no
// edit ever pays for the whole scene.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <raypick/detail/tree/area_splitter.hpp>
#include <raypick/detail/tree/build.hpp>
#include <raypick/detail/tree/dynamic_tree.hpp>

namespace raypick::detail {

template <Scalar T>
class DynamicTreeEditor {
public:
    explicit DynamicTreeEditor(DynamicTree<T>& tree) : tree_(tree) {}

    /// Adds a leaf, or moves it.
    void set(std::uint32_t leaf, const Aabb<T>& box) {
        if (tree_.contains(leaf)) {
            const NodeSlot place = tree_.leaf_slots[leaf];
            // A small move stays among the same neighbours.
            if (place.node != 0 && encloses(tree_.nodes[place.node].bounds(), box)) {
                tree_.nodes[place.node].set_box(place.slot, box);
                climb(place.node, 0);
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
        climb(insert(leaf, box), +1);
    }

    void remove(std::uint32_t leaf) {
        if (!tree_.contains(leaf)) {
            return;
        }
        const NodeSlot place = std::exchange(tree_.leaf_slots[leaf], {no_index, 0});
        Node<T>& node = tree_.nodes[place.node];
        const unsigned last = node.count() - 1;
        if (place.slot != last) {
            attach(place, node.children[last], node.box(last));
        }
        node.set_box(last, {});
        node.set_count(last);
        std::uint32_t lowest = place.node;
        if (last == 1 && place.node != 0) {
            // A node with one child only gets in the way.
            attach(node.parent, node.children[0], node.box(0));
            tree_.free_nodes.push_back(place.node);
            lowest = node.parent.node;
        }
        climb(lowest, -1);
    }

    /// For moving many leaves at once: `stage` each one that the tree contains, then `settle`.
    void stage(std::uint32_t leaf, const Aabb<T>& box) {
        tree_.nodes[tree_.leaf_slots[leaf].node].set_box(tree_.leaf_slots[leaf].slot, box);
    }

    /// Refits every box, and starts afresh once that has made the tree a good deal worse.
    void settle() {
        if (!tree_.nodes.empty() && cost_after_refit() > 1.3 * tree_.fresh_cost) {
            regroup(0, no_index);
            tree_.fresh_cost = cost_after_refit();
        }
    }

private:
    static constexpr std::uint32_t most_to_regroup = 4096;
    /// Leaves room under `max_tree_depth` for the edits that follow a full regrouping.
    static constexpr int free_levels = 32;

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

    void attach(NodeSlot place, Child child, const Aabb<T>& box) {
        tree_.nodes[place.node].children[place.slot] = child;
        tree_.nodes[place.node].set_box(place.slot, box);
        (child.is_leaf() ? tree_.leaf_slots[child.index()] : tree_.nodes[child.index()].parent) = place;
    }

    /// Takes the first free slot on the way down, which adds the least area. Returns the node that has it.
    std::uint32_t insert(std::uint32_t leaf, const Aabb<T>& box) {
        std::uint32_t index = 0;
        while (tree_.nodes[index].count() == node_width) {
            const NodeSlot place{index, cheapest_slot(tree_.nodes[index], box)};
            const Child child = tree_.nodes[index].children[place.slot];
            if (child.is_leaf()) {
                const Aabb<T> neighbour = tree_.nodes[index].box(place.slot);
                index = allocate();
                attach(place, Child::node(index), neighbour);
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

    static unsigned cheapest_slot(const Node<T>& node, const Aabb<T>& box) {
        unsigned best = 0;
        double least = unbounded<double>;
        for (unsigned slot = 0; slot < node_width; ++slot) {
            Aabb<T> grown = node.box(slot);
            // Joining a leaf makes a whole new node. Joining a node adds only its growth, and a little of its
            // size tells apart those that need not grow.
            const double kept = node.children[slot].is_leaf() ? 0 : 0.99 * half_area(grown);
            grown.grow(box);
            const double cost = half_area(grown) - kept;
            best = cost < least ? slot : best;
            least = lesser(least, cost);
        }
        return best;
    }

    /// A subtree too large to take apart wholly is regrouped in pieces that overlap, which blurs it a little
    /// each time. That is worth it only when it has grown, shrunk or spread, not when its leaves merely come
    /// and go.
    [[nodiscard]] bool is_due(std::uint32_t index) const {
        const SubtreeStats& stats = tree_.stats[index];
        if (stats.edits <= node_width + stats.leaves / 2) {
            return false;
        }
        const auto differs = [](double a, double b) { return greater(a, b) > 1.5 * lesser(a, b); };
        return stats.leaves <= most_to_regroup || differs(stats.leaves, stats.leaves_then) ||
               differs(half_area(tree_.nodes[index].bounds()), stats.area_then);
    }

    /// Carries a change of `added` leaves in a node up to the root, then regroups the highest node that is
    /// due.
    void climb(std::uint32_t index, int added) {
        std::uint32_t due = no_index;
        std::uint32_t regroupable = no_index;
        for (; index != no_index; index = tree_.nodes[index].parent.node) {
            SubtreeStats& stats = tree_.stats[index];
            stats.leaves += static_cast<std::uint32_t>(added);
            stats.edits += added != 0 ? 1 : 0;
            due = is_due(index) ? index : due;
            regroupable = stats.leaves <= most_to_regroup ? index : regroupable;
            report_to_parent(index);
        }
        // Regrouping the top renews the nodes in the middle, and their counts, but not what is below them. So
        // now and then the largest subtree around an edit that can be regrouped whole takes a turn.
        if (added != 0 && ++tree_.edits % (most_to_regroup / 4) == 0 && regroupable != no_index) {
            due = regroupable;
        }
        if (due != no_index) {
            regroup(due, most_to_regroup);
            for (index = due; index != no_index; index = tree_.nodes[index].parent.node) {
                report_to_parent(index);
            }
        }
        if (tree_.stats[0].height > max_tree_depth) {
            regroup(0, no_index);
        }
    }

    void report_to_parent(std::uint32_t index) {
        if (const NodeSlot parent = tree_.nodes[index].parent; parent.node != no_index) {
            tree_.nodes[parent.node].set_box(parent.slot, tree_.nodes[index].bounds());
            tree_.stats[parent.node].height =
                greater(tree_.stats[parent.node].height, tree_.stats[index].height + 1);
        }
    }

    /// Takes the subtree at `top` apart, largest nodes first, into about `limit` pieces at most. Only the
    /// root may have `no_index` for a limit.
    std::vector<Entry> take_apart(std::uint32_t top, std::uint32_t limit) {
        const bool wholly = tree_.stats[top].leaves <= limit;
        std::vector<Entry> pieces;
        pieces.reserve(lesser(tree_.stats[top].leaves, limit));
        // The nodes still to open, with their areas. It is a heap, unless all will be opened.
        Deferred<std::vector<std::pair<double, std::uint32_t>>, T> closed;
        for (std::uint32_t index = top;;) {
            const Node<T>& node = tree_.nodes[index];
            for (unsigned slot = 0; slot < node.count(); ++slot) {
                if (node.children[slot].is_leaf()) {
                    pieces.push_back({node.box(slot), node.children[slot]});
                } else {
                    closed.emplace_back(half_area(node.box(slot)), node.children[slot].index());
                    prefetch_lines<8>(&tree_.nodes[node.children[slot].index()]);
                    if (!wholly) {
                        std::push_heap(closed.begin(), closed.end());
                    }
                }
            }
            if (closed.empty() || (!wholly && pieces.size() + closed.size() >= limit)) {
                break;
            }
            if (!wholly) {
                std::pop_heap(closed.begin(), closed.end());
            }
            index = closed.back().second;
            closed.pop_back();
            tree_.free_nodes.push_back(index);
        }
        for (const auto& [area, index] : closed) {
            pieces.push_back({tree_.nodes[index].bounds(), Child::node(index)});
        }
        return pieces;
    }

    void regroup(std::uint32_t top, std::uint32_t limit) {
        const std::vector<Entry> pieces = take_apart(top, limit);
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
        const auto single = [](std::span<const BuildItem> group) {
            return group.size() == 1 ? std::optional(PlannedLeaf{BuildBox::of(group[0]), number_of(group[0])})
                                     : std::nullopt;
        };
        AreaSplitter splitter(1);
        AreaSplitter::Group all = AreaSplitter::group_of(items);
        all.free_levels = free_levels;
        BinaryTree forks;
        forks.reserve(items.size());
        const Buffer<Node<T>> planned = forks.nodes<T>(divide(all, splitter, single, forks).child);

        if (limit == no_index) {
            // Every node but the root is free, and taking them afresh takes them in order.
            tree_.nodes.resize(1);
            tree_.stats.resize(1);
            tree_.free_nodes.clear();
        }
        // Backwards, so that children exist before their parents.
        Deferred<std::vector<std::uint32_t>, T> made(planned.size());
        for (std::size_t i = planned.size(); i-- > 0;) {
            const std::uint32_t index = made[i] = i == 0 ? top : allocate();
            tree_.nodes[index].clear_boxes();
            tree_.nodes[index].used = planned[i].used;
            SubtreeStats stats;
            for (unsigned slot = 0; slot < planned[i].count(); ++slot) {
                const Child child = planned[i].children[slot];
                const Entry entry = child.is_leaf() ? pieces[child.index()]
                                                    : Entry{tree_.nodes[made[child.index()]].bounds(),
                                                            Child::node(made[child.index()])};
                attach({index, slot}, entry.child, entry.box);
                const SubtreeStats below =
                    entry.child.is_leaf() ? SubtreeStats{1, 0, 0} : tree_.stats[entry.child.index()];
                stats.leaves += below.leaves;
                stats.height = greater(stats.height, below.height + 1);
            }
            stats.leaves_then = stats.leaves;
            stats.area_then = half_area(tree_.nodes[index].bounds());
            tree_.stats[index] = stats;
        }
    }

    /// Returns the total area of the nodes below `index`.
    double refit(std::uint32_t index) {
        double area = 0;
        Node<T>& node = tree_.nodes[index];
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            if (const Child child = node.children[slot]; !child.is_leaf()) {
                area += refit(child.index());
                node.set_box(slot, tree_.nodes[child.index()].bounds());
                area += half_area(node.box(slot));
            }
        }
        return area;
    }

    /// How many nodes a random line through the root is expected to meet.
    double cost_after_refit() {
        const double area = refit(0);
        return 1 + area / greater(half_area(tree_.nodes[0].bounds()), tiny<double>);
    }

    DynamicTree<T>& tree_;
};

}  // namespace raypick::detail
