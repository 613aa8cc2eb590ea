// Traces one ray through a mesh's tree.
#pragma once

#include <bit>
#include <optional>

#include <raypick/detail/mesh_tree/leaf_crossing.hpp>
#include <raypick/detail/mesh_tree/sheared_leaf.hpp>
#include <raypick/detail/tree/ray_traversal.hpp>

namespace raypick::detail {

/// Runs a kernel on the best instruction set. Tests substitute a runner that forces a particular one.
struct BestLanes {
    template <Scalar T, class Kernel>
    static void run(Kernel& kernel) {
        dispatch_wide<T>(kernel);
    }
};

/// Reads the nodes and leaves of a tree as they are stored. A posed mesh has a reader of its own, which
/// overwrites each leaf with the next. That does not suit `find_one`, which keeps the best leaf.
struct StoredReader {
    template <Scalar T>
    RAYPICK_INLINE static const Node<T>* nodes(const MeshArrays<T>& tree) {
        return tree.nodes;
    }
    template <Scalar T>
    RAYPICK_INLINE static const TriangleLeaf<T>& leaf(const MeshArrays<T>& tree, std::uint32_t index) {
        return tree.leaves[index];
    }
};

/// One search along a valid ray in the mesh's space. The same kernel serves every kind of query, so it is
/// compiled once.
template <Scalar T, class Runner = BestLanes, class Reader = StoredReader>
class MeshSearch : public ChildPrefetcher<T> {
public:
    /// `start` is the node that `traverse_ray` starts from, or null for the root.
    RAYPICK_INLINE MeshSearch(const Ray<T>& ray, const MeshArrays<T>& tree, Cull cull,
                              const Node<T>* start = nullptr, Reader reader = {})
        : ChildPrefetcher<T>(tree),
          ray_(ray),
          tree_(tree),
          start_(start != nullptr ? start : tree.nodes),
          cull_(cull),
          t_max_(ray.t_max),
          reader_(reader) {}

    /// Offers `sink` each hit up to its `t_max`.
    void send_to(HitSink<Hit<T>>& sink) {
        sink_ = &sink;
        t_max_ = sink.t_max;
        search();
    }

    /// Finds the closest hit or any hit, and computes the position and normal of that one alone. Returns
    /// false if its triangle proves to have no area, and the caller must then use `send_to`.
    RAYPICK_INLINE bool find_one(HitQuery query, std::optional<Hit<T>>& hit) {
        stops_at_first_ = query == HitQuery::any;
        search();
        return best_.leaf == nullptr || best_.complete(tree_.front_face, hit.emplace());
    }

    template <class Lanes>
    RAYPICK_INLINE void run() {
        const WideSlabs<Lanes, T> slabs(ray_);
        // The shear is computed here so that the work overlaps the loading of the first boxes.
        shear_ = Shear<T>(ray_);
        traverse_ray<Lanes>(reader_.nodes(tree_), *start_, slabs, *this);
    }

    // `t_max` and `visit` make this a visitor for `traverse_ray`.
    [[nodiscard]] RAYPICK_INLINE T t_max() const { return t_max_; }

    /// Tests a leaf. SIMD narrows it down, usually to one triangle or none. The scalar test decides for
    /// those, which is why every instruction set agrees with the search that has no tree.
    template <class Lanes>
    RAYPICK_INLINE bool visit(std::uint32_t index) {
        const TriangleLeaf<T>& leaf = reader_.leaf(tree_, index);
        ShearedLeaf<T> vertices;  // uninitialised: an output
        for (unsigned lanes = vertices.template candidates<Lanes>(leaf, shear_); lanes != 0;
             lanes &= lanes - 1) {
            const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
            TriangleCrossing<T> crossing;  // uninitialised: an output
            if (cross_sheared(vertices.point(0, lane), vertices.point(1, lane), vertices.point(2, lane),
                              shear_.dz, crossing) &&
                is_within(crossing.t, {ray_.t_min, t_max_}) && !record(leaf, lane, crossing)) {
                return false;
            }
        }
        return true;
    }

private:
    RAYPICK_INLINE void search() {
        if (tree_.nodes != nullptr) {
            Runner::template run<T>(*this);
        }
    }

    /// Records a crossing unless it is culled. Returns whether the search goes on.
    RAYPICK_INLINE bool record(const TriangleLeaf<T>& leaf, unsigned lane,
                               const TriangleCrossing<T>& crossing) {
        if (is_culled(cull_, tree_.front_face, crossing.counter_clockwise)) {
            return true;
        }
        if (sink_ != nullptr) [[unlikely]] {
            LeafCrossing<T> found;
            found.keep_better(leaf, lane, crossing);
            return send(found);
        }
        best_.keep_better(leaf, lane, crossing);
        t_max_ = crossing.t;
        return !stops_at_first_;
    }

    RAYPICK_NOINLINE bool send(const LeafCrossing<T>& found) {
        if (Hit<T> hit; found.complete(tree_.front_face, hit)) {
            sink_->add(hit);
            t_max_ = sink_->t_max;
        }
        return !sink_->finished;
    }

    const Ray<T>& ray_;
    MeshArrays<T> tree_;
    const Node<T>* start_;
    Shear<T> shear_;  ///< `run` sets it.
    Cull cull_;
    T t_max_;
    Reader reader_;
    bool stops_at_first_ = false;
    HitSink<Hit<T>>* sink_ = nullptr;
    LeafCrossing<T> best_;
};

}  // namespace raypick::detail
