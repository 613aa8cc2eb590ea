// The rays of a packet and the closest crossing of each, with one lane for each ray.
//
// Every lane does just the arithmetic of the scalar test, so a packet finds what its rays would one by one.
// Where there are wide lanes of doubles, they take the rays that pass cleanly through a triangle. The scalar
// test takes all the others.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include <raypick/detail/mesh_tree/leaves.hpp>
#include <raypick/detail/mesh_tree/winding.hpp>
#include <raypick/detail/tree/thick_ray.hpp>

namespace raypick::detail {

template <class Lanes>
concept HasDoubles = requires {
    typename Lanes::Doubles;
};

template <Scalar T>
class PacketHits {
public:
    /// The rays are sheared along the axes of `shear`. Call `start` first.
    RAYPICK_INLINE PacketHits(std::span<const Ray<T>, packet_size> rays, const Shear<T>& shear, Cull cull,
                              Winding front_face)
        : axes_{shear.x_axis, shear.y_axis, shear.z_axis},
          front_face_(front_face),
          culls_clockwise_(is_culled(cull, front_face, false)),
          culls_counter_clockwise_(
              is_culled(cull, front_face, true)) {  // uninitialised: set here or by `start`
        const auto [x, y, z] = std::array(axes_);
        for (std::size_t i = 0; i < packet_size; ++i) {
            const Ray<T>& ray = rays[i];
            origins_[0][i] = coordinate<T>(&ray.origin, x);
            origins_[1][i] = coordinate<T>(&ray.origin, y);
            origins_[2][i] = coordinate<T>(&ray.origin, z);
            slopes_[0][i] = coordinate<T>(&ray.direction, x);  // `start` divides these two
            slopes_[1][i] = coordinate<T>(&ray.direction, y);
            dz_[i] = coordinate<T>(&ray.direction, z);
            t_min_[i] = ray.t_min;
            t_max_[i] = ray.t_max;
        }
    }

    /// Returns false if some ray has another major axis.
    template <class Lanes>
    RAYPICK_INLINE bool start() {
        unsigned is_along_z = 0;
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Lanes::width) {
            is_along_z |= is_less(greater(magnitude(Lanes::load(&slopes_[0][i])),
                                          magnitude(Lanes::load(&slopes_[1][i]))),
                                  magnitude(Lanes::load(&dz_[i])))
                          << i;
            greater(Lanes::load(&t_min_[i]), Lanes::splat(-unbounded<T>)).store(&t_min_[i]);
            lesser(Lanes::load(&t_max_[i]), Lanes::splat(unbounded<T>)).store(&t_max_[i]);
            clear<Lanes>(waiting_, i);
            clear<Lanes>(best_, i);
        }
        if (is_along_z != all_rays) {
            return false;
        }
        if constexpr (HasDoubles<Lanes>) {
            RAYPICK_UNROLL
            for (unsigned i = 0; i < packet_size; i += Lanes::Doubles::width) {
                RAYPICK_UNROLL
                for (DoubleRow& row : weights_) {
                    Lanes::Doubles::splat(1).store(&row[i]);
                }
            }
        }
        divide_by_dz<Lanes>(slopes_[0]);
        divide_by_dz<Lanes>(slopes_[1]);
        return true;
    }

    [[nodiscard]] RAYPICK_INLINE T farthest_t() const { return greatest_of(t_max_); }

    /// Whether every ray has a triangle, so that `settle` may bring `farthest_t` nearer.
    [[nodiscard]] RAYPICK_INLINE bool is_covered() const { return (waiting_.rays | best_.rays) == all_rays; }

    /// Tests triangles of a leaf against every ray. A ray that one of them may stop then waits for `settle`,
    /// which takes a different triangle for each ray. Returns the `lanes` that are left once a ray would need
    /// two.
    template <class Lanes>
    RAYPICK_INLINE unsigned test(const TriangleLeaf<T>& leaf, unsigned lanes) {
        while (lanes != 0 && test_one<Lanes>(leaf, static_cast<unsigned>(std::countr_zero(lanes)))) {
            lanes &= lanes - 1;
        }
        return lanes;
    }

    /// Crosses each waiting ray with its triangle, and keeps the crossing if it is that ray's best so far.
    template <class Lanes>
    RAYPICK_INLINE void settle() {
        if (waiting_.rays == 0) {
            return;
        }
        alignas(64) std::array<std::array<Row, 3>, 3> sheared_corners;  // uninitialised: stored below
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Lanes::width) {
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const auto& [x, y, z] = waiting_.corners[corner];
                store(shear<Lanes>({Lanes::load(&x[i]), Lanes::load(&y[i]), Lanes::load(&z[i])}, i),
                      sheared_corners[corner], i);
            }
        }
        unsigned rest = std::exchange(waiting_.rays, 0);
        unsigned winners = 0;
        if constexpr (HasDoubles<Lanes>) {
            winners = cross_cleanly<Lanes>(sheared_corners, rest);
        }
        if (rest != 0) {
            winners |= cross_one_by_one(sheared_corners, rest);
        }
        best_.rays |= winners;
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Lanes::width) {
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                RAYPICK_UNROLL
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    put(best_.corners[corner][axis], i, winners,
                        Lanes::load(&waiting_.corners[corner][axis][i]));
                }
            }
            put(best_.primitives, i, winners, Lanes::load(&waiting_.primitives[i]));
        }
    }

    /// Sets the hit of each ray. Returns false if one of the triangles proves to have no area.
    template <class Lanes>
    RAYPICK_INLINE bool finish(std::optional<Hit<T>>* hits) {
        for (unsigned misses = all_rays ^ best_.rays; misses != 0; misses &= misses - 1) {
            hits[std::countr_zero(misses)].reset();
        }
        if constexpr (HasDoubles<Lanes>) {
            return best_.rays == 0 || finish_together<typename Lanes::Doubles>(hits);
        } else {
            return finish_one_by_one(hits);
        }
    }

private:
    using Row = std::array<T, packet_size>;
    using DoubleRow = std::array<double, packet_size>;
    using Corners = std::array<std::array<Row, 3>, 3>;  ///< The x, y and z of each corner.
    using Bits = decltype(magnitude_bits(T{}));

    static constexpr unsigned all_rays = (1U << packet_size) - 1;

    /// A triangle for each of some rays. Its corners are in the mesh's space, with the axes permuted.
    struct alignas(64) Triangles {
        Corners corners;
        Row primitives;  ///< These are the bits of integers, which are only ever copied.
        unsigned rays = 0;

        [[nodiscard]] std::uint32_t primitive(unsigned ray) const {
            return static_cast<std::uint32_t>(std::bit_cast<Bits>(primitives[ray]));
        }
    };

    template <class Lanes>
    RAYPICK_INLINE static void clear(Triangles& triangles, unsigned i) {
        RAYPICK_UNROLL
        for (std::array<Row, 3>& corner : triangles.corners) {
            store(splat<Lanes>({}), corner, i);
        }
        Lanes::splat(0).store(&triangles.primitives[i]);
    }

    template <class Lanes>
    RAYPICK_INLINE static Triple<Lanes> splat(const std::array<T, 3>& point) {
        return {Lanes::splat(point[0]), Lanes::splat(point[1]), Lanes::splat(point[2])};
    }

    template <class Lanes>
    RAYPICK_INLINE static void store(const Triple<Lanes>& point, std::array<Row, 3>& rows, unsigned i) {
        point.x.store(&rows[0][i]);
        point.y.store(&rows[1][i]);
        point.z.store(&rows[2][i]);
    }

    template <class Doubles>
    RAYPICK_INLINE static Triple<Doubles> widened(const Row& x, const Row& y, const Row& z, unsigned i) {
        return {Doubles::load(&x[i]), Doubles::load(&y[i]), Doubles::load(&z[i])};
    }

    /// Stores the lanes of `rays` in the register that starts at lane `i` of a row.
    template <class Lanes>
    RAYPICK_INLINE static void put(auto& row, unsigned i, unsigned rays, const Lanes& values) {
        blend(rays >> i, values, Lanes::load(&row[i])).store(&row[i]);
    }

    /// Gives the quotients that `Shear` has. Under -ffast-math, lanes of floats would only be divided
    /// roughly, and a quotient of doubles rounds to the true one.
    template <class Lanes>
    RAYPICK_INLINE void divide_by_dz(Row& row) const {
        if constexpr (HasDoubles<Lanes>) {
            using Doubles = typename Lanes::Doubles;
            RAYPICK_UNROLL
            for (unsigned i = 0; i < packet_size; i += Doubles::width) {
                rounded(Doubles::load(&row[i]) / rounded(Doubles::load(&dz_[i]))).store(&row[i]);
            }
        } else {
            for (std::size_t i = 0; i < packet_size; ++i) {
                row[i] = quotient(row[i], dz_[i]);
            }
        }
    }

    template <class Lanes>
    [[nodiscard]] RAYPICK_INLINE Triple<Lanes> shear(const Triple<Lanes>& point, unsigned i) const {
        const Lanes z = rounded(point.z - Lanes::load(&origins_[2][i]));
        return {sheared(point.x, Lanes::load(&origins_[0][i]), Lanes::load(&slopes_[0][i]), z),
                sheared(point.y, Lanes::load(&origins_[1][i]), Lanes::load(&slopes_[1][i]), z), z};
    }

    template <class Lanes>
    RAYPICK_INLINE bool test_one(const TriangleLeaf<T>& leaf, unsigned lane) {
        std::array<std::array<T, 3>, 3> corners;  // uninitialised: stored below
        RAYPICK_UNROLL
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::size_t vertex = leaf.corners.vertex(corner, lane);
            corners[corner] = {leaf.coordinates[axes_[0]][vertex], leaf.coordinates[axes_[1]][vertex],
                               leaf.coordinates[axes_[2]][vertex]};
        }
        unsigned rays = all_rays;
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Lanes::width) {
            const Triple<Lanes> a = shear<Lanes>(splat<Lanes>(corners[0]), i);
            const Triple<Lanes> b = shear<Lanes>(splat<Lanes>(corners[1]), i);
            const Triple<Lanes> c = shear<Lanes>(splat<Lanes>(corners[2]), i);
            rays ^= certain_misses(a.x, a.y, b.x, b.y, c.x, c.y) << i;
        }
        if ((rays & waiting_.rays) != 0) {
            return false;
        }
        waiting_.rays |= rays;
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Lanes::width) {
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                RAYPICK_UNROLL
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    put(waiting_.corners[corner][axis], i, rays, Lanes::splat(corners[corner][axis]));
                }
            }
            put(waiting_.primitives, i, rays, Lanes::splat(std::bit_cast<T>(Bits{leaf.primitives()[lane]})));
        }
        return true;
    }

    /// Takes out of `rays` each one that passes strictly inside its triangle, and does not tie with its best
    /// `t`. Returns those of them that have a new best.
    template <class Lanes>
    RAYPICK_INLINE unsigned cross_cleanly(const Corners& corners, unsigned& rays) {
        using Doubles = typename Lanes::Doubles;
        const Doubles zero = Doubles::splat(0);
        alignas(64) Row t;  // uninitialised: stored below, as are the weights
        alignas(64) std::array<DoubleRow, 3> weights;
        unsigned inside = 0;
        unsigned counter_clockwise = 0;
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Doubles::width) {
            const auto a = widened<Doubles>(corners[0][0], corners[0][1], corners[0][2], i);
            const auto b = widened<Doubles>(corners[1][0], corners[1][1], corners[1][2], i);
            const auto c = widened<Doubles>(corners[2][0], corners[2][1], corners[2][2], i);
            const Triple<Doubles> weight{difference_of_products(b.x, c.y, b.y, c.x),
                                         difference_of_products(c.x, a.y, c.y, a.x),
                                         difference_of_products(a.x, b.y, a.y, b.x)};
            const unsigned positive = is_less(zero, lesser(weight.x, lesser(weight.y, weight.z)));
            const unsigned negative = is_less(greater(weight.x, greater(weight.y, weight.z)), zero);
            const Doubles sum = blend(positive | negative, rounded(rounded(weight.x + weight.y) + weight.z),
                                      Doubles::splat(1));
            const Doubles dz = Doubles::load(&dz_[i]);
            rounded(strict_dot(weight, {a.z, b.z, c.z}) / rounded(sum * dz)).store(&t[i]);
            weight.y.store(&weights[0][i]);
            weight.z.store(&weights[1][i]);
            sum.store(&weights[2][i]);
            inside |= (positive | negative) << i;
            counter_clockwise |= (positive ^ is_less(zero, dz)) << i;
        }
        unsigned nearer = 0;
        unsigned tied = 0;
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Lanes::width) {
            const Lanes new_t = Lanes::load(&t[i]);
            const unsigned is_nearer = is_less(new_t, Lanes::load(&t_max_[i]));
            nearer |= (is_nearer & is_at_most(Lanes::load(&t_min_[i]), new_t)) << i;
            tied |= (is_nearer ^ is_at_most(new_t, Lanes::load(&t_max_[i]))) << i;
        }
        const unsigned culled =
            (culls_counter_clockwise_ ? counter_clockwise : 0) | (culls_clockwise_ ? ~counter_clockwise : 0);
        const unsigned winners = rays & inside & nearer & ~culled;
        rays &= ~inside | tied;
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Lanes::width) {
            put(t_max_, i, winners, Lanes::load(&t[i]));
        }
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Doubles::width) {
            RAYPICK_UNROLL
            for (std::size_t row = 0; row < 3; ++row) {
                put(weights_[row], i, winners, Doubles::load(&weights[row][i]));
            }
        }
        counter_clockwise_ = (counter_clockwise_ & ~winners) | (counter_clockwise & winners);
        on_edge_bc_ &= ~winners;
        return winners;
    }

    /// Returns those of `rays` that have a new best. A tie goes to the lower primitive index.
    RAYPICK_NOINLINE unsigned cross_one_by_one(const Corners& corners, unsigned rays) {
        unsigned winners = 0;
        for (; rays != 0; rays &= rays - 1) {
            const auto i = static_cast<unsigned>(std::countr_zero(rays));
            const auto point = [&](std::size_t corner) {
                return ShearedPoint{corners[corner][0][i], corners[corner][1][i], corners[corner][2][i]};
            };
            const unsigned bit = 1U << i;
            TriangleCrossing<T> crossing;  // uninitialised: an output
            if (cross_sheared(point(0), point(1), point(2), dz_[i], crossing) &&
                is_within(crossing.t, {t_min_[i], t_max_[i]}) &&
                !(crossing.counter_clockwise ? culls_counter_clockwise_ : culls_clockwise_) &&
                (crossing.t < t_max_[i] || (best_.rays & bit) == 0 ||
                 waiting_.primitive(i) < best_.primitive(i))) {
                t_max_[i] = crossing.t;
                weights_[0][i] = crossing.u;
                weights_[1][i] = crossing.v;
                weights_[2][i] = 1;
                counter_clockwise_ = (counter_clockwise_ & ~bit) | (crossing.counter_clockwise ? bit : 0);
                on_edge_bc_ = (on_edge_bc_ & ~bit) | (crossing.on_edge_bc ? bit : 0);
                winners |= bit;
            }
        }
        return winners;
    }

    /// Returns the rows of a best triangle's corner on one of the mesh's own axes.
    [[nodiscard]] RAYPICK_INLINE const Row& best_row(std::size_t corner, std::size_t axis) const {
        return best_.corners[corner][(axis + 3 - axes_[0]) % 3];
    }

    RAYPICK_NOINLINE bool finish_one_by_one(std::optional<Hit<T>>* hits) const {
        for (unsigned rays = best_.rays; rays != 0; rays &= rays - 1) {
            const auto i = static_cast<unsigned>(std::countr_zero(rays));
            const auto point = [&](std::size_t corner) {
                return Vec3<T>(best_row(corner, 0)[i], best_row(corner, 1)[i], best_row(corner, 2)[i]);
            };
            const TriangleCrossing<T> crossing{t_max_[i], weights_[0][i], weights_[1][i],
                                               (counter_clockwise_ >> i & 1U) != 0,
                                               (on_edge_bc_ >> i & 1U) != 0};
            if (!complete_hit<T>({point(0), point(1), point(2)}, crossing, hits[i].emplace())) {
                return false;
            }
            to_mesh_hit(*hits[i], best_.primitive(i), front_face_);
        }
        return true;
    }

    /// Does for each ray what `complete_hit` and `to_mesh_hit` do.
    template <class Doubles>
    RAYPICK_INLINE bool finish_together(std::optional<Hit<T>>* hits) const {
        alignas(64) std::array<Row, 3> positions;  // uninitialised: stored below, as are the next two
        alignas(64) std::array<Row, 3> normals;
        alignas(64) std::array<Row, 2> barycentrics;
        const bool is_clockwise = front_face_ == Winding::clockwise;
        unsigned sound = 0;
        RAYPICK_UNROLL
        for (unsigned i = 0; i < packet_size; i += Doubles::width) {
            const Doubles u = Doubles::load(&weights_[0][i]) / rounded(Doubles::load(&weights_[2][i]));
            const Doubles v = Doubles::load(&weights_[1][i]) / rounded(Doubles::load(&weights_[2][i]));
            const auto a = widened<Doubles>(best_row(0, 0), best_row(0, 1), best_row(0, 2), i);
            const auto ab = widened<Doubles>(best_row(1, 0), best_row(1, 1), best_row(1, 2), i) - a;
            const auto ac = widened<Doubles>(best_row(2, 0), best_row(2, 1), best_row(2, 2), i) - a;
            const Triple<Doubles> normal = strict_cross(ab, ac);
            const Doubles square = strict_dot(normal, normal);
            const unsigned has_area = is_less(Doubles::splat(0), square) &
                                      is_less(square + u + v, Doubles::splat(unbounded<double>));
            const Doubles scale = Doubles::splat(is_clockwise ? -1 : 1) /
                                  square_root(blend(has_area, square, Doubles::splat(1)));
            store(point_on(a, ab, ac, u, v), positions, i);
            store(Triple<Doubles>{normal.x * scale, normal.y * scale, normal.z * scale}, normals, i);
            u.store(&barycentrics[0][i]);
            v.store(&barycentrics[1][i]);
            sound |= has_area << i;
        }
        for (unsigned rays = on_edge_bc_; rays != 0; rays &= rays - 1) {
            const auto i = static_cast<unsigned>(std::countr_zero(rays));
            barycentrics[1][i] = 1 - barycentrics[0][i];
        }
        const unsigned front_facing = is_clockwise ? ~counter_clockwise_ : counter_clockwise_;
        for (unsigned rays = best_.rays; rays != 0; rays &= rays - 1) {
            const auto i = static_cast<unsigned>(std::countr_zero(rays));
            hits[i].emplace(Hit<T>{t_max_[i],
                                   {positions[0][i], positions[1][i], positions[2][i]},
                                   {normals[0][i], normals[1][i], normals[2][i]},
                                   {barycentrics[0][i], barycentrics[1][i]},
                                   best_.primitive(i),
                                   (front_facing >> i & 1U) != 0});
        }
        return (best_.rays & ~sound) == 0;
    }

    std::array<std::size_t, 3> axes_;  ///< The mesh's axis for each of the sheared x, y and z.
    Winding front_face_;
    bool culls_clockwise_;
    bool culls_counter_clockwise_;
    // These two have a bit for each ray, and with `t_max_` and `weights_` make its best `TriangleCrossing`.
    unsigned counter_clockwise_ = 0;
    unsigned on_edge_bc_ = 0;
    // These rows hold each ray's `Shear` and its range of `t`.
    alignas(64) std::array<Row, 3> origins_;
    std::array<Row, 2> slopes_;
    Row dz_;
    Row t_min_;
    Row t_max_;
    std::array<DoubleRow, 3> weights_;  ///< The first two over the third are u and v.
    Triangles waiting_;
    Triangles best_;
};

}  // namespace raypick::detail
