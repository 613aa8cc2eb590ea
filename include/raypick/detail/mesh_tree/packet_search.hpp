// Traces a packet of rays through a mesh's tree. One thick ray traverses the tree for all of them, and each
// triangle that it meets is tested against every ray at once.
#pragma once

#include <optional>
#include <span>

#include <raypick/detail/mesh_tree/leaf_crossing.hpp>
#include <raypick/detail/tree/beam.hpp>
#include <raypick/detail/tree/ray_traversal.hpp>

namespace raypick::detail {

template <Scalar T>
class PacketSearch : public ChildPrefetcher<T> {
public:
    /// `thick_ray` bounds the rays while they are in the subtrees of `start`.
    PacketSearch(const ThickRay<T>& thick_ray, const MeshTree<T>& tree, const Node<T>& start, Cull cull)
        : ChildPrefetcher<T>(arrays_of(tree)),
          thick_ray_(thick_ray),
          tree_(tree),
          start_(start),
          cull_(cull),
          shear_(thick_ray.ray) {}  // uninitialised: set by `find`

    /// Sets the closest hit of each ray. Returns false if the rays should be traced one by one instead: they
    /// differ in their major axis, are too far apart for the size of the triangles, or hit one that has no
    /// area.
    bool find(std::span<const Ray<T>, packet_size> rays, std::optional<Hit<T>>* hits) {
        for (std::size_t i = 0; i < packet_size; ++i) {
            const Shear<T> shear(rays[i]);
            if (shear.z_axis != shear_.z_axis) {
                return false;
            }
            origins_[0][i] = shear.origin.x;
            origins_[1][i] = shear.origin.y;
            origins_[2][i] = shear.origin.z;
            slopes_[0][i] = shear.slope.x;
            slopes_[1][i] = shear.slope.y;
            dz_[i] = shear.dz;
            t_min_[i] = rays[i].t_min;
            t_max_[i] = rays[i].t_max;
        }
        dispatch<T>(*this);
        for (std::size_t i = 0; i < packet_size && budget_ >= 0; ++i) {
            if (best_[i].leaf == nullptr) {
                hits[i].reset();
            } else if (!best_[i].complete(tree_.front_face, hits[i].emplace())) {
                return false;
            }
        }
        return budget_ >= 0;
    }

    // `run` makes this a kernel for `dispatch`. `t_max` and `visit` make it a visitor for `traverse_ray`.
    template <class Lanes>
    RAYPICK_INLINE void run() {
        traverse_ray(tree_.nodes.data(), start_, WideSlabs<Lanes, T>(thick_ray_.ray, thick_ray_.radius),
                     *this);
    }

    [[nodiscard]] RAYPICK_INLINE T t_max() const {
        T farthest = t_max_[0];
        for (const T t_max : t_max_) {
            farthest = greater(farthest, t_max);
        }
        return farthest;
    }

    template <class Lanes>
    RAYPICK_INLINE bool visit(std::uint32_t index) {
        const TriangleLeaf<T>& leaf = tree_.leaves[index];
        unsigned lanes = candidates<Lanes>(leaf);
        budget_ -= leaf_cost + std::popcount(lanes);
        for (; lanes != 0; lanes &= lanes - 1) {
            test<Lanes>(leaf, static_cast<unsigned>(std::countr_zero(lanes)));
        }
        return budget_ >= 0;
    }

private:
    using Row = std::array<T, packet_size>;

    /// The work after which a packet gives up, counted in tests of one triangle against the whole packet. It
    /// is tuned to about the cost of tracing the rays one by one.
    static constexpr int work_budget = 180;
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

    /// Returns one bit for each triangle that is not wholly to one side of the thick ray.
    template <class Lanes>
    [[nodiscard]] RAYPICK_INLINE unsigned candidates(const TriangleLeaf<T>& leaf) const {
        using Bytes = typename Lanes::Bytes;
        unsigned lanes = leaf.used;
        RAYPICK_UNROLL
        for (int side = 0; side < 2; ++side) {
            const std::size_t axis = side == 0 ? shear_.x_axis : shear_.y_axis;
            const T slope = shear_.slope[side];
            const T radius = coordinate<T>(&thick_ray_.radius, axis) +
                             std::abs(slope) * coordinate<T>(&thick_ray_.radius, shear_.z_axis);
            const Lanes scale = Lanes::splat(T{byte_radius} / greater(radius, min_radius));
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
            const auto a = table.shuffle(leaf.corners[0].data());
            const auto b = table.shuffle(leaf.corners[1].data());
            const auto c = table.shuffle(leaf.corners[2].data());
            lanes &= is_at_most(lesser(a, lesser(b, c)), Bytes::splat(byte_center + byte_radius)) &
                     is_at_most(Bytes::splat(byte_center - byte_radius), greater(a, greater(b, c)));
        }
        return lanes;
    }

    /// Tests one triangle against every ray. SIMD rules out each ray whose edge functions certainly have both
    /// signs, and the scalar test decides for the rest.
    template <class Lanes>
    RAYPICK_INLINE void test(const TriangleLeaf<T>& leaf, unsigned lane) {
        // These hold the x, y and z of each corner, in the sheared space of each ray.
        alignas(64) std::array<std::array<Row, 3>, 3> corners;  // uninitialised: stored below
        unsigned misses = 0;
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Lanes::width) {
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const std::size_t vertex = leaf.corners[corner][lane];
                const Lanes z = rounded(Lanes::splat(leaf.coordinates[shear_.z_axis][vertex]) -
                                        Lanes::load(&origins_[2][i]));
                sheared(Lanes::splat(leaf.coordinates[shear_.x_axis][vertex]), Lanes::load(&origins_[0][i]),
                        Lanes::load(&slopes_[0][i]), z)
                    .store(&corners[corner][0][i]);
                sheared(Lanes::splat(leaf.coordinates[shear_.y_axis][vertex]), Lanes::load(&origins_[1][i]),
                        Lanes::load(&slopes_[1][i]), z)
                    .store(&corners[corner][1][i]);
                z.store(&corners[corner][2][i]);
            }
            const Lanes u = edge<Lanes>(corners[1], corners[2], i);
            const Lanes v = edge<Lanes>(corners[2], corners[0], i);
            const Lanes w = edge<Lanes>(corners[0], corners[1], i);
            const Lanes zero = Lanes::splat(0);
            misses |= is_less(greater(lesser(u, lesser(v, w)), zero - greater(u, greater(v, w))), zero) << i;
        }
        for (unsigned rays = misses ^ ((1U << packet_size) - 1); rays != 0; rays &= rays - 1) {
            const auto i = static_cast<unsigned>(std::countr_zero(rays));
            TriangleCrossing<T> crossing;  // uninitialised: an output
            if (cross_sheared(point(corners[0], i), point(corners[1], i), point(corners[2], i), dz_[i],
                              crossing) &&
                is_within(crossing.t, {t_min_[i], t_max_[i]}) &&
                !is_culled(cull_, tree_.front_face, crossing.counter_clockwise)) {
                best_[i].keep_better(leaf, lane, crossing);
                t_max_[i] = crossing.t;
            }
        }
    }

    /// Returns the edge function from `p` to `q`. Rounding keeps the order of two products, so a difference
    /// that is not zero has its true sign.
    template <class Lanes>
    RAYPICK_INLINE static Lanes edge(const std::array<Row, 3>& p, const std::array<Row, 3>& q, unsigned i) {
        return rounded(Lanes::load(&p[0][i]) * Lanes::load(&q[1][i])) -
               rounded(Lanes::load(&p[1][i]) * Lanes::load(&q[0][i]));
    }

    RAYPICK_INLINE static ShearedPoint point(const std::array<Row, 3>& corner, unsigned i) {
        return {corner[0][i], corner[1][i], corner[2][i]};
    }

    const ThickRay<T>& thick_ray_;
    const MeshTree<T>& tree_;
    const Node<T>& start_;
    Cull cull_;
    Shear<T> shear_;  ///< The shear of the thick ray.
    int budget_ = work_budget;
    // These rows hold each ray's `Shear` and its range of `t`, with one lane per ray.
    alignas(64) std::array<Row, 3> origins_;
    alignas(64) std::array<Row, 2> slopes_;
    Row dz_;
    Row t_min_;
    Row t_max_;
    std::array<LeafCrossing<T>, packet_size> best_;
};

}  // namespace raypick::detail
