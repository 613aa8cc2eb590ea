// A ray through a mesh's tree.
#pragma once

#include <bit>
#include <optional>

#include <raypick/bvh/mesh_tree.hpp>
#include <raypick/bvh/ray_traversal.hpp>
#include <raypick/mesh/linear_search.hpp>

namespace raypick::detail {

/// Runs a kernel on the best instruction set. Tests put another in its place.
struct BestLanes {
    template <Scalar T, class Kernel>
    static void run(Kernel& kernel) {
        dispatch<T>(kernel);
    }
};

/// One search with a valid ray. The same kernel serves every kind of query, so it is compiled once.
template <Scalar T, class Runner = BestLanes>
class MeshSearch {
public:
    RAYPICK_INLINE MeshSearch(const Ray<T>& ray, const MeshTree<T>& tree, Cull cull)
        : ray_(ray), tree_(tree), shear_(ray), cull_(cull), reach_(ray.t_max) {}

    /// Offers `sink` each hit in its reach.
    void send_to(HitSink<Hit<T>>& sink) {
        sink_ = &sink;
        reach_ = sink.reach;
        search();
    }

    /// Finds the closest hit or any, and works out the position and normal for that one alone. False if it
    /// then proves to have no area, which leaves the question to `send_to`.
    RAYPICK_INLINE bool find_one(Wanted wanted, std::optional<Hit<T>>& hit) {
        stops_at_first_ = wanted == Wanted::any;
        search();
        return best_leaf_ == nullptr || complete(*best_leaf_, best_lane_, best_, hit.emplace());
    }

    template <class Lanes>
    RAYPICK_INLINE void run() {
        traverse_ray<Lanes>(tree_.nodes.data(), ray_, *this);
    }

    // What `traverse_ray` asks of a visitor.
    [[nodiscard]] RAYPICK_INLINE T reach() const { return reach_; }

    RAYPICK_INLINE void prefetch(Child child) const {
        if (outgrows_cache_) {
            const std::array<const void*, 2> starts{tree_.nodes.data(), tree_.leaves.data()};
            const std::size_t size = child.is_leaf() ? sizeof(TriangleLeaf<T>) : sizeof(Node<T>);
            prefetch_lines<4>(static_cast<const char*>(starts[child.is_leaf() ? 1 : 0]) +
                              size * child.index());
        }
    }

    /// SIMD narrows a leaf down, usually to one triangle or none. The scalar test has the last word, which is
    /// why every instruction set agrees with the loop that has no tree.
    template <class Lanes>
    RAYPICK_INLINE bool visit(std::uint32_t index) {
        const TriangleLeaf<T>& leaf = tree_.leaves[index];
        detail::prefetch(&leaf.primitives);
        ShearedLeaf<T> vertices;  // uninitialised: an output
        for (unsigned lanes = leaf_candidates<Lanes>(leaf, shear_, vertices); lanes != 0;
             lanes &= lanes - 1) {
            const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
            TriangleCrossing<T> crossing;  // uninitialised: an output
            if (cross_sheared(vertices.point(leaf.corners[0][lane]), vertices.point(leaf.corners[1][lane]),
                              vertices.point(leaf.corners[2][lane]), shear_.dz, crossing) &&
                is_within(crossing.t, {ray_.t_min, reach_}) && !take(leaf, lane, crossing)) {
                return false;
            }
        }
        return true;
    }

private:
    RAYPICK_INLINE void search() {
        if (!tree_.nodes.empty()) {
            // Below half a megabyte of leaves, prefetching only costs time.
            outgrows_cache_ = tree_.leaves.size() * sizeof(TriangleLeaf<T>) > 500'000;
            Runner::template run<T>(*this);
        }
    }

    /// Returns whether the search goes on.
    RAYPICK_INLINE bool take(const TriangleLeaf<T>& leaf, unsigned lane,
                             const TriangleCrossing<T>& crossing) {
        if (cull_ != Cull::none && is_culled(cull_, crossing.counter_clockwise ==
                                                        (tree_.front_face == Winding::counter_clockwise))) {
            return true;
        }
        if (sink_ != nullptr) {
            return send(
                leaf, lane,
                {crossing.t, crossing.u, crossing.v, crossing.counter_clockwise, crossing.on_far_edge});
        }
        if (crossing.t < reach_ || best_leaf_ == nullptr ||
            leaf.primitives[lane] < best_leaf_->primitives[best_lane_]) {
            best_leaf_ = &leaf;
            best_lane_ = lane;
            best_ = {crossing.t, crossing.u, crossing.v, crossing.counter_clockwise, crossing.on_far_edge};
            reach_ = crossing.t;
        }
        return !stops_at_first_;
    }

    RAYPICK_NOINLINE bool send(const TriangleLeaf<T>& leaf, unsigned lane,
                               const TriangleCrossing<T>& crossing) {
        if (Hit<T> hit; complete(leaf, lane, crossing, hit)) {
            sink_->add(hit);
            reach_ = sink_->reach;
        }
        return !sink_->finished;
    }

    RAYPICK_INLINE bool complete(const TriangleLeaf<T>& leaf, unsigned lane,
                                 const TriangleCrossing<T>& crossing, Hit<T>& hit) const {
        if (!complete_hit(leaf.triangle(lane), crossing, hit)) {
            return false;
        }
        place_on_mesh(hit, leaf.primitives[lane], tree_.front_face);
        return true;
    }

    const Ray<T>& ray_;
    const MeshTree<T>& tree_;
    Shear<T> shear_;
    Cull cull_;
    T reach_;
    bool stops_at_first_ = false;
    bool outgrows_cache_ = false;
    HitSink<Hit<T>>* sink_ = nullptr;
    const TriangleLeaf<T>* best_leaf_ = nullptr;
    unsigned best_lane_ = 0;
    TriangleCrossing<T> best_;  ///< Set with `best_leaf_`.
};

}  // namespace raypick::detail
