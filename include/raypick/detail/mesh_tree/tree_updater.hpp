// Adds elements to a tree and takes others out, in a time that follows their number.
//
// An update opens the leaves that lose an element, and the leaf nearest to each new one. It packs all their
// elements into new leaves, which then take the old ones' places.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/tree/dynamic_tree_editor.hpp>
#include <raypick/detail/tree/volume_traversal.hpp>

namespace raypick::detail {

/// Returns whether a new build is quicker than finding the leaves of so many changed elements.
template <Scalar T, class Leaf>
bool is_better_rebuilt(const ElementTree<T, Leaf>& tree, std::size_t changed_count) {
    return tree.nodes.empty() || changed_count > tree.used_leaf_count();
}

/// Makes the maps from elements to leaves and from leaves to nodes, unless the tree has them.
template <Scalar T, class Leaf>
void make_maps(ElementTree<T, Leaf>& tree) {
    if (!tree.leaf_of_element.empty()) {
        return;
    }
    DynamicTreeEditor(tree).adopt(tree.leaves.size());
    std::size_t first = 0;
    if constexpr (std::same_as<Leaf, PointLeaf<T>>) {
        // The spare lanes of a leaf are above any number.
        first = tree.size();
        for (const Leaf& leaf : tree.leaves) {
            first =
                lesser<std::size_t>(first, *std::min_element(leaf.primitives.begin(), leaf.primitives.end()));
        }
    }
    tree.leaf_of_element.reset(first, tree.size());
    for (std::uint32_t leaf = 0; leaf < tree.leaves.size(); ++leaf) {
        tree.leaf_of_element.set(tree.leaves[leaf].elements(), leaf);
    }
}

/// Sorts a list and removes its repeats.
RAYPICK_LAZY
void make_distinct(std::vector<std::uint32_t>& indices) {
    auto& list = deferred<Lazy>(indices);
    list.erase(std::unique(list.begin(), list.end()), list.end());
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
}

/// An element that is waiting for a leaf.
template <Scalar T>
struct LooseElement {
    Aabb<T> box;
    std::uint32_t index;
    double spacing;  ///< How wide a leaf is where the element lies, in the tree's units.
};

/// The calls come in this order: any of `remove` and `add`, then `gather`, then `commit`. Only `commit`
/// changes what the tree holds, and not if it throws. The tree must have nodes.
template <Scalar T, class Leaf>
class TreeUpdater {
public:
    explicit TreeUpdater(ElementTree<T, Leaf>& tree) : tree_(tree) { make_maps(tree); }

    /// Opens the leaf of an element, which `gather` must then leave out.
    void remove(std::uint32_t element) {
        if (const std::uint32_t leaf = tree_.leaf_of_element[element]; leaf != no_index) {
            opened_.push_back(nearby_ = leaf);
        }
    }

    void add(std::uint32_t element, const Aabb<T>& box) {
        const glm::dvec3 center(box.center());
        const auto distance_to = [&center](const Aabb<double>& other) {
            return largest_magnitude(center - clamped(center, other.lo, other.hi));
        };
        // Elements that change together mostly lie together, which saves the search.
        double least = nearby_ != no_index ? distance_to(box_of(nearby_)) : unbounded<double>;
        if (least > 0) {
            double limit = least;
            const auto visit = [&](std::uint32_t leaf) {
                nearby_ = leaf;
                least = distance_to(box_of(leaf));
                limit = least > 0 ? least : -1;
            };
            traverse_volume(tree_.nodes.data(), distance_to, visit, limit);
        }
        if (nearby_ != no_index) {
            opened_.push_back(nearby_);
        }
        const double spacing = nearby_ != no_index ? least + width_of(box_of(nearby_)) : 0;
        loose_.push_back({box, element, greater(spacing, width_of(convert_box<double>(box)))});
    }

    /// Takes the elements that stay from the opened leaves. `box_if_kept(leaf, lane)` returns an element's
    /// box, or nothing if it does not stay. Returns false if so many leaves are open that a new build is
    /// quicker.
    template <class BoxIfKept>
    [[nodiscard]] bool gather(BoxIfKept box_if_kept) {
        // An element takes about this many times as long to repack as to build.
        constexpr std::size_t relative_cost = 6;
        make_distinct(opened_);
        if (opened_.size() > node_width + tree_.used_leaf_count() / relative_cost) {
            return false;
        }
        for (const std::uint32_t index : opened_) {
            const Leaf& leaf = tree_.leaves[index];
            const double spacing = width_of(box_of(index));
            for (unsigned lane = 0; lane < leaf.elements().count(); ++lane) {
                if (const std::optional<Aabb<T>> box = box_if_kept(leaf, lane)) {
                    loose_.push_back({*box, leaf.elements().primitives[lane], spacing});
                }
            }
        }
        return true;
    }

    /// `pack(leaf, elements)` fills a leaf, or returns false if they do not fit, as a single one always must.
    /// `leaf_size` is as for `SahSplitter`.
    template <class Pack>
    void commit(std::size_t element_count, unsigned leaf_size, Pack pack) {
        if (!loose_.empty()) {
            const Vec3<T> origin =
                typical_point<T>(loose_.size(), [this](std::size_t i) { return loose_[i].box.center(); });
            Deferred<Buffer<BuildItem>, T> items(loose_.size());
            for (std::uint32_t i = 0; i < loose_.size(); ++i) {
                items[i] = BuildItem::create(loose_[i].box, origin, i);
            }
            SahSplitter splitter(leaf_size);
            pack_group(SahSplitter::root_group(items), splitter, pack);
        }
        replace_leaves(element_count);
    }

private:
    /// A new leaf is at most this many times as wide as those around it, so that the remnants of changes in
    /// different places do not share one. A lower value leaves more leaves half empty. It is tuned.
    static constexpr double max_widening = 2;

    static double width_of(const Aabb<double>& box) { return largest_magnitude(box.hi - box.lo); }

    [[nodiscard]] Aabb<double> box_of(std::uint32_t leaf) const {
        return convert_box<double>(tree_.box_of(leaf));
    }

    template <class Pack>
    void pack_group(const SahSplitter::Group& group, SahSplitter& splitter, Pack& pack) {
        const std::size_t count = group.items.size();
        std::optional<std::array<SahSplitter::Group, 2>> halves;
        if (count <= 2 * leaf_capacity) {
            std::array<LooseElement<T>, 2 * leaf_capacity> elements;
            Aabb<double> bounds;
            double least_spacing = unbounded<double>;
            double most_spacing = 0;
            for (std::size_t i = 0; i < count; ++i) {
                elements[i] = loose_[index_of(group.items[i])];
                bounds.grow(convert_box<double>(elements[i].box));
                least_spacing = lesser(least_spacing, elements[i].spacing);
                most_spacing = greater(most_spacing, elements[i].spacing);
            }
            if (Leaf leaf{}; count <= leaf_capacity &&
                             (count == 1 || width_of(bounds) <= max_widening * most_spacing) &&
                             pack(leaf, std::span<const LooseElement<T>>(elements.data(), count))) {
                packed_.push_back(leaf);
                return;
            }
            // A leaf that has merely overflowed is halved, as in a B-tree. The SAH might shave a sliver off
            // it each time that it grows.
            if (count <= 2 * target_leaf_size && width_of(bounds) <= max_widening * least_spacing) {
                const auto axis = static_cast<std::size_t>(major_axis(bounds.size()));
                KeyRange keys{unbounded<float>, -unbounded<float>};
                for (const BuildItem& item : group.items) {
                    keys = {lesser(keys.lo, item.key(axis)), greater(keys.hi, item.key(axis))};
                }
                halves = SahSplitter::Group{group.items}.split_lowest(count / 2, axis, keys);
            }
        }
        for (const SahSplitter::Group& part : halves ? *halves : splitter.split(group)) {
            pack_group(part, splitter, pack);
        }
    }

    void replace_leaves(std::size_t element_count) {
        const std::size_t vacant = tree_.free_leaves.size() + opened_.size();
        make_room(tree_.leaves, tree_.leaves.size() + packed_.size() - lesser(vacant, packed_.size()));
        make_room(tree_.leaf_slots, tree_.leaves.capacity());
        make_room(tree_.free_leaves, vacant + 1);
        DynamicTreeEditor editor(tree_);
        editor.reserve_insertions(packed_.size());
        tree_.leaf_of_element.resize(greater(tree_.size(), element_count));
        // All that is needed has been had. The one exception is a tree that reaches its depth limit because
        // no subtree could be rebuilt, and then cannot be rebuilt whole either.
        OnFailure failure([this] { tree_.clear(); });
        for (const std::uint32_t leaf : opened_) {
            tree_.leaf_of_element.set(tree_.leaves[leaf].elements(), no_index);
            tree_.leaves[leaf].clear();
            tree_.free_leaves.push_back(leaf);
            editor.remove(leaf);
        }
        tree_.element_count.value = element_count;
        tree_.leaf_of_element.resize(element_count);
        for (const Leaf& leaf : packed_) {
            if (tree_.free_leaves.empty()) {
                tree_.free_leaves.push_back(static_cast<std::uint32_t>(tree_.leaves.size()));
                tree_.leaves.emplace_back();
            }
            const std::uint32_t index = tree_.free_leaves.back();
            tree_.free_leaves.pop_back();
            tree_.leaves[index] = leaf;
            tree_.leaf_of_element.set(leaf.elements(), index);
            editor.set(index, with_margin(leaf.bounds()));
        }
        failure.dismiss();
        if (tree_.nodes[0].used == 0) {
            tree_.clear();
        }
    }

    ElementTree<T, Leaf>& tree_;
    Deferred<std::vector<std::uint32_t>, T> opened_;
    std::uint32_t nearby_ = no_index;  ///< The leaf that was opened last.
    std::vector<LooseElement<T>> loose_;
    Buffer<Leaf> packed_;
};

}  // namespace raypick::detail
