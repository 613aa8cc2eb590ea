// The one walk of a tree along a ray: near children first, and nothing beyond the best hit so far.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/bvh/wide_slabs.hpp>

namespace raypick::detail {

/// A child that waits its turn. The `t` at which the ray enters it lies above its number, so that ordering
/// children takes integer instructions and no branch.
struct Pending {
    std::uint64_t bits;

    RAYPICK_INLINE static Pending of(Child child, float enter) {
        return {std::uint64_t{std::bit_cast<std::uint32_t>(enter)} << 32U | child.bits};
    }

    [[nodiscard]] RAYPICK_INLINE Child child() const { return {static_cast<std::uint32_t>(bits)}; }
    [[nodiscard]] RAYPICK_INLINE float enter() const {
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits >> 32U));
    }

    /// The order is only a guess at what to try first, so it does no harm that negative `t` sorts last.
    RAYPICK_INLINE friend void order(Pending& nearer, Pending& farther) {
        const std::uint64_t least = lesser(nearer.bits, farther.bits);
        farther.bits ^= nearer.bits ^ least;
        nearer.bits = least;
    }
};

/// The children of a node that a ray meets, handed out one at a time.
template <Scalar T, class Visitor>
struct ChildrenHit {
    const Node<T>& node;
    const T* enter;
    unsigned slots;
    const Visitor& visitor;

    RAYPICK_INLINE Pending take() {
        const auto slot = static_cast<unsigned>(std::countr_zero(slots));
        slots &= slots - 1;
        visitor.prefetch(node.children[slot]);
        return Pending::of(node.children[slot], static_cast<float>(enter[slot]));
    }

    /// Returns the nearest, and pushes the others with the next two on top. Most rays meet three or fewer.
    RAYPICK_INLINE Child take_all(Pending*& top) {
        Pending first = take();
        if (slots == 0) {
            return first.child();
        }
        Pending second = take();
        order(first, second);
        if (slots != 0) {
            Pending third = take();
            order(second, third);
            order(first, second);
            while (slots != 0) {
                Pending other = take();
                order(third, other);
                order(second, third);
                order(first, second);
                *top++ = other;
            }
            *top++ = third;
        }
        *top++ = second;
        return first.child();
    }
};

/// Calls `visitor.visit<Lanes>(leaf)` for each leaf that `ray` may meet by `visitor.reach()`, until it
/// returns false. `visitor.prefetch(child)` hears of a child before its turn comes. The root is node 0.
template <class Lanes, Scalar T, class Visitor>
RAYPICK_INLINE void traverse_ray(const Node<T>* nodes, const Ray<T>& ray, Visitor& visitor) {
    // Each level leaves at most seven siblings behind.
    std::array<Pending, (node_width - 1) * max_tree_depth> stack;  // uninitialised: written before read
    Pending* top = stack.data();

    const WideSlabs<Lanes, T> slabs(ray);
    T reach = visitor.reach();
    Child current = Child::node(0);
    while (true) {
        if (current.is_leaf()) {
            if (!visitor.template visit<Lanes>(current.index())) {
                return;
            }
            reach = visitor.reach();
        } else {
            const Node<T>& node = nodes[current.index()];
            alignas(64) std::array<T, node_width> enter;  // uninitialised: an output
            if (const unsigned slots = slabs.test(node, Lanes::splat(reach), enter.data()); slots != 0) {
                current = ChildrenHit<T, Visitor>{node, enter.data(), slots, visitor}.take_all(top);
                continue;
            }
        }
        // Rounding to float keeps the order of two doubles, so this never drops a child that is in reach.
        do {
            if (top == stack.data()) {
                return;
            }
            --top;
        } while (top->enter() > static_cast<float>(reach));
        current = top->child();
    }
}

}  // namespace raypick::detail
