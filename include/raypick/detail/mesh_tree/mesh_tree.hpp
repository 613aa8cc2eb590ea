// What a Bvh holds.
#pragma once

#include <vector>

#include <raypick/detail/mesh_tree/triangle_leaf.hpp>
#include <raypick/detail/tree/buffer.hpp>
#include <raypick/mesh/mesh_options.hpp>

namespace raypick::detail {

template <Scalar T>
struct MeshTree {
    Buffer<Node<T>> nodes;
    Buffer<TriangleLeaf<T>> leaves;
    std::size_t triangle_count = 0;
    Winding front_face = Winding::counter_clockwise;

    // The rest serves refits.
    std::vector<std::uint32_t> left_out;  ///< The triangles that are not finite, and so are in no leaf.
    double area = 0;                      ///< As `fit_boxes` returns it.
    double cost_when_built = 1;
    std::vector<std::uint32_t> leaf_of_triangle;  ///< Empty until the first partial refit.
    std::vector<NodeSlot> place_of_leaf;          ///< Likewise.

    [[nodiscard]] Aabb<T> bounds() const { return nodes.empty() ? Aabb<T>{} : nodes[0].bounds(); }

    /// `triangle_count`, or zero once the tree has been moved from.
    [[nodiscard]] std::size_t size() const { return leaves.empty() && left_out.empty() ? 0 : triangle_count; }

    [[nodiscard]] std::size_t heap_bytes() const {
        return bytes_held(nodes) + bytes_held(leaves) + bytes_held(left_out) + bytes_held(leaf_of_triangle) +
               bytes_held(place_of_leaf);
    }

    /// How many boxes a random line through the mesh's own is expected to meet.
    [[nodiscard]] double cost() const {
        const double share = area / greater(half_area(bounds()), tiny<double>);
        return is_finite(share) ? 1 + share : 1;
    }
};

/// Starts loading a child of a mesh's tree, by arithmetic, since a branch on its kind would be mispredicted.
template <Scalar T>
class ChildPrefetcher {
public:
    RAYPICK_INLINE explicit ChildPrefetcher(const MeshTree<T>& tree)
        : arrays_{tree.nodes.data(), tree.leaves.data()} {}

    RAYPICK_INLINE void prefetch(Child child) const {
        const std::size_t kind = child.bits / Child::leaf_bit;
        const std::size_t size = sizeof(Node<T>) - kind * (sizeof(Node<T>) - sizeof(TriangleLeaf<T>));
        prefetch_lines<4>(static_cast<const char*>(arrays_[kind]) + size * child.index());
    }

private:
    std::array<const void*, 2> arrays_;
};

}  // namespace raypick::detail
