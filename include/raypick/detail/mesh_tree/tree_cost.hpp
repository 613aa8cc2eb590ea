// Keeps the estimate of what a ray costs in a mesh's tree, which `Refit::slowdown` is worked out from.
#pragma once

#include <optional>

#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/tree/bulk_area.hpp>

namespace raypick::detail {

template <Scalar T>
double capped_area_below(const MeshTree<T>& tree, std::uint32_t index) {
    const Node<T>& node = tree.nodes[index];
    double sum = 0;
    for (unsigned slot = 0; slot < node.count(); ++slot) {
        const Child child = node.children[slot];
        sum +=
            tree.capped_area(node.box(slot)) + (child.is_leaf() ? 0 : capped_area_below(tree, child.index()));
    }
    return sum;
}

/// Measures the cost afresh, in a time that follows the number of nodes.
template <Scalar T>
void measure_cost(MeshTree<T>& tree) {
    tree.root_area = lesser(half_area(tree.bounds()), unbounded<double>);
    tree.area_cap = bulk_area(tree.leaves.size(), tree.root_area, [&tree](std::size_t index) {
        const TriangleLeaf<T>& leaf = tree.leaves[index];
        return leaf.used() != 0 ? std::optional(glm::dvec3(leaf.vertex(leaf.corners.vertex(0, 0))))
                                : std::nullopt;
    });
    tree.area = tree.nodes.empty() ? 0 : capped_area_below(tree, 0);
}

/// A small edit keeps the cost in step itself, but takes the mesh to fill as much space as before. This
/// measures it afresh if the edit, of `changed_count` leaves, may have changed that.
template <Scalar T>
void measure_cost_if_stale(MeshTree<T>& tree, std::size_t changed_count) {
    // The bounds' area may change by this factor. It is well below what makes a tree worth rebuilding.
    constexpr double max_drift = 1.2;
    const double area = lesser(half_area(tree.bounds()), unbounded<double>);
    if (changed_count >= tree.nodes.size() ||
        greater(area, tree.root_area) / max_drift > lesser(area, tree.root_area)) {
        measure_cost(tree);
    }
}

}  // namespace raypick::detail
