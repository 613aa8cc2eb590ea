// Lets coherent rays share the traversal of the top of a tree. A beam around them traverses it once, and they
// start from where it stops. This is the entry point search of Reshetov, Soupikov and Hurley, "Multi-Level
// Ray Tracing Algorithm" (2005).
#pragma once

#include <bit>
#include <optional>
#include <span>

#include <raypick/detail/tree/thick_ray.hpp>
#include <raypick/detail/tree/wide_slabs.hpp>

namespace raypick::detail {

/// Interval bounds on the origins, the directions and the ranges of `t` of some rays.
template <Scalar T>
class Beam {
public:
    Beam() = default;

    explicit Beam(std::span<const Ray<T>> rays) {
        for (const Ray<T>& ray : rays) {
            const Q origin = Q::of(ray.origin.x, ray.origin.y, ray.origin.z, ray.t_min);
            const Q direction = Q::of(ray.direction.x, ray.direction.y, ray.direction.z, ray.t_max);
            grow({origin, origin, direction, direction, magnitude(origin) + magnitude(direction)});
        }
    }

    void grow(const Beam& other) {
        *this = {lesser(origin_lo_, other.origin_lo_), greater(origin_hi_, other.origin_hi_),
                 lesser(direction_lo_, other.direction_lo_), greater(direction_hi_, other.direction_hi_),
                 sum_ + other.sum_};
    }

    /// Returns a thick ray that bounds the rays while they are in `box`. The result is empty if they diverge
    /// so much that it would cull little, or if one of them is not finite.
    [[nodiscard]] std::optional<ThickRay<T>> bounding_ray(const Aabb<T>& box) const {
        if (!is_finite(xyz_of(sum_)) || is_nan(values_of(sum_)[3])) {
            return std::nullopt;
        }
        const Aabb<T> origins{xyz_of(origin_lo_), xyz_of(origin_hi_)};
        const Aabb<T> directions{xyz_of(direction_lo_), xyz_of(direction_hi_)};
        const Ray<T> ray{origins.center(), directions.center(), values_of(origin_lo_)[3],
                         values_of(direction_hi_)[3]};
        const int axis = major_axis(ray.direction);
        const T major_direction = std::abs(ray.direction[axis]);
        if (!is_valid(ray) || largest_magnitude(directions.size()) > major_direction * max_divergence) {
            return std::nullopt;
        }
        // No ray is in the box at a `t` further from zero than `max_abs_t`.
        const T distance = greater(box.hi[axis] - origins.lo[axis], origins.hi[axis] - box.lo[axis]);
        const T rounding =
            2 * rounding_margin<T> * greater(largest_magnitude(origins.lo), largest_magnitude(origins.hi));
        const T max_abs_t =
            safety_factor * (distance + rounding) / (major_direction - directions.size()[axis] / 2);
        const Vec3<T> radius = (origins.size() + max_abs_t * directions.size()) * (safety_factor / 2) +
                               (rounding + 2 * rounding_margin<T> * max_abs_t * major_direction);
        // The slab test divides the origin and the radius by as little as `epsilon * major_direction / 64`.
        // If one distant ray made that overflow, the others would lose their hits.
        const Vec3<T> extent = (glm::abs(ray.origin) + radius) * overflow_headroom;
        return is_finite(extent / major_direction) ? std::optional(ThickRay<T>{ray, radius}) : std::nullopt;
    }

private:
    using Q = Quad<T>;

    /// The most that the directions may differ, relative to their largest component. It is tuned: a wider
    /// beam serves more batches, but culls fewer nodes.
    static constexpr T max_divergence = T(0.25);
    /// The bounds are widened by this factor, which covers the rounding of a hit's `t` and of their own
    /// arithmetic.
    static constexpr T safety_factor = T(1.01);
    /// This is four times the reciprocal of `WideSlabs::min_relative_direction`, which leaves room for sums.
    static constexpr T overflow_headroom = 256 / epsilon<T>;

    Beam(Q origin_lo, Q origin_hi, Q direction_lo, Q direction_hi, Q sum)
        : origin_lo_(origin_lo),
          origin_hi_(origin_hi),
          direction_lo_(direction_lo),
          direction_hi_(direction_hi),
          sum_(sum) {}

    static Vec3<T> xyz_of(const Q& quad) {
        const std::array<T, 4> out = values_of(quad);
        return {out[0], out[1], out[2]};
    }

    Q origin_lo_ = Q::splat(unbounded<T>);  ///< The lanes are the origin, then `t_min`.
    Q origin_hi_ = Q::splat(-unbounded<T>);
    Q direction_lo_ = Q::splat(unbounded<T>);  ///< The lanes are the direction, then `t_max`.
    Q direction_hi_ = Q::splat(-unbounded<T>);
    Q sum_ = Q::splat(0);  ///< A sum keeps any NaN, which a minimum or a maximum may lose.
};

/// A kernel for `dispatch` that fills the node `entry` with every subtree below `from` that the thick ray may
/// meet. It descends as far as sixteen slots allow.
template <Scalar T, class Nodes>
struct EntryPointSearch {
    Nodes nodes;
    const Node<T>& from;
    const ThickRay<T>& thick_ray;
    Node<T>& entry;

    template <class Lanes>
    RAYPICK_INLINE void run() {
        const WideSlabs<Lanes, T> slabs(thick_ray.ray, thick_ray.radius);
        const Lanes t_max = Lanes::splat(thick_ray.ray.t_max);
        alignas(64) std::array<T, node_width> enter;  // uninitialised: an output
        entry.clear_boxes();
        // Children wait in a queue, so that the tree is opened level by level.
        std::array<Slot, 2 * node_width> queue;  // uninitialised: written before read
        unsigned head = 0;
        unsigned tail = 0;
        unsigned kept = 0;
        const auto add = [&](const Node<T>& node, unsigned hit_mask) {
            for (; hit_mask != 0; hit_mask &= hit_mask - 1) {
                queue[tail++ % queue.size()] = {&node, static_cast<unsigned>(std::countr_zero(hit_mask))};
            }
        };
        for (add(from, slabs.test(from, t_max, enter.data())); head != tail;) {
            const auto [node, slot] = queue[head++ % queue.size()];
            if (const Child child = node->children[slot]; !child.is_leaf()) {
                const unsigned hit_mask = slabs.test(nodes[child.index()], t_max, enter.data());
                if (kept + tail - head + static_cast<unsigned>(std::popcount(hit_mask)) <= node_width) {
                    add(nodes[child.index()], hit_mask);
                    continue;
                }
            }
            entry.children[kept] = node->children[slot];
            entry.set_box(kept++, node->box(slot));
        }
        entry.set_count(kept);
    }

private:
    struct Slot {
        const Node<T>* node;
        unsigned slot;
    };
};

}  // namespace raypick::detail
