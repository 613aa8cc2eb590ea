// The sixteen-wide node that the trees of meshes and of scenes are made of.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/detail/math/boxes.hpp>
#include <raypick/detail/simd/simd.hpp>

namespace raypick::detail {

inline constexpr unsigned node_width = 16;

/// No tree has more levels of nodes than this. The builders see to it, so traversal can use a fixed stack.
inline constexpr unsigned max_tree_depth = 80;

inline constexpr std::uint32_t no_index = ~std::uint32_t{0};

/// The number of a node, or of a leaf with the top bit set.
struct Child {
    static constexpr std::uint32_t leaf_bit = std::uint32_t{1} << 31;
    std::uint32_t bits;

    static Child node(std::size_t index) { return {static_cast<std::uint32_t>(index)}; }
    static Child leaf(std::size_t index) { return {static_cast<std::uint32_t>(index) | leaf_bit}; }

    [[nodiscard]] bool is_leaf() const { return (bits & leaf_bit) != 0; }
    [[nodiscard]] std::uint32_t index() const { return bits & ~leaf_bit; }
};

/// Which slot of which node holds a child.
struct NodeSlot {
    std::uint32_t node;
    std::uint32_t slot;
};

/// The slab test and the triangle test round differently, and a box must never turn away a ray that a
/// triangle in it would accept. Together they stray by under 8 ε (|point| + |ray origin|), in the largest
/// coordinates. A leaf's box is grown by its share of that when it is stored, and a ray by the other share
/// when it sets out.
template <Scalar T>
inline constexpr T rounding_margin = 12 * epsilon<T>;

template <Scalar T>
Aabb<T> with_margin(const Aabb<T>& box) {
    const T margin =
        rounding_margin<T> * greater(largest_magnitude(box.lo), largest_magnitude(box.hi)) + tiny<T>;
    return {greater(box.lo - margin, Vec3<T>(-unbounded<T>)), lesser(box.hi + margin, Vec3<T>(unbounded<T>))};
}

/// Eight cache lines in `float`. The first `count()` slots are in use, and the rest hold empty boxes.
template <Scalar T>
struct alignas(64) Node {
    /// Low x, high x, low y, high y, low z, high z: a row for each, with a lane for each child.
    std::array<std::array<T, node_width>, 6> planes;
    std::array<Child, node_width> children;
    std::uint32_t used;                   ///< One bit for each slot in use.
    NodeSlot parent;                      ///< `no_index` at the root.
    std::array<std::uint32_t, 13> spare;  ///< Zero, since nodes are exported whole.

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

    [[nodiscard]] Aabb<T> box(unsigned slot) const {
        return {{planes[0][slot], planes[2][slot], planes[4][slot]},
                {planes[1][slot], planes[3][slot], planes[5][slot]}};
    }

    void set_box(unsigned slot, const Aabb<T>& box) {
        planes[0][slot] = box.lo.x;
        planes[1][slot] = box.hi.x;
        planes[2][slot] = box.lo.y;
        planes[3][slot] = box.hi.y;
        planes[4][slot] = box.lo.z;
        planes[5][slot] = box.hi.z;
    }

    /// Around all its children.
    [[nodiscard]] Aabb<T> bounds() const {
        return {{least_of(planes[0]), least_of(planes[2]), least_of(planes[4])},
                {greatest_of(planes[1]), greatest_of(planes[3]), greatest_of(planes[5])}};
    }
};

}  // namespace raypick::detail
