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
            // These are in the order of a ray's members, so that each is one load.
            const Q head = Q::of(ray.origin.x, ray.origin.y, ray.origin.z, ray.direction.x);
            const Q tail = Q::of(ray.direction.y, ray.direction.z, ray.t_min, ray.t_max);
            grow({head, head, tail, tail, magnitude(head), magnitude(tail)});
        }
    }

    void grow(const Beam& other) {
        *this = {lesser(head_lo_, other.head_lo_), greater(head_hi_, other.head_hi_),
                 lesser(tail_lo_, other.tail_lo_), greater(tail_hi_, other.tail_hi_),
                 head_sum_ + other.head_sum_,      tail_sum_ + other.tail_sum_};
    }

    /// Returns a thick ray that bounds the rays while they are in `box`. The result is empty if they diverge
    /// so much that it would cull little, or if one of them is not finite.
    [[nodiscard]] RAYPICK_INLINE std::optional<ThickRay<T>> bounding_ray(const Aabb<T>& box) const {
        const Ray<T> sum = as_ray(head_sum_, tail_sum_);
        if (!is_finite(sum.origin + sum.direction) || is_nan(sum.t_min + sum.t_max)) {
            return std::nullopt;
        }
        const Ray<T> lo = as_ray(head_lo_, tail_lo_);
        const Ray<T> hi = as_ray(head_hi_, tail_hi_);
        const Aabb<T> origins{lo.origin, hi.origin};
        const Aabb<T> directions{lo.direction, hi.direction};
        const Ray<T> ray{origins.center(), directions.center(), lo.t_min, hi.t_max};
        const auto along = [axis = static_cast<std::size_t>(major_axis(ray.direction))](const Vec3<T>& v) {
            return coordinate<T>(&v, axis);
        };
        const Vec3<T> spread = hi.direction - lo.direction;
        const T major_direction = std::abs(along(ray.direction));
        if (!is_valid(ray) || largest_magnitude(spread) > major_direction * max_divergence) {
            return std::nullopt;
        }
        // No ray is in the box at a `t` further from zero than `max_abs_t`.
        const T distance = greater(along(box.hi) - along(origins.lo), along(origins.hi) - along(box.lo));
        const T rounding =
            2 * rounding_margin<T> * greater(largest_magnitude(origins.lo), largest_magnitude(origins.hi));
        const T max_abs_t = safety_factor * (distance + rounding) / (major_direction - along(spread) / 2);
        const Vec3<T> radius = (origins.hi - origins.lo + max_abs_t * spread) * (safety_factor / 2) +
                               (rounding + 2 * rounding_margin<T> * max_abs_t * major_direction);
        // The slab test divides the origin and the radius by as little as `epsilon * major_direction / 64`.
        // If one distant ray made that overflow, the others would lose their hits.
        const T extent = largest_magnitude(glm::abs(ray.origin) + radius) * overflow_headroom;
        return is_finite(extent / major_direction + radius.x + radius.y + radius.z)
                   ? std::optional(ThickRay<T>{ray, radius})
                   : std::nullopt;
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

    Beam(Q head_lo, Q head_hi, Q tail_lo, Q tail_hi, Q head_sum, Q tail_sum)
        : head_lo_(head_lo),
          head_hi_(head_hi),
          tail_lo_(tail_lo),
          tail_hi_(tail_hi),
          head_sum_(head_sum),
          tail_sum_(tail_sum) {}

    static Ray<T> as_ray(const Q& head, const Q& tail) {
        const std::array<T, 4> first = values_of(head);
        const std::array<T, 4> last = values_of(tail);
        return {{first[0], first[1], first[2]}, {first[3], last[0], last[1]}, last[2], last[3]};
    }

    // A head is the first four of a ray's eight numbers, and a tail is the rest.
    Q head_lo_ = Q::splat(unbounded<T>);
    Q head_hi_ = Q::splat(-unbounded<T>);
    Q tail_lo_ = Q::splat(unbounded<T>);
    Q tail_hi_ = Q::splat(-unbounded<T>);
    Q head_sum_ = Q::splat(0);  ///< A sum keeps any NaN, which a minimum or a maximum may lose.
    Q tail_sum_ = Q::splat(0);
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
        entry.children = {};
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
