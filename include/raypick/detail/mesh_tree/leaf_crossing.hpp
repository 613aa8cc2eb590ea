// Records where a ray crosses a triangle of a leaf, and puts off the cost of making a Hit.
#pragma once

#include <optional>

#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/mesh_tree/winding.hpp>

namespace raypick::detail {

template <Scalar T>
struct LeafCrossing {
    const TriangleLeaf<T>* leaf = nullptr;
    unsigned lane;  ///< This and `crossing` are uninitialised while `leaf` is null.
    TriangleCrossing<T> crossing;

    /// Replaces this crossing with `other`, which must be no farther. A tie goes to the lower primitive
    /// index.
    RAYPICK_INLINE void keep_better(const TriangleLeaf<T>& other_leaf, unsigned other_lane,
                                    const TriangleCrossing<T>& other) {
        if (leaf == nullptr || other.t < crossing.t ||
            other_leaf.primitives()[other_lane] < leaf->primitives()[lane]) {
            leaf = &other_leaf;
            lane = other_lane;
            // Copying member by member lets the values come straight from registers.
            crossing = {other.t, other.u, other.v, other.counter_clockwise, other.on_edge_bc};
        }
    }

    /// Fills in `hit`. Returns false if the triangle proves to have no area.
    RAYPICK_INLINE bool complete(Winding front_face, Hit<T>& hit) const {
        if (!complete_hit(leaf->triangle(lane), crossing, hit)) {
            return false;
        }
        to_mesh_hit(hit, leaf->primitives()[lane], front_face);
        return true;
    }
};

}  // namespace raypick::detail
