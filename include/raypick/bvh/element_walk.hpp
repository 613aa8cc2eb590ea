// A volume's walk through the triangles, segments or points of one tree.
#pragma once

#include <raypick/bvh/mesh_tree.hpp>
#include <raypick/bvh/volume_traversal.hpp>
#include <raypick/shapes/polygon.hpp>

namespace raypick::detail {

/// Segments and points are stored as triangles with a repeated corner, and have a `corners` of 2 and 1.
template <Scalar T>
RAYPICK_INLINE Simplex simplex_of(const TriangleLeaf<T>& leaf, unsigned lane, unsigned corners) {
    const Triangle<T> triangle = leaf.triangle(lane);
    return {{glm::dvec3(triangle.a), glm::dvec3(triangle.b), glm::dvec3(triangle.c)}, corners};
}

/// Calls `visit(simplex, primitive, overlap)` for each element in the leaves that `probe` does not rule out,
/// until it returns false.
template <Scalar T, class ProbeBox, class Visit>
bool walk_elements(const MeshTree<T>& tree, unsigned corners, ProbeBox probe, Visit visit,
                   const double& limit = unbounded<double>) {
    const auto visit_leaf = [&](std::uint32_t index, Overlap overlap) {
        const TriangleLeaf<T>& leaf = tree.leaves[index];
        for (unsigned lane = 0; lane < leaf.count(); ++lane) {
            if (!visit(simplex_of(leaf, lane, corners), leaf.primitives[lane], overlap)) {
                return false;
            }
        }
        return true;
    };
    Volume volume{probe, visit_leaf, limit};
    return tree.nodes.empty() || traverse_volume(tree.nodes.data(), volume);
}

}  // namespace raypick::detail
