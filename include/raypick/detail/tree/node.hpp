// The 16-wide BVH node that the trees of meshes, scenes and fields are made of.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/detail/math/boxes.hpp>
#include <raypick/detail/simd/simd.hpp>

namespace raypick::detail {

inline constexpr unsigned node_width = 16;

/// No tree has more levels of nodes than this. The builders enforce the limit, so traversal can use a fixed
/// stack. A higher limit would allow more unbalanced splits, and take more stack.
inline constexpr unsigned max_tree_depth = 80;

inline constexpr std::uint32_t no_index = ~std::uint32_t{0};

/// A reference to a child: the index of a node, or the index of a leaf with the top bit set.
struct Child {
    static constexpr std::uint32_t leaf_bit = std::uint32_t{1} << 31;
    std::uint32_t bits;

    static Child node(std::size_t index) { return {static_cast<std::uint32_t>(index)}; }
    static Child leaf(std::size_t index) { return {static_cast<std::uint32_t>(index) | leaf_bit}; }

    [[nodiscard]] bool is_leaf() const { return (bits & leaf_bit) != 0; }
    [[nodiscard]] std::uint32_t index() const { return bits & ~leaf_bit; }
};

/// The node, and the slot in it, that holds a child.
struct NodeSlot {
    std::uint32_t node;
    std::uint32_t slot;
};

/// The relative padding that makes the box test conservative. The slab test and the triangle test round
/// differently, and a box must never reject a ray that a triangle in it would accept. Their combined error is
/// under 8 ε (|point| + |ray origin|), in the largest coordinates, and the rest is a safety margin. A leaf's
/// box is padded for the first term when it is stored, and a ray for the second before traversal.
template <Scalar T>
inline constexpr T rounding_margin = 12 * epsilon<T>;

/// Returns `box` padded by `rounding_margin` of its largest coordinate, and kept finite.
template <Scalar T>
Aabb<T> with_margin(const Aabb<T>& box) {
    const T margin =
        rounding_margin<T> * greater(largest_magnitude(box.lo), largest_magnitude(box.hi)) + tiny<T>;
    return {greater(box.lo - margin, Vec3<T>(-unbounded<T>)), lesser(box.hi + margin, Vec3<T>(unbounded<T>))};
}

/// Writes a box into one lane of six rows, which are low x, high x, low y, high y, low z and high z.
template <Scalar T, std::size_t Width>
RAYPICK_INLINE void set_planes(std::array<std::array<T, Width>, 6>& planes, std::size_t lane,
                               const Aabb<T>& box) {
    planes[0][lane] = box.lo.x;
    planes[1][lane] = box.hi.x;
    planes[2][lane] = box.lo.y;
    planes[3][lane] = box.hi.y;
    planes[4][lane] = box.lo.z;
    planes[5][lane] = box.hi.z;
}

/// A BVH node with its children's boxes as a structure of arrays. It takes eight cache lines in `float`. The
/// first `count()` slots are in use, and the rest hold empty boxes.
template <Scalar T>
struct alignas(64) Node {
    /// The rows are those of `set_planes`, with one lane per child.
    std::array<std::array<T, node_width>, 6> planes;
    std::array<Child, node_width> children;
    std::uint32_t used;                   ///< One bit for each slot in use.
    NodeSlot parent;                      ///< Its `node` is `no_index` at the root.
    std::array<std::uint32_t, 13> spare;  ///< Padding, which is zeroed since nodes are exported whole.

    static Node empty(NodeSlot parent) {
        Node node{};
        node.parent = parent;
        node.clear_boxes();
        return node;
    }

    void clear_boxes() {
        for (std::size_t row = 0; row < planes.size(); ++row) {
            for (T& plane : planes[row]) {
                plane = row % 2 == 0 ? unbounded<T> : -unbounded<T>;
            }
        }
    }

    [[nodiscard]] unsigned count() const { return static_cast<unsigned>(std::bit_width(used)); }
    void set_count(unsigned count) { used = (1U << count) - 1; }

    /// Returns one bit for each slot whose child is a leaf, whether or not it is in use. `leaf_bit` is a
    /// float's sign.
    [[nodiscard]] RAYPICK_INLINE unsigned leaves() const {
        alignas(16) const auto signs = std::bit_cast<std::array<float, node_width>>(children);
        unsigned mask = 0;
        RAYPICK_UNROLL
        for (unsigned slot = 0; slot < node_width; slot += BaseLanes::width) {
            mask |=
                is_less(with_sign(BaseLanes::splat(1), BaseLanes::load(&signs[slot])), BaseLanes::splat(0))
                << slot;
        }
        return mask;
    }

    [[nodiscard]] Aabb<T> box(unsigned slot) const {
        return {{planes[0][slot], planes[2][slot], planes[4][slot]},
                {planes[1][slot], planes[3][slot], planes[5][slot]}};
    }

    void set_box(unsigned slot, const Aabb<T>& box) { set_planes(planes, slot, box); }

    /// Returns the box around all the node's children.
    [[nodiscard]] Aabb<T> bounds() const {
        return {{least_of(planes[0]), least_of(planes[2]), least_of(planes[4])},
                {greatest_of(planes[1]), greatest_of(planes[3]), greatest_of(planes[5])}};
    }
};

}  // namespace raypick::detail
