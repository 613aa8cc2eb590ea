// Visits the triangles, segments or points of one tree that a volume may touch.
#pragma once

#include <raypick/detail/math/polygon.hpp>
#include <raypick/detail/mesh_tree/tree_view.hpp>
#include <raypick/detail/tree/volume_traversal.hpp>

namespace raypick::detail {

/// Returns one element of a leaf. `corners` is 3 for a triangle, 2 for a segment and 1 for a point.
template <Scalar T>
RAYPICK_INLINE Simplex simplex_of(const LeafVertices<T>& vertices, const LeafElements& elements,
                                  unsigned lane, unsigned corners) {
    const auto at = [&](std::size_t corner) {
        return glm::dvec3(vertices.vertex(elements.corners->vertex(corner, lane)));
    };
    return {{at(0), at(1), at(2)}, corners};
}

/// Calls `visit(simplex, primitive)` for each element in the leaves that `traverse_volume` reaches.
template <Scalar T, class Distance, class Visit>
void walk_elements(const TreeView<T>& tree, unsigned corners, Distance distance_to, Visit visit,
                   const double& limit) {
    const auto visit_leaf = [&](std::uint32_t index) {
        LeafVertices<T> scratch;  // uninitialised: scratch space
        const LeafVertices<T>& vertices = tree.vertices(index, scratch);
        const LeafElements elements = tree.elements(index);
        for (unsigned lane = 0; lane < elements.count(); ++lane) {
            visit(simplex_of(vertices, elements, lane, corners), elements.primitives[lane]);
        }
    };
    if (Node<T> scratch; !tree.stored_nodes().empty()) {  // uninitialised: scratch space
        traverse_volume(NodeReader<T>{tree, scratch}, distance_to, visit_leaf, limit);
    }
}

}  // namespace raypick::detail
