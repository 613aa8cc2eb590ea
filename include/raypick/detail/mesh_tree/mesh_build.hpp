// Builds a mesh's tree in tasks. How the work is cut up depends on the mesh alone, so every executor makes
// the same tree.
#pragma once

#include <vector>

#include <raypick/detail/mesh_tree/index_prefetch.hpp>
#include <raypick/detail/mesh_tree/leaf_packer.hpp>
#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/tasks.hpp>
#include <raypick/detail/tree/area_splitter.hpp>
#include <raypick/detail/tree/build.hpp>

namespace raypick::detail {

/// Makes `item` stand for a triangle, measured from `origin`, which is zero in `float`. False if it is not
/// finite.
template <Scalar T, class Item>
RAYPICK_INLINE bool set_item(Item& item, const VertexView<Vec3<T>>& positions,
                             const std::array<std::size_t, 3>& corners, const Vec3<T>& origin,
                             std::uint32_t number) {
    const auto lanes_of = [&](std::size_t vertex) {
        const glm::vec3 at(positions[vertex] - (std::same_as<T, float> ? Vec3<T>(0) : origin));
        return BaseLanes::of(at.x, at.y, at.z, std::bit_cast<float>(number | item_tag));
    };
    const auto within_limit = [](const BaseLanes& corner) {
        return lesser(greater(corner, BaseLanes::splat(-item_limit)), BaseLanes::splat(item_limit));
    };
    const BaseLanes a = lanes_of(corners[0]);
    const BaseLanes b = lanes_of(corners[1]);
    const BaseLanes c = lanes_of(corners[2]);
    const auto sizes = values_of(magnitude(a) + magnitude(b) + magnitude(c));
    if (magnitude_bits(sizes[0] + sizes[1] + sizes[2]) < std::bit_cast<std::uint32_t>(item_limit)) {
        item.surround(a, b, c);
        return true;
    }
    item.surround(within_limit(a), within_limit(b), within_limit(c));
    return is_finite(positions[corners[0]]) && is_finite(positions[corners[1]]) &&
           is_finite(positions[corners[2]]);
}

template <Scalar T, class Splitter = AreaSplitter>
class MeshBuilder {
public:
    /// Both must outlive it.
    MeshBuilder(const MeshView<T>& mesh, const Executor& executor) : mesh_(mesh), executor_(executor) {}

    /// Fails where `mesh.validate()` does.
    RAYPICK_NOINLINE Result<MeshTree<T>> build() {
        MeshTree<T> tree;
        tree.triangle_count = mesh_.triangle_count();
        tree.front_face = mesh_.options().front_face;
        if (tree.triangle_count > max_triangles || !make_items(tree.left_out)) {
            return mesh_.validate().error();
        }
        if (!items_.empty()) {
            make_branches();
            scratch_.resize(first_scratch(items_.size()));
            run_tasks(executor_, {branches_.size(), [this](std::size_t index) { grow(branches_[index]); }});
            items_ = Buffer<Item>();
            assemble(tree);
        }
        return tree;
    }

private:
    using Item = typename Splitter::Item;

    /// A subtree near the top. Either it forks into two more, or one task grows all of it.
    struct Branch {
        typename Splitter::Group group;
        std::size_t first_part = 0;  ///< In `branches_`, or zero.
        Subtree top{};
        BinaryTree forks = {};
        /// Its first leaves are in its share of `scratch_`, which is enough unless its triangles share few
        /// vertices.
        std::span<TriangleLeaf<T>> share = {};
        Buffer<TriangleLeaf<T>> overflow = {};
        std::vector<Aabb<T>> leaf_bounds = {};
        std::size_t leaf_count = 0;
        std::size_t first_leaf = 0;  ///< In the whole tree.

        TriangleLeaf<T>& leaf(std::size_t index) {
            return index < share.size() ? share[index] : overflow[index - share.size()];
        }
    };

    static std::size_t first_scratch(std::size_t first_item) { return first_item / 8; }

    /// An item for each finite triangle. False if one has an index out of range.
    RAYPICK_NOINLINE bool make_items(std::vector<std::uint32_t>& left_out) {
        if constexpr (std::same_as<T, double>) {
            origin_ = typical_point<T>(mesh_.triangle_count(),
                                       [this](std::size_t i) { return finite_corner_from(i); });
        }
        items_.resize(mesh_.triangle_count());
        std::array<bool, max_chunks> has_gaps{};
        run_in_chunks(executor_, items_.size(), 512, [&](const Chunk& chunk) {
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
        return std::memchr(has_gaps.data(), 1, max_chunks) == nullptr || close_gaps(left_out);
    }

    /// Removes the items of triangles that are not finite. Returns false at the first index that is out of
    /// range.
    RAYPICK_NOINLINE bool close_gaps(std::vector<std::uint32_t>& left_out) {
        std::size_t count = 0;
        for (std::uint32_t primitive = 0; primitive < items_.size(); ++primitive) {
            if (items_[primitive].tagged_number() != 0) {
                items_[count++] = items_[primitive];
            } else if (mesh_.vertices(primitive)) {
                left_out.push_back(primitive);
            } else {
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

    /// Splits a level at a time, until there are enough branches to keep many threads busy.
    RAYPICK_NOINLINE void make_branches() {
        const std::size_t most_in_task = greater<std::size_t>(512, items_.size() / 64);
        branches_.push_back({Splitter::group_of(items_)});
        for (std::size_t first = 0, end = 1; first < end; first = std::exchange(end, branches_.size())) {
            std::size_t count = end;
            for (std::size_t index = first; index < end; ++index) {
                if (branches_[index].group.items.size() > most_in_task) {
                    branches_[index].first_part = std::exchange(count, count + 2);
                }
            }
            branches_.resize(count);
            run_tasks(executor_, {count > end ? end - first : 0,
                                  [&](std::size_t index) { fork(branches_[first + index]); }});
        }
    }

    void fork(const Branch& branch) {
        if (branch.first_part != 0) {
            const auto parts = Splitter(leaf_target).split(branch.group);
            branches_[branch.first_part].group = parts[0];
            branches_[branch.first_part + 1].group = parts[1];
        }
    }

    void grow(Branch& branch) {
        if (branch.first_part != 0) {
            return;
        }
        const auto first_item = static_cast<std::size_t>(branch.group.items.data() - items_.data());
        branch.share = {scratch_.data() + first_scratch(first_item),
                        scratch_.data() + first_scratch(first_item + branch.group.items.size())};
        branch.forks.reserve(branch.share.size());
        branch.leaf_bounds.reserve(branch.share.size());
        Splitter splitter(leaf_target);
        LeafPacker<T> packer;
        const auto make_leaf = [&](std::span<const Item> items) -> std::optional<PlannedLeaf> {
            prefetch_if_near_leaves(items);
            if (items.size() > leaf_capacity || !pack(packer, items, branch)) {
                return std::nullopt;
            }
            const Aabb<T> bounds = branch.leaf(branch.leaf_count).bounds();
            branch.leaf_bounds.push_back(bounds);
            const BuildItem box = BuildItem::create(bounds, origin_, 0);
            return PlannedLeaf{BuildBox::of(box), branch.leaf_count++};
        };
        branch.top = divide(branch.group, splitter, make_leaf, branch.forks);
    }

    /// Prefetches the indices of a group that is a split or two away from becoming leaves.
    RAYPICK_INLINE void prefetch_if_near_leaves(std::span<const Item> items) const {
        if (items.size() > 2 * leaf_capacity && items.size() <= 4 * leaf_capacity) {
            prefetch_indices(mesh_, items, [](const Item& item) { return number_of(item); });
        }
    }

    /// Fills the branch's next leaf, unless `items` have too many vertices.
    bool pack(LeafPacker<T>& packer, std::span<const Item> items, Branch& branch) const {
        if (branch.leaf_count == branch.share.size() + branch.overflow.size()) {
            branch.overflow.resize(branch.overflow.size() + 1);
        }
        TriangleLeaf<T>& leaf = branch.leaf(branch.leaf_count);
        leaf.spare = {};
        leaf.primitives = {};
        for (std::size_t lane = 0; lane < items.size(); ++lane) {
            leaf.primitives[lane] = number_of(items[lane]);
        }
        return packer.pack(leaf, static_cast<unsigned>(items.size()), mesh_);
    }

    RAYPICK_NOINLINE void assemble(MeshTree<T>& tree) {
        std::size_t leaf_count = 0;
        for (Branch& branch : branches_) {
            branch.first_leaf = std::exchange(leaf_count, leaf_count + branch.leaf_count);
        }
        tree.leaves.resize(leaf_count);
        Buffer<Aabb<T>> boxes(leaf_count);
        // The first task makes the nodes, while the others copy the leaves.
        run_tasks(executor_, {1 + branches_.size(), [&](std::size_t index) {
                                  if (index == 0) {
                                      tree.nodes = make_nodes(leaf_count);
                                      return;
                                  }
                                  Branch& branch = branches_[index - 1];
                                  for (std::size_t leaf = 0; leaf < branch.leaf_count; ++leaf) {
                                      tree.leaves[branch.first_leaf + leaf] = branch.leaf(leaf);
                                      boxes[branch.first_leaf + leaf] = with_margin(branch.leaf_bounds[leaf]);
                                  }
                              }});
        tree.area = fit_boxes<T>(tree.nodes, boxes);
        tree.cost_when_built = tree.cost();
    }

    RAYPICK_NOINLINE Buffer<Node<T>> make_nodes(std::size_t leaf_count) {
        BinaryTree forks;
        forks.reserve(leaf_count);
        for (std::size_t index = branches_.size(); index-- > 0;) {
            Branch& branch = branches_[index];
            if (branch.first_part != 0) {
                branch.top =
                    forks.join(branches_[branch.first_part].top, branches_[branch.first_part + 1].top);
            } else {
                forks.adopt(branch.forks, branch.first_leaf, branch.top.child);
            }
        }
        return forks.nodes<T>(branches_[0].top.child);
    }

    const MeshView<T>& mesh_;
    const Executor& executor_;
    Vec3<T> origin_{0};  ///< What items are measured from.
    Buffer<Item> items_;
    Buffer<TriangleLeaf<T>> scratch_;
    std::vector<Branch> branches_;  ///< Parents before children.
};

}  // namespace raypick::detail
