// Builds a mesh's tree in tasks. How the work is cut up depends on the mesh alone, so every executor makes
// the same tree.
#pragma once

#include <vector>

#include <raypick/detail/mesh_tree/index_prefetch.hpp>
#include <raypick/detail/mesh_tree/leaf_packer.hpp>
#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/mesh_tree/tree_cost.hpp>
#include <raypick/detail/tasks.hpp>
#include <raypick/detail/tree/build.hpp>
#include <raypick/detail/tree/sah_splitter.hpp>

namespace raypick::detail {

/// Sets `item` to the bounds of a triangle, relative to `origin`, which is zero in `float`. Returns false if
/// the triangle is not finite.
template <Scalar T, class Item>
RAYPICK_INLINE bool set_item(Item& item, const VertexView<Vec3<T>>& positions,
                             const std::array<std::size_t, 3>& corners, const Vec3<T>& origin,
                             std::uint32_t primitive) {
    const auto lanes_of = [&](std::size_t vertex) {
        const glm::vec3 at(positions[vertex] - (std::same_as<T, float> ? Vec3<T>(0) : origin));
        return BaseLanes::of(at.x, at.y, at.z, std::bit_cast<float>(primitive | item_tag));
    };
    const auto within_limit = [](const BaseLanes& corner) {
        return lesser(greater(corner, BaseLanes::splat(-max_item_coordinate)),
                      BaseLanes::splat(max_item_coordinate));
    };
    const BaseLanes a = lanes_of(corners[0]);
    const BaseLanes b = lanes_of(corners[1]);
    const BaseLanes c = lanes_of(corners[2]);
    const auto sizes = values_of(magnitude(a) + magnitude(b) + magnitude(c));
    if (magnitude_bits(sizes[0] + sizes[1] + sizes[2]) < std::bit_cast<std::uint32_t>(max_item_coordinate)) {
        item.set_from_triangle(a, b, c);
        return true;
    }
    item.set_from_triangle(within_limit(a), within_limit(b), within_limit(c));
    return is_finite(positions[corners[0]]) && is_finite(positions[corners[1]]) &&
           is_finite(positions[corners[2]]);
}

template <Scalar T, class Splitter = SahSplitter>
class MeshBuilder {
public:
    /// `mesh` and `executor` must outlive the builder. Only the finished tree comes from `allocator`, and
    /// only on the calling thread.
    MeshBuilder(const MeshView<T>& mesh, const Executor& executor, AllocatorView allocator,
                Sharing sharing = Sharing::by_index_or_position)
        : mesh_(mesh), executor_(executor), allocator_(allocator), sharing_(sharing) {}

    /// Builds the tree. It fails wherever `mesh.validate()` does.
    RAYPICK_NOINLINE Result<MeshTree<T>> build() {
        MeshTree<T> tree(allocator_);
        tree.element_count.value = mesh_.triangle_count();
        tree.front_face = mesh_.options().front_face;
        if (tree.size() > max_triangles || !make_items()) {
            return mesh_.validate().error();
        }
        if (!items_.empty()) {
            make_branches();
            scratch_.resize(first_scratch(items_.size()));
            run_tasks(executor_,
                      {branches_.size(), [this](std::size_t index) { build_branch(branches_[index]); }});
            items_ = Buffer<Item>();
            assemble(tree);
        }
        return tree;
    }

private:
    using Item = typename Splitter::Item;

    /// A task takes about this many triangles or more, so that its work outweighs the cost of scheduling it.
    /// The number is tuned.
    static constexpr std::size_t task_grain = 512;
    /// A large mesh is split into at least this many subtrees. More would balance threads better, but each
    /// level of splitting is one more round of tasks to wait for. The number is tuned.
    static constexpr std::size_t min_subtree_tasks = 64;
    /// Scratch space has one leaf for this many triangles, which is enough for leaves that are half full.
    /// More space would take more memory during a build, and less would send more leaves to
    /// `Branch::overflow`.
    static constexpr std::size_t items_per_scratch_leaf = 8;
    /// A group's indices are prefetched while its size is in this range, a split or two above the leaves.
    static constexpr std::size_t prefetch_above = 2 * leaf_capacity;
    static constexpr std::size_t prefetch_up_to = 4 * leaf_capacity;

    /// A subtree near the top. Either it is split into two more branches, or one task builds all of it.
    struct Branch {
        typename Splitter::Group group;
        /// The index in `branches_` of its first child, or zero if it has none.
        std::size_t first_child = 0;
        Subtree top{};
        BinaryTree binary_tree = {};
        /// The branch's part of `scratch_`, which holds its first leaves. That is enough for all of them
        /// unless its triangles share few vertices.
        std::span<TriangleLeaf<T>> scratch = {};
        Buffer<TriangleLeaf<T>> overflow = {};
        std::vector<Aabb<T>> leaf_bounds = {};
        std::size_t leaf_count = 0;
        std::size_t first_leaf = 0;  ///< The index of its first leaf in the whole tree.

        TriangleLeaf<T>& leaf(std::size_t index) {
            return index < scratch.size() ? scratch[index] : overflow[index - scratch.size()];
        }
    };

    static std::size_t first_scratch(std::size_t first_item) { return first_item / items_per_scratch_leaf; }

    /// Makes an item for each finite triangle. Returns false if a triangle has an index out of range.
    RAYPICK_NOINLINE bool make_items() {
        if constexpr (std::same_as<T, double>) {
            origin_ = typical_point<T>(mesh_.triangle_count(),
                                       [this](std::size_t i) { return finite_corner_from(i); });
        }
        items_.resize(mesh_.triangle_count());
        std::array<bool, max_chunks> has_gaps{};
        run_in_chunks(executor_, items_.size(), task_grain, [&](const Chunk& chunk) {
            const MeshView<T>& mesh = mesh_;
            const VertexView<Vec3<T>> positions = mesh.positions();
            Item* const items = items_.data();
            for (std::size_t primitive = chunk.first; primitive < chunk.end; ++primitive) {
                const auto corners = mesh.vertices(primitive);
                if (!corners || !set_item(items[primitive], positions, *corners, origin_,
                                          static_cast<std::uint32_t>(primitive))) {
                    items[primitive] = {};
                    has_gaps[chunk.index] = true;
                }
            }
        });
        return std::memchr(has_gaps.data(), 1, max_chunks) == nullptr || compact_items();
    }

    /// Removes the items of triangles that are not finite. Returns false at the first index that is out of
    /// range.
    RAYPICK_NOINLINE bool compact_items() {
        std::size_t count = 0;
        for (std::uint32_t primitive = 0; primitive < items_.size(); ++primitive) {
            if (items_[primitive].tagged_index() != 0) {
                items_[count++] = items_[primitive];
            } else if (!mesh_.vertices(primitive)) {
                return false;
            }
        }
        items_.resize(count);
        return true;
    }

    [[nodiscard]] Vec3<T> finite_corner_from(std::size_t first) const {
        for (std::size_t primitive = first; primitive < mesh_.triangle_count(); ++primitive) {
            if (const auto triangle = mesh_.triangle(primitive); triangle && is_finite(*triangle)) {
                return triangle->a;
            }
        }
        return Vec3<T>(0);
    }

    /// Splits the top of the tree a level at a time, until there are enough branches to keep many threads
    /// busy.
    RAYPICK_NOINLINE void make_branches() {
        const std::size_t max_task_size = greater<std::size_t>(task_grain, items_.size() / min_subtree_tasks);
        branches_.push_back({Splitter::root_group(items_)});
        for (std::size_t first = 0, end = 1; first < end; first = std::exchange(end, branches_.size())) {
            std::size_t count = end;
            for (std::size_t index = first; index < end; ++index) {
                if (branches_[index].group.items.size() > max_task_size) {
                    branches_[index].first_child = std::exchange(count, count + 2);
                }
            }
            branches_.resize(count);
            run_tasks(executor_, {count > end ? end - first : 0,
                                  [&](std::size_t index) { split_branch(branches_[first + index]); }});
        }
    }

    void split_branch(const Branch& branch) {
        if (branch.first_child != 0) {
            const auto parts = Splitter(leaf_size_for(mesh_.triangle_count())).split(branch.group);
            branches_[branch.first_child].group = parts[0];
            branches_[branch.first_child + 1].group = parts[1];
        }
    }

    void build_branch(Branch& branch) {
        if (branch.first_child != 0) {
            return;
        }
        const auto first_item = static_cast<std::size_t>(branch.group.items.data() - items_.data());
        branch.scratch = {scratch_.data() + first_scratch(first_item),
                          scratch_.data() + first_scratch(first_item + branch.group.items.size())};
        branch.binary_tree.reserve(branch.scratch.size());
        branch.leaf_bounds.reserve(branch.scratch.size());
        const unsigned leaf_size = leaf_size_for(mesh_.triangle_count());
        Splitter splitter(leaf_size);
        LeafPacker<T> packer(sharing_);
        const auto make_leaf = [&](std::span<const Item> items) -> std::optional<PlannedLeaf> {
            prefetch_if_near_leaves(items);
            if (items.size() > leaf_capacity) {
                return std::nullopt;
            }
            const bool fits = pack(packer, items, branch);
            splitter.set_leaf_size(lesser(leaf_size, packer.likely_leaf_size()));
            if (!fits) {
                return std::nullopt;
            }
            const Aabb<T> bounds = branch.leaf(branch.leaf_count).bounds();
            branch.leaf_bounds.push_back(bounds);
            const BuildItem box = BuildItem::create(bounds, origin_, 0);
            return PlannedLeaf{BuildBox::of(box), branch.leaf_count++};
        };
        branch.top = build_binary_tree(branch.group, splitter, make_leaf, branch.binary_tree);
    }

    /// Prefetches the indices of a group that is a split or two away from becoming leaves.
    RAYPICK_INLINE void prefetch_if_near_leaves(std::span<const Item> items) const {
        if (items.size() > prefetch_above && items.size() <= prefetch_up_to) {
            prefetch_indices(mesh_, items, [](const Item& item) { return index_of(item); });
        }
    }

    /// Fills the branch's next leaf. Returns false if `items` do not fit.
    bool pack(LeafPacker<T>& packer, std::span<const Item> items, Branch& branch) const {
        if (branch.leaf_count == branch.scratch.size() + branch.overflow.size()) {
            branch.overflow.resize(branch.overflow.size() + 1);
        }
        return packer.pack(
            branch.leaf(branch.leaf_count), items, [](const Item& item) { return index_of(item); }, mesh_);
    }

    /// Joins the branches into one tree, and fits its boxes.
    RAYPICK_NOINLINE void assemble(MeshTree<T>& tree) {
        std::size_t leaf_count = 0;
        for (Branch& branch : branches_) {
            branch.first_leaf = std::exchange(leaf_count, leaf_count + branch.leaf_count);
        }
        tree.leaves.resize(leaf_count);
        Buffer<Aabb<T>> boxes(leaf_count);
        // The first task makes the nodes, while the others copy the leaves.
        Buffer<Node<T>> nodes;
        run_tasks(executor_, {1 + branches_.size(), [&](std::size_t index) {
                                  if (index == 0) {
                                      nodes = make_nodes(leaf_count);
                                      return;
                                  }
                                  Branch& branch = branches_[index - 1];
                                  for (std::size_t leaf = 0; leaf < branch.leaf_count; ++leaf) {
                                      tree.leaves[branch.first_leaf + leaf] = branch.leaf(leaf);
                                      boxes[branch.first_leaf + leaf] = with_margin(branch.leaf_bounds[leaf]);
                                  }
                              }});
        tree.nodes = allocator_ == AllocatorView() ? std::move(nodes) : Buffer<Node<T>>(nodes, allocator_);
        fit_boxes<T>(tree.nodes, boxes);
        measure_cost(tree);
        tree.cost_when_built = tree.cost();
    }

    RAYPICK_NOINLINE Buffer<Node<T>> make_nodes(std::size_t leaf_count) {
        BinaryTree binary_tree;
        binary_tree.reserve(leaf_count);
        for (std::size_t index = branches_.size(); index-- > 0;) {
            Branch& branch = branches_[index];
            if (branch.first_child != 0) {
                branch.top = binary_tree.join(branches_[branch.first_child].top,
                                              branches_[branch.first_child + 1].top);
            } else {
                binary_tree.append(branch.binary_tree, branch.first_leaf, branch.top.child);
            }
        }
        return binary_tree.collapse<T>(branches_[0].top.child);
    }

    const MeshView<T>& mesh_;
    const Executor& executor_;
    AllocatorView allocator_;
    Sharing sharing_;
    Vec3<T> origin_{0};  ///< The point that items are relative to, in the mesh's space.
    Buffer<Item> items_;
    Buffer<TriangleLeaf<T>> scratch_;
    std::vector<Branch> branches_;  ///< Parents come before their children.
};

}  // namespace raypick::detail
