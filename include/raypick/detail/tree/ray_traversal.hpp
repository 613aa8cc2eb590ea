// Traverses a tree along a ray, nearest children first, and skips whatever lies beyond the best hit so far.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/detail/tree/wide_slabs.hpp>

namespace raypick::detail {

/// Returns an integer sort key for `t`, which is its bits as a float. Keys keep the order of values that are
/// not negative, and put all others first. Rounding a double to float never reverses that order.
template <Scalar T>
RAYPICK_INLINE std::int32_t sort_key(T t) {
    return std::bit_cast<std::int32_t>(static_cast<float>(t));
}

/// A child that is yet to be visited. The ray's entry `t` is packed above the child's index, so that sorting
/// children takes integer instructions and no branch.
struct PendingChild {
    std::uint64_t bits;

    RAYPICK_INLINE static PendingChild of(Child child, std::int32_t enter) {
        return {std::uint64_t{static_cast<std::uint32_t>(enter)} << 32U | child.bits};
    }

    [[nodiscard]] RAYPICK_INLINE Child child() const { return {static_cast<std::uint32_t>(bits)}; }
    [[nodiscard]] RAYPICK_INLINE std::int32_t enter() const { return static_cast<std::int32_t>(bits >> 32U); }

    /// Swaps the two if they are out of order. The order is only a heuristic, so it does no harm that
    /// negative `t` sorts last.
    RAYPICK_INLINE friend void compare_and_swap(PendingChild& nearer, PendingChild& farther) {
        const std::uint64_t least = lesser(nearer.bits, farther.bits);
        farther.bits ^= nearer.bits ^ least;
        nearer.bits = least;
    }
};

/// The stack of children that a ray has yet to visit. Each entry holds the least entry `t` of itself and all
/// below it, so one comparison ends a search, where a loop over the stack would be mispredicted.
class TraversalStack {
public:
    struct Entry {
        Child child;
        std::int32_t enter;
        std::int32_t nearest;
    };
    /// Each level pushes all its children but one, and a traversal may start from an extra node above the
    /// root. The first entry is a sentinel.
    using Storage = std::array<Entry, (node_width - 1) * (max_tree_depth + 1) + 1>;

    RAYPICK_INLINE explicit TraversalStack(Storage& storage) : top_(storage.data()) {
        top_->nearest = INT32_MAX;
    }

    RAYPICK_INLINE void push(PendingChild pending) {
        top_[1] = {pending.child(), pending.enter(), lesser(top_->nearest, pending.enter())};
        ++top_;
    }

    /// Pops the topmost child that the ray enters by `t_max`. Returns false if there is none.
    template <Scalar T>
    RAYPICK_INLINE bool pop(T t_max, Child& child) {
        const std::int32_t limit = clamped(sort_key(t_max), 0, INT32_MAX - 1);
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
    unsigned remaining;  ///< One bit for each slot that has not been taken.
    const Visitor& visitor;

    RAYPICK_INLINE PendingChild take() {
        const auto slot = static_cast<unsigned>(std::countr_zero(remaining));
        remaining &= remaining - 1;
        visitor.prefetch(node.children[slot]);
        return PendingChild::of(node.children[slot], sort_key(enter[slot]));
    }

    /// Returns the nearest child, and pushes the others with the next two nearest on top. The rest stay
    /// unsorted, since most rays meet three children or fewer.
    RAYPICK_INLINE Child take_all(TraversalStack& stack) {
        if ((remaining & (remaining - 1)) == 0) {
            return node.children[static_cast<unsigned>(std::countr_zero(remaining))];
        }
        PendingChild first = take();
        PendingChild second = take();
        compare_and_swap(first, second);
        if (remaining != 0) {
            PendingChild third = take();
            compare_and_swap(second, third);
            compare_and_swap(first, second);
            while (remaining != 0) {
                PendingChild other = take();
                compare_and_swap(third, other);
                compare_and_swap(second, third);
                compare_and_swap(first, second);
                stack.push(other);
            }
            stack.push(third);
        }
        stack.push(second);
        return first.child();
    }
};

/// Calls `visitor.visit<Lanes>(leaf)` for each leaf that a ray may meet by `visitor.t_max()`, until it
/// returns false. `visitor.prefetch(child)` is called for a child before it is visited. `start` is the root,
/// or a node that holds all of the tree that the ray can meet. It uses only the last node that it has read
/// from `nodes`. `slabs` is the ray's `WideSlabs`, or has the same `test`.
template <class Lanes, Scalar T, class Nodes, class Slabs, class Visitor>
RAYPICK_INLINE void traverse_ray(Nodes nodes, const Node<T>& start, const Slabs& slabs, Visitor& visitor) {
    TraversalStack::Storage storage;  // uninitialised: written before read
    TraversalStack stack(storage);
    T t_max = visitor.t_max();
    for (const Node<T>* node = &start;;) {
        alignas(64) std::array<T, node_width> enter;  // uninitialised: an output
        prefetch(&node->children);                    // which one is read depends on the test
        Child next{};
        if (const unsigned hit_mask = slabs.test(*node, Lanes::splat(t_max), enter.data()); hit_mask != 0) {
            next = ChildrenHit<T, Visitor>{*node, enter.data(), hit_mask, visitor}.take_all(stack);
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
        node = &nodes[next.bits];
    }
}

/// Traverses from the root, which is node 0.
template <class Lanes, Scalar T, class Visitor>
RAYPICK_INLINE void traverse_ray(const Node<T>* nodes, const Ray<T>& ray, Visitor& visitor) {
    traverse_ray<Lanes>(nodes, nodes[0], WideSlabs<Lanes, T>(ray), visitor);
}

}  // namespace raypick::detail
