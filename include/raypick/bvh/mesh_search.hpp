// A ray through a mesh's tree.
#pragma once

#include <bit>

#include <raypick/bvh/mesh_tree.hpp>
#include <raypick/bvh/ray_traversal.hpp>
#include <raypick/mesh/linear_search.hpp>

namespace raypick::detail {

/// A kernel for `dispatch`. It offers `collector` each hit of a valid ray.
template <Scalar T, class Collector>
struct MeshSearch {
    const Ray<T>& ray;
    const MeshTree<T>& tree;
    Collector& collector;

    template <class Lanes>
    RAYPICK_INLINE void run() {
        if (!tree.nodes.empty()) {
            Visitor<Lanes> visitor{tree.leaves.data(), Shear<T>(ray), *this};
            traverse_ray<Lanes>(tree.nodes.data(), ray, visitor);
        }
    }

    template <class Lanes>
    struct Visitor {
        const TriangleLeaf<T>* leaves;
        Shear<T> shear;
        const MeshSearch& search;

        [[nodiscard]] RAYPICK_INLINE T reach() const { return search.collector.reach(); }
        [[nodiscard]] RAYPICK_INLINE bool finished() const { return search.collector.finished(); }
        [[nodiscard]] RAYPICK_INLINE const void* address(std::uint32_t leaf) const { return leaves + leaf; }

        /// SIMD narrows the leaf down, usually to one triangle or none. The scalar test has the last word, which
        /// is why every instruction set agrees with the loop that has no tree.
        RAYPICK_INLINE void visit(std::uint32_t index) {
            const TriangleLeaf<T>& leaf = leaves[index];
            for (unsigned lanes = leaf_candidates<Lanes>(leaf, shear); lanes != 0 && !finished(); lanes &= lanes - 1) {
                const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
                if (const auto hit = intersect_sheared(shear, {search.ray.t_min, reach()}, leaf.triangle(lane))) {
                    search.collector.add(on_mesh(*hit, search.tree.primitives[leaf.first + lane], search.tree.front_face));
                }
            }
        }
    };
};

template <Scalar T, class Collector>
MeshSearch(const Ray<T>&, const MeshTree<T>&, Collector&) -> MeshSearch<T, Collector>;

}  // namespace raypick::detail
