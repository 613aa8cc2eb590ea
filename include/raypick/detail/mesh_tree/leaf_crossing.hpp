// Where a ray crosses a triangle of a leaf, before the cost of making a Hit of it.
#pragma once

#include <optional>

#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/mesh_tree/winding.hpp>

namespace raypick::detail {

template <Scalar T>
struct LeafCrossing {
    const TriangleLeaf<T>* leaf = nullptr;
    unsigned lane;  ///< Set with `leaf`, as is `crossing`.
    TriangleCrossing<T> crossing;

    /// Becomes a crossing that is no farther than this one, unless that loses the tie.
    RAYPICK_INLINE void keep_better(const TriangleLeaf<T>& in, unsigned at,
                                    const TriangleCrossing<T>& other) {
        if (leaf == nullptr || other.t < crossing.t || in.primitives[at] < leaf->primitives[lane]) {
            leaf = &in;
            lane = at;
            // Member by member, they come straight from registers.
            crossing = {other.t, other.u, other.v, other.counter_clockwise, other.on_far_edge};
        }
    }

    /// False if the triangle proves to have no area.
    RAYPICK_INLINE bool complete(Winding front_face, Hit<T>& hit) const {
        if (!complete_hit(leaf->triangle(lane), crossing, hit)) {
            return false;
        }
        place_on_mesh(hit, leaf->primitives[lane], front_face);
        return true;
    }
};

}  // namespace raypick::detail
