// Refits a tree to a deformed mesh: it updates the vertices and the boxes, and keeps the topology.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include <raypick/detail/mesh_tree/index_prefetch.hpp>
#include <raypick/detail/mesh_tree/leaf_packer.hpp>
#include <raypick/detail/mesh_tree/tree_updater.hpp>
#include <raypick/detail/tree/build.hpp>

namespace raypick::detail {

template <Scalar T>
class Refitter {
public:
    /// `mesh` has the tree's number of triangles. Each triangle that is read has its indices in range.
    Refitter(MeshTree<T>& tree, const MeshView<T>& mesh) : tree_(tree), mesh_(mesh) {}

    /// Refits the whole tree. Returns false if the topology cannot be kept, and the tree must then be
    /// rebuilt. `boxes` is scratch space, with room for each leaf.
    bool refit_all(std::span<Aabb<T>> boxes) {
        std::size_t placed = 0;
        for (std::size_t index = 0; index < boxes.size(); ++index) {
            prefetch_for(index);
            if (TriangleLeaf<T>& leaf = tree_.leaves[index]; leaf.used() != 0) {
                if (!refill(leaf)) {
                    return false;
                }
                boxes[index] = with_margin(leaf.bounds());
                placed += leaf.count();
            }
        }
        if (placed < tree_.size()) {
            make_maps(tree_);
            for (std::uint32_t primitive = 0; primitive < tree_.size(); ++primitive) {
                if (needs_a_leaf(primitive)) {
                    return false;
                }
            }
        }
        if (placed > 0) {
            fit_boxes<T>(tree_.nodes, boxes);
        }
        return true;
    }

    /// Returns the leaves that hold `triangles`, each once. The first call builds the maps that this needs.
    std::vector<std::uint32_t> leaves_of(std::span<const std::uint32_t> triangles) {
        make_maps(tree_);
        std::vector<std::uint32_t> leaves;
        for (const std::uint32_t primitive : triangles) {
            const std::uint32_t leaf = tree_.leaf_of_element[primitive];
            if (leaf != no_index) {
                leaves.push_back(leaf);
            }
        }
        make_distinct(leaves);
        return leaves;
    }

    /// Returns whether `triangles`, and the others in their `leaves`, have their indices in range.
    [[nodiscard]] bool indices_in_range(std::span<const std::uint32_t> triangles,
                                        std::span<const std::uint32_t> leaves) const {
        const auto in_range = [this](std::span<const std::uint32_t> primitives) {
            return std::all_of(primitives.begin(), primitives.end(), [this](std::uint32_t primitive) {
                return mesh_.vertices(primitive).has_value();
            });
        };
        return in_range(triangles) && std::all_of(leaves.begin(), leaves.end(), [&](std::uint32_t leaf) {
                   return in_range(LeafPrimitives(tree_.leaves[leaf].elements()).all());
               });
    }

    /// Refills copies of the leaves, without changing the tree. Returns whether the topology can be kept.
    bool try_refill(std::span<const std::uint32_t> triangles, std::span<const std::uint32_t> leaves) {
        refilled_.reserve(leaves.size());
        return std::none_of(triangles.begin(), triangles.end(),
                            [this](std::uint32_t primitive) { return needs_a_leaf(primitive); }) &&
               std::all_of(leaves.begin(), leaves.end(), [this](std::uint32_t leaf) {
                   return refill(refilled_.emplace_back(tree_.leaves[leaf]));
               });
    }

    /// Stores the leaves that `try_refill` refilled, and refits their ancestors.
    void commit_refill(std::span<const std::uint32_t> leaves) {
        // A build gives children higher indices than their parents, so taking the highest first refits from
        // the bottom up. Where an update has upset that order, a node is merely refitted more than once.
        std::vector<std::uint32_t> dirty;
        dirty.reserve(leaves.size());  // It never holds more, so nothing below can fail.
        const auto set_box = [&](NodeSlot location, const Aabb<T>& box) {
            tree_.set_box(location, box);
            dirty.push_back(location.node);
            std::push_heap(dirty.begin(), dirty.end());
        };
        for (std::size_t i = 0; i < leaves.size(); ++i) {
            tree_.leaves[leaves[i]] = refilled_[i];
            set_box(tree_.leaf_slots[leaves[i]], with_margin(refilled_[i].bounds()));
        }
        for (std::uint32_t last = no_index; !dirty.empty() && dirty.front() != 0;) {
            std::pop_heap(dirty.begin(), dirty.end());
            const std::uint32_t index = dirty.back();
            dirty.pop_back();
            if (index != std::exchange(last, index)) {
                set_box(tree_.nodes[index].parent, tree_.nodes[index].bounds());
            }
        }
    }

private:
    /// How many leaves ahead a leaf, and then its triangles' indices, are prefetched. The leaf must arrive
    /// first, since it says where the indices are. Both distances are tuned to hide the latency of memory.
    static constexpr std::size_t leaf_lookahead = 4;
    static constexpr std::size_t index_lookahead = 2;

    /// Returns whether a triangle that was left out, for not being finite, now is.
    [[nodiscard]] bool needs_a_leaf(std::uint32_t primitive) const {
        return tree_.leaf_of_element[primitive] == no_index && is_finite(*mesh_.triangle(primitive));
    }

    /// Prefetches for the leaves after `index`. Leaves are in the tree's order and the mesh is in the
    /// caller's, so each read would otherwise miss the cache.
    RAYPICK_INLINE void prefetch_for(std::size_t index) const {
        if (index + leaf_lookahead < tree_.leaves.size()) {
            prefetch_lines<sizeof(TriangleLeaf<T>) / cache_line>(&tree_.leaves[index + leaf_lookahead]);
            prefetch_indices(mesh_, LeafPrimitives(tree_.leaves[index + index_lookahead].elements()).all(),
                             std::identity());
        }
    }

    /// Reloads a leaf's vertices. If some that were welded by position have moved apart, it packs the leaf
    /// again. Returns false if they do not fit, or are not finite.
    bool refill(TriangleLeaf<T>& leaf) {
        return (move_vertices(leaf) ||
                packer_.pack(leaf, LeafPrimitives(leaf.elements()).all(), std::identity(), mesh_)) &&
               leaf.is_finite();
    }

    /// Copies the mesh's positions into the leaf. Returns false if two corners that share a lane have
    /// different positions.
    bool move_vertices(TriangleLeaf<T>& leaf) const {
        const VertexView<Vec3<T>> positions = mesh_.positions();
        const unsigned count = leaf.count();
        const LeafSources sources(leaf, mesh_);
        for (unsigned lane = 0; lane < leaf_capacity; ++lane) {
            leaf.set_vertex(lane, positions[sources.of_lane[lane]]);
        }
        for (unsigned lane = 0; lane < count; ++lane) {
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const std::size_t source = sources.of_lane[sources.lanes[corner][lane]];
                const std::size_t vertex = sources.of_triangle[lane][corner];
                if (source != vertex && !has_same_bits(positions[source], positions[vertex])) {
                    return false;
                }
            }
        }
        return true;
    }

    static bool has_same_bits(const Vec3<T>& a, const Vec3<T>& b) {
        using Bits = decltype(magnitude_bits(T{}));
        const auto differences = [](T x, T y) { return std::bit_cast<Bits>(x) ^ std::bit_cast<Bits>(y); };
        return (differences(a.x, b.x) | differences(a.y, b.y) | differences(a.z, b.z)) == 0;
    }

    MeshTree<T>& tree_;
    const MeshView<T>& mesh_;
    LeafPacker<T> packer_;
    std::vector<TriangleLeaf<T>> refilled_;
};

}  // namespace raypick::detail
