// Visits the triangles, segments or points of one tree that a volume may touch.
#pragma once

#include <raypick/detail/math/polygon.hpp>
#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/tree/volume_traversal.hpp>

namespace raypick::detail {

/// Returns one element of a leaf. Segments and points are stored as triangles with a repeated corner, and
/// have a `corners` of 2 and 1.
template <Scalar T>
RAYPICK_INLINE Simplex simplex_of(const TriangleLeaf<T>& leaf, unsigned lane, unsigned corners) {
    const Triangle<T> triangle = leaf.triangle(lane);
    return {{glm::dvec3(triangle.a), glm::dvec3(triangle.b), glm::dvec3(triangle.c)}, corners};
}

/// Calls `visit(simplex, primitive)` for each element in the leaves that `traverse_volume` reaches.
template <Scalar T, class Distance, class Visit>
void walk_elements(const MeshTree<T>& tree, unsigned corners, Distance distance_to, Visit visit,
                   const double& limit) {
    const auto visit_leaf = [&](std::uint32_t index) {
        const TriangleLeaf<T>& leaf = tree.leaves[index];
        for (unsigned lane = 0; lane < leaf.count(); ++lane) {
            visit(simplex_of(leaf, lane, corners), leaf.primitives[lane]);
        }
    };
    if (!tree.nodes.empty()) {
        traverse_volume(tree.nodes.data(), distance_to, visit_leaf, limit);
    }
}

}  // namespace raypick::detail
