// Traces a packet of rays through a mesh's tree. One thick ray traverses the tree for all of them, and each
// triangle that it meets is tested against every ray at once.
#pragma once

#include <optional>
#include <span>

#include <raypick/detail/mesh_tree/mesh_tree.hpp>
#include <raypick/detail/mesh_tree/packet_hits.hpp>
#include <raypick/detail/tree/beam.hpp>
#include <raypick/detail/tree/ray_traversal.hpp>

namespace raypick::detail {

template <Scalar T>
class PacketSearch : public ChildPrefetcher<T> {
public:
    /// `thick_ray` bounds the rays while they are in the subtrees of `start`.
    RAYPICK_INLINE PacketSearch(std::span<const Ray<T>, packet_size> rays, const ThickRay<T>& thick_ray,
                                const MeshTree<T>& tree, const Node<T>& start, Cull cull)
        : ChildPrefetcher<T>(arrays_of(tree)),
          thick_ray_(thick_ray),
          tree_(tree),
          start_(start),
          shear_(thick_ray.ray),
          byte_scale_(byte_scale(0), byte_scale(1)),
          packet_(rays, shear_, cull, tree.front_face) {}

    /// Sets the closest hit of each ray. Returns false if the rays should be traced one by one instead: they
    /// differ in their major axis, are too far apart for the size of the triangles, or hit one that has no
    /// area.
    bool find(std::optional<Hit<T>>* hits) {
        hits_ = hits;
        dispatch_wide<T>(*this);
        return is_done_;
    }

    // `run` makes this a kernel for `dispatch_wide`. `t_max` and `visit` make it a visitor for
    // `traverse_ray`.
    template <class Lanes>
    RAYPICK_INLINE void run() {
        if (packet_.template start<Lanes>()) {
            traverse_ray<Lanes>(tree_.nodes.data(), start_,
                                WideSlabs<Lanes, T>(thick_ray_.ray, thick_ray_.radius), *this);
            packet_.template settle<Lanes>();
            is_done_ = budget_ >= 0 && packet_.template finish<Lanes>(hits_);
        }
    }

    [[nodiscard]] RAYPICK_INLINE T t_max() const { return packet_.farthest_t(); }

    template <class Lanes>
    RAYPICK_INLINE bool visit(std::uint32_t index) {
        const TriangleLeaf<T>& leaf = tree_.leaves[index];
        unsigned lanes = candidates<Lanes>(leaf);
        budget_ -= leaf_cost + std::popcount(lanes);
        while (lanes != 0) {
            lanes = packet_.template test<Lanes>(leaf, lanes);
            if (lanes != 0 || packet_.is_covered()) {
                packet_.template settle<Lanes>();
            }
        }
        return budget_ >= 0;
    }

private:
    /// The work after which a packet gives up, counted in tests of one triangle against the whole packet. It
    /// is tuned to about the cost of tracing the rays one by one.
    static constexpr int work_budget = 450;
    /// The cost of culling one leaf's triangles against the thick ray, in the same unit. It is tuned.
    static constexpr int leaf_cost = 2;

    /// A vertex's offset from the thick ray is quantised to a byte. The ray's axis is at `byte_center`, and
    /// its sides are `byte_radius` away. That is less than `byte_limit`, so a clamped offset is still
    /// outside.
    static constexpr std::uint8_t byte_center = 128;
    static constexpr std::uint8_t byte_radius = 100;
    static constexpr T byte_limit = 127;
    /// This floor on the thick ray's radius keeps the scale of the quantisation finite.
    static constexpr T min_radius = 1024 * tiny<T>;

    /// Returns the steps of a byte in one unit of the sheared x or y.
    [[nodiscard]] T byte_scale(int side) const {
        const T radius = coordinate<T>(&thick_ray_.radius, side == 0 ? shear_.x_axis : shear_.y_axis) +
                         std::abs(shear_.slope[side]) * coordinate<T>(&thick_ray_.radius, shear_.z_axis);
        return T{byte_radius} / greater(radius, min_radius);
    }

    /// Returns one bit for each triangle that is not wholly to one side of the thick ray.
    template <class Lanes>
    [[nodiscard]] RAYPICK_INLINE unsigned candidates(const TriangleLeaf<T>& leaf) const {
        using Bytes = typename Lanes::Bytes;
        unsigned lanes = leaf.used();
        RAYPICK_UNROLL
        for (int side = 0; side < 2; ++side) {
            const std::size_t axis = side == 0 ? shear_.x_axis : shear_.y_axis;
            const T slope = shear_.slope[side];
            const Lanes scale = Lanes::splat(byte_scale_[side]);
            alignas(64) std::array<T, leaf_capacity> offsets;  // uninitialised: stored below
            RAYPICK_UNROLL
            for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
                const Lanes z =
                    Lanes::load(&leaf.coordinates[shear_.z_axis][lane]) - Lanes::splat(shear_.origin.z);
                const Lanes across =
                    sheared(Lanes::load(&leaf.coordinates[axis][lane]), Lanes::splat(shear_.origin[side]),
                            Lanes::splat(slope), rounded(z));
                (lesser(greater(across * scale, Lanes::splat(-byte_limit)), Lanes::splat(byte_limit)) +
                 Lanes::splat(T{byte_center} + to_low_bits<T>))
                    .store(&offsets[lane]);
            }
            const Bytes table = Bytes::low_bits(offsets.data());
            const auto a = table.shuffle(leaf.corners.rows[0]);
            const auto b = table.shuffle(leaf.corners.rows[1]);
            const auto c = table.shuffle(leaf.corners.rows[2]);
            lanes &= is_at_most(lesser(a, lesser(b, c)), Bytes::splat(byte_center + byte_radius)) &
                     is_at_most(Bytes::splat(byte_center - byte_radius), greater(a, greater(b, c)));
        }
        return lanes;
    }

    const ThickRay<T>& thick_ray_;
    const MeshTree<T>& tree_;
    const Node<T>& start_;
    Shear<T> shear_;  ///< The shear of the thick ray.
    Vec2<T> byte_scale_;
    std::optional<Hit<T>>* hits_ = nullptr;
    int budget_ = work_budget;
    bool is_done_ = false;
    PacketHits<T> packet_;
};

}  // namespace raypick::detail
