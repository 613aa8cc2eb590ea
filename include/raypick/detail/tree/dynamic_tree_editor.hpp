// Inserts, moves and removes the leaves of a DynamicTree.
//
// An edit is greedy and touches one path from the root. Each node counts the edits below it, and its subtree
// is rebuilt with the SAH once they amount to half its leaves. Such a rebuild handles at most a few thousand
// subtrees, so no edit pays for the whole scene. It only makes the tree better, so it is skipped if there is
// no memory for it. Moving or removing a leaf therefore cannot fail, and an insertion that fails changes
// nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <raypick/detail/failure.hpp>
#include <raypick/detail/tree/build.hpp>
#include <raypick/detail/tree/dynamic_tree.hpp>
#include <raypick/detail/tree/sah_splitter.hpp>

namespace raypick::detail {

template <Scalar T, template <class> class Storage>
class DynamicTreeEditor {
public:
    explicit DynamicTreeEditor(DynamicTree<T, Storage>& tree) : tree_(tree) {}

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

    /// Gets the nodes that the next `count` insertions by this editor may need.
    void reserve_insertions(std::size_t count) {
        promised_ = count;
        reserve_nodes(count);
    }

    /// Inserts a leaf, or moves it if it is already in the tree.
    void set(std::uint32_t leaf, const Aabb<T>& box) {
        if (!tree_.contains(leaf)) {
            prepare_insertion(leaf);
            update_ancestors(insert(leaf, box), +1);
            promised_ -= lesser<std::size_t>(promised_, 1);
        } else if (const NodeSlot location = tree_.leaf_slots[leaf];
                   location.node != 0 && encloses(tree_.nodes[location.node].bounds(), box)) {
            move_in_place(leaf, box);
        } else {
            reinsert(leaf, box);
        }
    }

    /// Moves a leaf to the best place for `box`, or leaves it in its slot if there is no memory for that.
    void reinsert(std::uint32_t leaf, const Aabb<T>& box) {
        if (attempt([&] { prepare_insertion(leaf); })) {
            remove(leaf);
            update_ancestors(insert(leaf, box), +1);
        } else {
            move_in_place(leaf, box);
        }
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
        tree_.set_box({location.node, last}, {});
        node.set_count(last);
        std::uint32_t lowest = location.node;
        if (last == 1 && location.node != 0) {
            // A node with one child only adds a level, so the child takes its place.
            attach(node.parent, node.children[0], node.box(0));
            tree_.set_box({location.node, 0}, {});
            release(location.node);
            lowest = node.parent.node;
        }
        update_ancestors(lowest, -1);
    }

    /// Rebuilds the whole tree, with its nodes in order and none free. If it throws, nothing has changed.
    void rebuild_all() {
        if (!tree_.nodes.empty()) {
            rebuild(0, no_index);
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
    /// A large subtree is rebuilt only once its number of leaves or its area has changed by this factor, in
    /// either direction. It is tuned, and trades the speed of rays against the time spent rebuilding.
    static constexpr double max_drift = 1.5;
    /// The share of a node's present area that does not count towards the cost of inserting into it. It is
    /// just under one, so that the smallest wins among nodes that need not grow.
    static constexpr double existing_area_discount = 0.99;
    /// What a node's memory is worth, in one piece's share of a rebuilt subtree's area. It is tuned: a higher
    /// charge makes fewer and fuller nodes, of which a ray meets more.
    static constexpr float node_charge = 4;

    struct Entry {
        Aabb<T> box;
        Child child;
    };

    static bool encloses(const Aabb<T>& outer, const Aabb<T>& inner) {
        return lesser(outer.lo, inner.lo) == outer.lo && greater(outer.hi, inner.hi) == outer.hi;
    }

    /// Makes sure that `count` nodes can be allocated.
    void reserve_nodes(std::size_t count) {
        const std::size_t size = tree_.nodes.size() + count - lesser(count, tree_.free_count.value);
        make_room(tree_.nodes, size);
        make_room(tree_.stats, size);
    }

    /// Does all that can fail in inserting a leaf. Every rebuild leaves that much room, so one may come
    /// between.
    void prepare_insertion(std::uint32_t leaf) {
        if (leaf >= tree_.leaf_slots.size()) {
            make_room(tree_.leaf_slots, leaf + std::size_t{1});
            tree_.leaf_slots.resize(leaf + std::size_t{1}, NodeSlot{no_index, 0});
        }
        reserve_nodes(1);
        if (tree_.nodes.empty()) {
            allocate();
        } else if (tree_.stats[0].height >= max_tree_depth) {
            rebuild_all();
        }
    }

    /// The node must have been reserved.
    std::uint32_t allocate() {
        std::uint32_t index = tree_.first_free;
        if (tree_.free_count.value > 0) {
            --tree_.free_count.value;
            tree_.first_free = tree_.stats[index].edits;
        } else {
            index = static_cast<std::uint32_t>(tree_.nodes.size());
            tree_.nodes.resize(index + std::size_t{1});
            tree_.stats.resize(index + std::size_t{1});
        }
        tree_.nodes[index] = Node<T>::empty({no_index, 0});
        tree_.stats[index] = {};
        return index;
    }

    void release(std::uint32_t index) {
        tree_.stats[index].edits = std::exchange(tree_.first_free, index);
        ++tree_.free_count.value;
    }

    void move_in_place(std::uint32_t leaf, const Aabb<T>& box) {
        tree_.set_box(tree_.leaf_slots[leaf], box);
        update_ancestors(tree_.leaf_slots[leaf].node, 0);
    }

    void attach(NodeSlot location, Child child, const Aabb<T>& box) {
        tree_.nodes[location.node].children[location.slot] = child;
        tree_.set_box(location, box);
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
            // If the rebuild is skipped, the next edit does not try it again.
            tree_.stats[due].edits = 0;
            attempt([&] { rebuild(due, max_rebuild_size); });
            for (index = due; index != no_index; index = tree_.nodes[index].parent.node) {
                refit_parent(index);
            }
        }
    }

    void refit_parent(std::uint32_t index) {
        if (const NodeSlot parent = tree_.nodes[index].parent; parent.node != no_index) {
            tree_.set_box(parent, tree_.nodes[index].bounds());
            tree_.stats[parent.node].height =
                greater(tree_.stats[parent.node].height, tree_.stats[index].height + 1);
        }
    }

    /// What lies below the nodes of a subtree that are to be replaced.
    struct Opened {
        std::vector<Entry> pieces;                      ///< Leaves and unopened subtrees.
        Deferred<std::vector<std::uint32_t>, T> nodes;  ///< The opened nodes. The first is the top.
    };

    /// Opens the subtree at `top`, largest nodes first, into at most about `limit` pieces.
    [[nodiscard]] Opened open_subtree(std::uint32_t top, std::uint32_t limit) const {
        const bool opens_all = tree_.stats[top].leaves <= limit;
        Opened opened;
        opened.pieces.reserve(lesser(tree_.stats[top].leaves, limit));
        // These are the nodes still to open, with their areas. They form a heap unless all will be opened.
        Deferred<std::vector<std::pair<double, std::uint32_t>>, T> unopened;
        for (std::uint32_t index = top;;) {
            const Node<T>& node = tree_.nodes[index];
            opened.nodes.push_back(index);
            for (unsigned slot = 0; slot < node.count(); ++slot) {
                if (node.children[slot].is_leaf()) {
                    opened.pieces.push_back({node.box(slot), node.children[slot]});
                } else {
                    unopened.emplace_back(half_area(node.box(slot)), node.children[slot].index());
                    prefetch_lines<sizeof(Node<float>) / cache_line>(
                        &tree_.nodes[node.children[slot].index()]);
                    if (!opens_all) {
                        std::push_heap(unopened.begin(), unopened.end());
                    }
                }
            }
            if (unopened.empty() || (!opens_all && opened.pieces.size() + unopened.size() >= limit)) {
                break;
            }
            if (!opens_all) {
                std::pop_heap(unopened.begin(), unopened.end());
            }
            index = unopened.back().second;
            unopened.pop_back();
        }
        for (const auto& [area, index] : unopened) {
            opened.pieces.push_back({tree_.nodes[index].bounds(), Child::node(index)});
        }
        return opened;
    }

    /// Returns a tree over `pieces`, by the SAH. Its leaves are their indices, and it has no boxes.
    static Buffer<Node<T>> plan(const std::vector<Entry>& pieces) {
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
        BuildBox bounds = BuildBox::of(items[0]);
        for (const BuildItem& item : items) {
            bounds.grow(BuildBox::of(item));
        }
        BinaryTree binary_tree(bounds.half_area() / static_cast<float>(items.size()) * node_charge);
        binary_tree.reserve(items.size());
        return binary_tree.collapse<T>(build_binary_tree(all, splitter, make_leaf, binary_tree).child);
    }

    /// Returns whether the whole tree would still have a level to spare, were `planned` put at `top`.
    [[nodiscard]] bool is_shallow_enough(std::uint32_t top, const Buffer<Node<T>>& planned,
                                         const std::vector<Entry>& pieces) const {
        std::uint32_t height = 0;
        for (const Entry& piece : pieces) {
            height = greater(height, piece.child.is_leaf() ? 0 : tree_.stats[piece.child.index()].height);
        }
        for (; top != 0; top = tree_.nodes[top].parent.node) {
            ++height;
        }
        return height + height_below(planned, 0) < max_tree_depth;
    }

    static std::uint32_t height_below(const Buffer<Node<T>>& nodes, std::uint32_t index) {
        std::uint32_t height = 0;
        for (unsigned slot = 0; slot < nodes[index].count(); ++slot) {
            const Child child = nodes[index].children[slot];
            height = greater(height, child.is_leaf() ? 0 : height_below(nodes, child.index()));
        }
        return height + 1;
    }

    /// Rebuilds the subtree at `top` over the pieces that `open_subtree` returns. Only the root may have a
    /// `limit` of `no_index`. If it throws, nothing has changed.
    void rebuild(std::uint32_t top, std::uint32_t limit) {
        const auto [pieces, old_nodes] = open_subtree(top, limit);
        if (pieces.empty()) {
            tree_.stats[top] = {};
            return;
        }
        const Buffer<Node<T>> planned = plan(pieces);
        if (limit != no_index && !is_shallow_enough(top, planned, pieces)) {
            return;
        }
        Deferred<std::vector<std::uint32_t>, T> node_indices(planned.size());
        const std::size_t needed = planned.size() + greater<std::size_t>(promised_, 1);
        reserve_nodes(needed - lesser(needed, old_nodes.size()));

        for (const std::uint32_t index : old_nodes) {
            for (unsigned slot = 0; tree_.area_cap != 0 && slot < tree_.nodes[index].count(); ++slot) {
                tree_.area -= tree_.capped_area(tree_.nodes[index].box(slot));
            }
            if (index != top) {
                release(index);
            }
        }
        if (limit == no_index) {
            // Every node but the root is free. Discarding them lets the new ones be allocated in order.
            tree_.nodes.resize(1);
            tree_.stats.resize(1);
            tree_.free_count = {};
        }
        // The loop runs backwards, so that children exist before their parents.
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

    DynamicTree<T, Storage>& tree_;
    std::size_t promised_ = 0;  ///< The insertions that nodes have been reserved for.
};

}  // namespace raypick::detail
