// Moves a large share of a tree's leaves at once, and keeps the tree in good shape without a spike.
//
// The boxes are changed in place and the tree is refitted, which is far quicker than reinserting each leaf
// but makes it worse as they drift. A batch of most of the leaves then rebuilds it, which takes little longer
// than the batch does. For a smaller batch that would be a spike, so each of those reinserts a few of its
// leaves instead.
#pragma once

#include <optional>
#include <span>

#include <raypick/detail/scene/object_tree.hpp>
#include <raypick/detail/tree/bulk_area.hpp>
#include <raypick/detail/tree/dynamic_tree_editor.hpp>

namespace raypick::detail {

/// Call `set` for each leaf, and then `finish`. Nothing else may edit the tree in between. None of it can
/// fail.
template <Scalar T>
class BatchMove {
public:
    /// At most `count` leaves will be set.
    BatchMove(ObjectTree<T>& tree, std::size_t count)
        : tree_(tree), moves_most_(!tree.nodes.empty() && 2 * count > leaf_count()) {}

    /// The tree must contain the leaf. Returns false, and leaves it alone, if it is better reinserted.
    [[nodiscard]] bool set(std::uint32_t leaf, const Aabb<T>& box) {
        const NodeSlot location = tree_.leaf_slots[leaf];
        if (!moves_most_ && is_jump(location, box)) {
            return false;
        }
        if (moved_count_++ == 0) {
            const double share = static_cast<double>(tree_.sound_cost.leaves.value) / leaf_count();
            if (share > max_size_change || share * max_size_change < 1) {
                take_as_sound();
            }
        }
        tree_.set_box(location, box);
        return true;
    }

    /// `moved` lists the leaves that were set, and may also list those of other trees.
    void finish(std::span<const std::uint32_t> moved) {
        const double growth = moved_count_ > 0 ? refit() / tree_.sound_cost.cost : 1;
        if (growth > (moves_most_ ? worn_growth : spoilt_growth)) {
            if (attempt([this] { DynamicTreeEditor(tree_).rebuild_all(); })) {
                take_as_sound();
            }
        } else if (growth > worn_growth) {
            reinsert(moved, moved.size() / batches_per_repair);
        }
    }

private:
    /// The tree is repaired once its cost is above this multiple of the sound cost, and rebuilt in any case
    /// above the second. Both are tuned, and trade the speed of rays against that of moves.
    static constexpr double worn_growth = 1.25;
    static constexpr double spoilt_growth = 2.5;
    /// A repair reinserts every moved leaf over this many batches, which makes each of them up to twice as
    /// slow.
    static constexpr std::size_t batches_per_repair = 12;
    /// A tree's cost grows with its size, so the sound cost is measured again once that has changed by this
    /// factor.
    static constexpr double max_size_change = 1.25;

    [[nodiscard]] std::uint32_t leaf_count() const { return tree_.stats[0].leaves; }

    /// Whether a leaf moves further than its node is wide.
    [[nodiscard]] bool is_jump(NodeSlot location, const Aabb<T>& box) const {
        const Node<T>& node = tree_.nodes[location.node];
        return largest_magnitude(box.lo - node.box(location.slot).lo) >
               largest_magnitude(node.bounds().size());
    }

    void take_as_sound() {
        tree_.sound_cost.cost = refit();
        tree_.sound_cost.leaves.value = leaf_count();
    }

    /// Reinserts the next `count` of `moved`, going round.
    void reinsert(std::span<const std::uint32_t> moved, std::size_t count) {
        DynamicTreeEditor editor(tree_);
        for (; count > 0; --count) {
            if (const std::uint32_t leaf = moved[tree_.sound_cost.next_repair++ % moved.size()];
                tree_.contains(leaf)) {
                editor.reinsert(leaf, tree_.box_of(leaf));
            }
        }
    }

    /// Refits the tree, and returns how many nodes a ray that is aimed at its leaves is expected to meet.
    double refit() {
        const double cap = bulk_area(tree_.leaf_slots.size(), unbounded<double>, [this](std::size_t index) {
            const auto leaf = static_cast<std::uint32_t>(index);
            return tree_.contains(leaf) ? std::optional(convert_box<double>(tree_.box_of(leaf)).center())
                                        : std::nullopt;
        });
        const double area = refit_below(0, cap);
        return 1 + area / greater(lesser(cap, half_area(tree_.nodes[0].bounds())), tiny<double>);
    }

    /// Returns the total `half_area` of the nodes below `index`, each counted as at most `cap`.
    double refit_below(std::uint32_t index, double cap) {
        double area = 0;
        Node<T>& node = tree_.nodes[index];
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            if (const Child child = node.children[slot]; !child.is_leaf()) {
                prefetch_lines<sizeof(Node<float>) / cache_line>(&tree_.nodes[child.index()]);
            }
        }
        for (unsigned slot = 0; slot < node.count(); ++slot) {
            if (const Child child = node.children[slot]; !child.is_leaf()) {
                area += refit_below(child.index(), cap);
                node.set_box(slot, tree_.nodes[child.index()].bounds());
                area += lesser(half_area(node.box(slot)), cap);
            }
        }
        return area;
    }

    ObjectTree<T>& tree_;
    bool moves_most_;
    std::size_t moved_count_ = 0;
};

}  // namespace raypick::detail
