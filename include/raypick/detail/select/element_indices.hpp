// Converts the selected parts of leaves to the caller's own indices of faces, vertices and edges.
#pragma once

#include <algorithm>
#include <vector>

#include <raypick/detail/select/region_query.hpp>

namespace raypick::detail {

/// Calls `visit(primitive, corners)` for each element with a selected part. `corners` has a bit for each
/// corner that such a part is at or starts from. `leaves` must belong to `shape`.
template <Scalar T, class Visit>
void each_selected(const AnyShape& shape, std::span<const LeafParts> leaves, Visit visit) {
    shape.with_tree<T>([&](const auto& tree) {
        for (std::size_t i = 0; i < leaves.size(); ++i) {
            // The primitive indices are on a cache line that nothing else has read. They are prefetched this
            // many leaves ahead, which is tuned to hide the wait for memory.
            constexpr std::size_t leaves_ahead = 16;
            tree.prefetch_elements(leaves[lesser(i + leaves_ahead, leaves.size() - 1)].leaf);
            const LeafElements leaf = tree.elements(leaves[i].leaf);
            const PartMask parts = leaves[i].parts;
            for (const unsigned element :
                 SetBits{(parts | parts >> leaf_capacity | parts >> (2 * leaf_capacity)) & leaf.used}) {
                const PartMask own = parts >> element;
                visit(leaf.primitives[element],
                      (own & 1U) | (own >> (leaf_capacity - 1) & 2U) | (own >> (2 * leaf_capacity - 2) & 4U));
            }
        }
    });
}

/// Returns the indices of the selected elements, in ascending order.
template <Scalar T>
std::vector<std::uint32_t> element_indices(const AnyShape& shape, std::span<const LeafParts> leaves) {
    IndexSet numbers(element_count<T>(shape));
    each_selected<T>(shape, leaves,
                     [&numbers](std::uint32_t primitive, PartMask) { numbers.insert(primitive); });
    return numbers.in_order();
}

/// Calls `visit(vertex, next_vertex)` for each selected corner of a triangle, but not for an edge inside a
/// face. Returns false if an index of `mesh` is out of range.
template <Scalar T, Scalar Real, class Visit>
bool each_selected_corner(const AnyShape& shape, std::span<const LeafParts> leaves, PartKind kind,
                          const MeshView<Real>& mesh, Visit visit) {
    const ShapeFaces* faces = kind == PartKind::edges ? shape.faces : nullptr;
    bool is_in_range = true;
    each_selected<T>(shape, leaves, [&](std::uint32_t primitive, PartMask corners) {
        corners &= faces != nullptr ? faces->features[primitive] : corners;
        if (corners == 0) {
            return;
        }
        const auto vertices = mesh.vertices(primitive);
        is_in_range = is_in_range && vertices;
        for (const unsigned corner : SetBits{vertices ? corners : 0}) {
            visit(static_cast<std::uint32_t>((*vertices)[corner]),
                  static_cast<std::uint32_t>((*vertices)[corner == 2 ? 0 : corner + 1]));
        }
    });
    return is_in_range;
}

/// Sorts by `key(value)`, which must be below `limit`. This is a stable least-significant-digit radix sort.
template <class Value, class Key>
void radix_sort(std::vector<Value>& values, std::size_t limit, Key key) {
    // Three passes of this many bits cover any key. Wider digits need a histogram that is slower to clear.
    constexpr unsigned digit_bits = 11;
    constexpr std::size_t digits = std::size_t{1} << digit_bits;
    std::vector<Value> sorted(values.size());
    for (unsigned shift = 0; shift < 32 && limit >> shift != 0; shift += digit_bits) {
        std::vector<std::size_t> starts(digits + 1);
        for (const Value& value : values) {
            ++starts[(key(value) >> shift) % digits + 1];
        }
        for (std::size_t digit = 1; digit < digits; ++digit) {
            starts[digit] += starts[digit - 1];
        }
        for (const Value& value : values) {
            sorted[starts[(key(value) >> shift) % digits]++] = value;
        }
        values.swap(sorted);
    }
}

}  // namespace raypick::detail
