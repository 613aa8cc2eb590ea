// The one walk of a tree along a ray: near children first, and nothing beyond the best hit so far.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/detail/tree/wide_slabs.hpp>

namespace raypick::detail {

/// The bits of `t` as a float. They keep the order of values that are not negative, and put all others first.
/// Rounding a double to float never turns that order round.
template <Scalar T>
RAYPICK_INLINE std::int32_t order_bits(T t) {
    return std::bit_cast<std::int32_t>(static_cast<float>(t));
}

/// A child that waits its turn. The `t` at which the ray enters it lies above its number, so that ordering
/// children takes integer instructions and no branch.
struct Pending {
    std::uint64_t bits;

    RAYPICK_INLINE static Pending of(Child child, std::int32_t enter) {
        return {std::uint64_t{static_cast<std::uint32_t>(enter)} << 32U | child.bits};
    }

    [[nodiscard]] RAYPICK_INLINE Child child() const { return {static_cast<std::uint32_t>(bits)}; }
    [[nodiscard]] RAYPICK_INLINE std::int32_t enter() const { return static_cast<std::int32_t>(bits >> 32U); }

    /// The order is only a guess at what to try first, so it does no harm that negative `t` sorts last.
    RAYPICK_INLINE friend void order(Pending& nearer, Pending& farther) {
        const std::uint64_t least = lesser(nearer.bits, farther.bits);
        farther.bits ^= nearer.bits ^ least;
        nearer.bits = least;
    }
};

/// The children that a ray has passed over. Each entry knows the nearest of itself and all below it, so one
/// comparison ends a search, where a loop over the stack would be mispredicted.
class PendingStack {
public:
    struct Entry {
        Child child;
        std::int32_t enter;
        std::int32_t nearest;
    };
    /// A level leaves all its children but one behind, and a walk may start from a node above the root.
    using Storage = std::array<Entry, (node_width - 1) * (max_tree_depth + 1) + 1>;

    RAYPICK_INLINE explicit PendingStack(Storage& storage) : top_(storage.data()) {
        top_->nearest = INT32_MAX;
    }

    RAYPICK_INLINE void push(Pending pending) {
        top_[1] = {pending.child(), pending.enter(), lesser(top_->nearest, pending.enter())};
        ++top_;
    }

    /// Takes the topmost child that is entered by `t_max`. False if there is none.
    template <Scalar T>
    RAYPICK_INLINE bool pop(T t_max, Child& child) {
        const std::int32_t limit = clamped(order_bits(t_max), 0, INT32_MAX - 1);
        if (top_->nearest > limit) {
            return false;
        }
        while (top_->enter > limit) {
            --top_;
        }
        child = (top_--)->child;
        return true;
    }

private:
    Entry* top_;
};

/// The children of a node that a ray meets, handed out one at a time.
template <Scalar T, class Visitor>
struct ChildrenHit {
    const Node<T>& node;
    const T* enter;
    unsigned left;  ///< One bit for each slot.
    const Visitor& visitor;

    RAYPICK_INLINE Pending take() {
        const auto slot = static_cast<unsigned>(std::countr_zero(left));
        left &= left - 1;
        visitor.prefetch(node.children[slot]);
        return Pending::of(node.children[slot], order_bits(enter[slot]));
    }

    /// Returns the nearest, and pushes the others with the next two on top. Most rays meet three or fewer.
    RAYPICK_INLINE Child take_all(PendingStack& stack) {
        Pending first = take();
        if (left == 0) {
            return first.child();
        }
        Pending second = take();
        order(first, second);
        if (left != 0) {
            Pending third = take();
            order(second, third);
            order(first, second);
            while (left != 0) {
                Pending other = take();
                order(third, other);
                order(second, third);
                order(first, second);
                stack.push(other);
            }
            stack.push(third);
        }
        stack.push(second);
        return first.child();
    }
};

/// Calls `visitor.visit<Lanes>(leaf)` for each leaf that a ray may meet by `visitor.t_max()`, until it
/// returns false. `visitor.prefetch(child)` hears of a child before its turn comes. `start` is the root, or
/// holds all of the tree that the ray can meet.
template <class Lanes, Scalar T, class Visitor>
RAYPICK_INLINE void traverse_ray(const Node<T>* nodes, const Node<T>& start, const WideSlabs<Lanes, T>& slabs,
                                 Visitor& visitor) {
    PendingStack::Storage storage;  // uninitialised: written before read
    PendingStack stack(storage);
    T t_max = visitor.t_max();
    for (const Node<T>* node = &start;;) {
        alignas(64) std::array<T, node_width> enter;  // uninitialised: an output
        Child next{};
        if (const unsigned met = slabs.test(*node, Lanes::splat(t_max), enter.data()); met != 0) {
            next = ChildrenHit<T, Visitor>{*node, enter.data(), met, visitor}.take_all(stack);
        } else if (!stack.pop(t_max, next)) {
            return;
        }
        while (next.is_leaf()) {
            if (!visitor.template visit<Lanes>(next.index())) {
                return;
            }
            t_max = visitor.t_max();
            if (!stack.pop(t_max, next)) {
                return;
            }
        }
        node = nodes + next.bits;
    }
}

/// From the root, which is node 0.
template <class Lanes, Scalar T, class Visitor>
RAYPICK_INLINE void traverse_ray(const Node<T>* nodes, const Ray<T>& ray, Visitor& visitor) {
    traverse_ray(nodes, nodes[0], WideSlabs<Lanes, T>(ray), visitor);
}

}  // namespace raypick::detail
