// The data that a SkinnedMesh holds: the tree of the mesh at rest, and what moves each subtree and each leaf.
#pragma once

#include <array>
#include <cstdint>

#include <raypick/detail/mesh_tree/mesh_tree.hpp>

namespace raypick::detail {

/// The part of a subtree that one joint moves.
template <Scalar T>
struct JointBox {
    /// The caller's joint plus one. Joint zero never moves, and holds the vertices that have no weight.
    std::uint32_t index;
    T min_weight;  ///< Its least weight on any vertex of the subtree, which is zero unless it moves them all.
    T max_weight;
    Aabb<T> box;  ///< The bounds of the vertices that it moves, at rest.
};

/// What one morph target does to a subtree.
template <Scalar T>
struct MorphBox {
    std::uint32_t index;
    Aabb<T> box;  ///< The bounds of the displacements, at a weight of one.
};

/// A subtree's ranges of `JointBox` and `MorphBox`. Each is in order of `index`.
struct SkinRanges {
    std::size_t first_joint = 0;
    std::size_t end_joint = 0;
    std::size_t first_morph = 0;
    std::size_t end_morph = 0;
    std::size_t main_joint = 0;  ///< The `JointBox` that has the most weight.
};

template <Scalar T>
struct Skin {
    using WeightRow = std::array<T, leaf_capacity>;

    /// Its leaves share vertices only by index, since two in one place may move apart.
    MeshTree<T> tree;
    Array<SkinRanges> leaf_ranges{tree.allocator()};
    Array<SkinRanges> node_ranges{tree.allocator()};
    /// The boxes of the leaves come first. Each of those has a weight or a displacement for every vertex of
    /// its leaf, at the same index of the array that follows.
    Array<JointBox<T>> joint_boxes{tree.allocator()};
    Buffer<WeightRow> weights{tree.allocator()};
    Array<MorphBox<T>> morph_boxes{tree.allocator()};
    Buffer<LeafVertices<T>> displacements{tree.allocator()};

    Array<T> morph_sizes{tree.allocator()};  ///< The largest coordinate of each target's displacements.
    std::size_t joint_count = 0;
    std::size_t max_influences = 0;  ///< The most joints that one vertex can have.

    [[nodiscard]] const SkinRanges& ranges_of(Child child) const {
        return (child.is_leaf() ? leaf_ranges : node_ranges)[child.index()];
    }

    [[nodiscard]] std::size_t heap_bytes() const {
        return tree.heap_bytes() + bytes_held(leaf_ranges) + bytes_held(node_ranges) +
               bytes_held(joint_boxes) + bytes_held(weights) + bytes_held(morph_boxes) +
               bytes_held(displacements) + bytes_held(morph_sizes);
    }
};

}  // namespace raypick::detail
