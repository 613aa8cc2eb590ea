// The one walk of a tree along a ray: near children first, and nothing beyond the best hit so far.
#pragma once

#include <array>
#include <bit>
#include <span>

#include <raypick/bvh/node.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/simd/simd.hpp>

namespace raypick::detail {

template <class Object>
RAYPICK_INLINE void prefetch_all(const Object* object) {
    static_assert(sizeof(Object) >= 256, "this fetches four cache lines");
    const auto* bytes = reinterpret_cast<const char*>(object);
    prefetch(bytes);
    prefetch(bytes + 64);
    prefetch(bytes + 128);
    prefetch(bytes + 192);
}

/// The slab test against all the children of a node. It may accept a near miss, and never refuses a hit.
template <class Lanes, Scalar T>
class WideSlabs {
public:
    RAYPICK_INLINE explicit WideSlabs(const Ray<T>& ray)
        : WideSlabs(ray, greater(largest_magnitude(ray.direction) * (epsilon<T> / 64), tiny<T>),
                    rounding_margin<T> * largest_magnitude(ray.origin)) {}

    /// One bit for each child that the ray meets by `reach`. `enter` gets the `t` at which it does.
    RAYPICK_INLINE unsigned test(const Node<T>& node, T reach, T* enter) const {
        const Lanes t_max = Lanes::splat(reach);
        unsigned hits = 0;
        for (unsigned lane = 0; lane < node_width; lane += Lanes::width) {
            const Lanes first = greater(greater(x_.enter(node, lane), y_.enter(node, lane)), greater(z_.enter(node, lane), t_min_));
            const Lanes last = lesser(lesser(x_.exit(node, lane), y_.exit(node, lane)), lesser(z_.exit(node, lane), t_max));
            first.store(enter + lane);
            hits |= is_at_most(first, last) << lane;
        }
        return hits;
    }

private:
    /// t = plane * pace + offset, which is one fused instruction.
    struct Axis {
        Lanes pace;
        Lanes enter_offset;
        Lanes exit_offset;
        unsigned enter_row;
        unsigned exit_row;

        RAYPICK_INLINE Lanes enter(const Node<T>& node, unsigned lane) const {
            return multiply_add(Lanes::load(&node.planes[enter_row][lane]), pace, enter_offset);
        }
        RAYPICK_INLINE Lanes exit(const Node<T>& node, unsigned lane) const {
            return multiply_add(Lanes::load(&node.planes[exit_row][lane]), pace, exit_offset);
        }
    };

    RAYPICK_INLINE WideSlabs(const Ray<T>& ray, T least_speed, T margin)
        : x_(axis(0, ray.origin.x, ray.direction.x, least_speed, margin)),
          y_(axis(2, ray.origin.y, ray.direction.y, least_speed, margin)),
          z_(axis(4, ray.origin.z, ray.direction.z, least_speed, margin)),
          t_min_(Lanes::splat(greater(ray.t_min, -unbounded<T>))) {}

    /// A ray parallel to the slab is tilted by far less than the margin, so nothing divides by zero.
    RAYPICK_INLINE static Axis axis(unsigned row, T origin, T speed, T least_speed, T margin) {
        const T pace = std::copysign(1 / greater(std::abs(speed), least_speed), speed);
        const T offset = -origin * pace;
        const T slack = margin * std::abs(pace);
        const unsigned backwards = pace < 0 ? 1 : 0;
        return {Lanes::splat(pace), Lanes::splat(offset - slack), Lanes::splat(offset + slack), row + backwards,
                row + 1 - backwards};
    }

    Axis x_;
    Axis y_;
    Axis z_;
    Lanes t_min_;
};

/// Calls `visitor.visit(leaf)` for each leaf that `ray` may meet by `visitor.reach()`, until `visitor.finished()`.
/// `visitor.address(leaf)` is what to prefetch for a leaf. The root is node 0.
template <class Lanes, Scalar T, class Visitor>
RAYPICK_INLINE void traverse_ray(const Node<T>* nodes, const Ray<T>& ray, Visitor& visitor) {
    struct Pending {
        Child child;
        T enter;
    };
    // Each level leaves at most seven siblings behind.
    std::array<Pending, (node_width - 1) * max_tree_depth + 1> stack;  // NOLINT(*-member-init): written before read
    Pending* top = stack.data();

    const WideSlabs<Lanes, T> slabs(ray);
    Child current = Child::node(0);
    while (true) {
        if (current.is_leaf()) {
            visitor.visit(current.index());
            if (visitor.finished()) {
                return;
            }
        } else {
            const Node<T>& node = nodes[current.index()];
            alignas(64) std::array<T, node_width> enter;  // NOLINT(*-member-init): an output
            // A ray near the limits of `T` can make NaNs, which must not let it into an unused slot.
            unsigned hits = slabs.test(node, visitor.reach(), enter.data()) & ((1U << node.count) - 1);
            if (hits != 0) {
                const auto take = [&]() {
                    const auto slot = static_cast<unsigned>(std::countr_zero(hits));
                    hits &= hits - 1;
                    const Child child = node.children[slot];
                    prefetch_all(child.is_leaf() ? static_cast<const Node<T>*>(visitor.address(child.index())) : nodes + child.index());
                    return Pending{child, enter[slot]};
                };
                Pending nearest = take();
                Pending* const siblings = top;
                while (hits != 0) {
                    Pending other = take();
                    const bool closer = other.enter < nearest.enter;
                    const Pending farther = closer ? nearest : other;
                    nearest = closer ? other : nearest;
                    Pending* at = top++;
                    for (; at != siblings && at[-1].enter < farther.enter; --at) {
                        *at = at[-1];
                    }
                    *at = farther;
                }
                current = nearest.child;
                continue;
            }
        }
        do {
            if (top == stack.data()) {
                return;
            }
            --top;
        } while (top->enter > visitor.reach());
        current = top->child;
    }
}

}  // namespace raypick::detail
