// Rays that run side by side share the top of a tree. A beam round them walks it once, and they start from
// where it stops: the entry points of Reshetov, Soupikov and Hurley, "Multi-Level Ray Tracing Algorithm"
// (2005).
#pragma once

#include <bit>
#include <optional>
#include <span>

#include <raypick/detail/tree/thick_ray.hpp>
#include <raypick/detail/tree/wide_slabs.hpp>

namespace raypick::detail {

/// The least and greatest of each number that makes up some rays.
template <Scalar T>
class Beam {
public:
    Beam() = default;

    explicit Beam(std::span<const Ray<T>> rays) {
        for (const Ray<T>& ray : rays) {
            const Q start = Q::of(ray.origin.x, ray.origin.y, ray.origin.z, ray.t_min);
            const Q way = Q::of(ray.direction.x, ray.direction.y, ray.direction.z, ray.t_max);
            grow({start, start, way, way, magnitude(start) + magnitude(way)});
        }
    }

    void grow(const Beam& other) {
        *this = {lesser(start_lo_, other.start_lo_), greater(start_hi_, other.start_hi_),
                 lesser(way_lo_, other.way_lo_), greater(way_hi_, other.way_hi_), sum_ + other.sum_};
    }

    /// Empty if they spread so far that it would rule little out, or if one is not finite.
    [[nodiscard]] std::optional<ThickRay<T>> cover(const Aabb<T>& box) const {
        if (!is_finite(xyz_of(sum_)) || is_nan(values_of(sum_)[3])) {
            return std::nullopt;
        }
        const Aabb<T> origins{xyz_of(start_lo_), xyz_of(start_hi_)};
        const Aabb<T> directions{xyz_of(way_lo_), xyz_of(way_hi_)};
        const Ray<T> ray{origins.center(), directions.center(), values_of(start_lo_)[3],
                         values_of(way_hi_)[3]};
        const int axis = major_axis(ray.direction);
        const T speed = std::abs(ray.direction[axis]);
        if (!is_valid(ray) || largest_magnitude(directions.size()) > speed / 4) {
            return std::nullopt;
        }
        // No ray is in the box at a `t` further from zero than this. A hit's `t` is rounded, and so is all of
        // this.
        constexpr T roughly = T(1.01);
        const T distance = greater(box.hi[axis] - origins.lo[axis], origins.hi[axis] - box.lo[axis]);
        const T rounding =
            2 * rounding_margin<T> * greater(largest_magnitude(origins.lo), largest_magnitude(origins.hi));
        const T longest = roughly * (distance + rounding) / (speed - directions.size()[axis] / 2);
        const Vec3<T> radius = (origins.size() + longest * directions.size()) * (roughly / 2) +
                               (rounding + 2 * rounding_margin<T> * longest * speed);
        // The slab test divides these by as little as a 64th of `epsilon * speed`. If one far-flung ray made
        // that overflow, the others would lose their hits.
        const Vec3<T> extent = (glm::abs(ray.origin) + radius) * (256 / epsilon<T>);
        return is_finite(extent / speed) ? std::optional(ThickRay<T>{ray, radius}) : std::nullopt;
    }

private:
    using Q = Quad<T>;

    Beam(Q start_lo, Q start_hi, Q way_lo, Q way_hi, Q sum)
        : start_lo_(start_lo), start_hi_(start_hi), way_lo_(way_lo), way_hi_(way_hi), sum_(sum) {}

    static Vec3<T> xyz_of(const Q& quad) {
        const std::array<T, 4> out = values_of(quad);
        return {out[0], out[1], out[2]};
    }

    Q start_lo_ = Q::splat(unbounded<T>);  ///< The origin, then `t_min`.
    Q start_hi_ = Q::splat(-unbounded<T>);
    Q way_lo_ = Q::splat(unbounded<T>);  ///< The direction, then `t_max`.
    Q way_hi_ = Q::splat(-unbounded<T>);
    Q sum_ = Q::splat(0);  ///< Keeps a NaN, which the others may lose.
};

/// Makes a node of all that a beam can meet below `from`, from as deep in the tree as fits. It is the kernel
/// for `dispatch`.
template <Scalar T>
struct Narrowing {
    const Node<T>* nodes;
    const Node<T>& from;
    const ThickRay<T>& cover;
    Node<T>& entry;

    template <class Lanes>
    RAYPICK_INLINE void run() {
        const WideSlabs<Lanes, T> slabs(cover.ray, cover.radius);
        const Lanes t_max = Lanes::splat(cover.ray.t_max);
        alignas(64) std::array<T, node_width> enter;  // uninitialised: an output
        entry.clear_boxes();
        // Children wait in a queue, so that the tree is opened level by level.
        std::array<Slot, 2 * node_width> queue;  // uninitialised: written before read
        unsigned head = 0;
        unsigned tail = 0;
        unsigned kept = 0;
        const auto add = [&](const Node<T>& node, unsigned met) {
            for (; met != 0; met &= met - 1) {
                queue[tail++ % queue.size()] = {&node, static_cast<unsigned>(std::countr_zero(met))};
            }
        };
        for (add(from, slabs.test(from, t_max, enter.data())); head != tail;) {
            const auto [node, slot] = queue[head++ % queue.size()];
            if (const Child child = node->children[slot]; !child.is_leaf()) {
                const unsigned met = slabs.test(nodes[child.index()], t_max, enter.data());
                if (kept + tail - head + static_cast<unsigned>(std::popcount(met)) <= node_width) {
                    add(nodes[child.index()], met);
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
