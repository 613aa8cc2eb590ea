// A BVH over a regular array of blocks, for sampled grids and heightfields. Its topology never changes, so an
// edit only refits the boxes on the paths to the blocks that it touched.
#pragma once

#include <array>

#include <raypick/detail/tree/buffer.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

class BlockTree {
public:
    BlockTree() = default;

    /// Makes a tree over `count` blocks, which is positive on each axis. All boxes are empty until `update`.
    RAYPICK_LAZY
    BlockTree(const glm::ivec3& count, AllocatorView allocator) : count_(count) {
        nodes_.push_back(Node<float>::empty({no_index, 0}));
        build_subtree(0, {glm::ivec3(0), count});
        nodes_ = Buffer<Node<float>>(nodes_, allocator);  // a copy has no spare capacity
    }

    [[nodiscard]] const Buffer<Node<float>>& nodes() const { return nodes_; }
    [[nodiscard]] std::size_t block_count() const { return leaf_of(count_ - 1) + std::size_t{1}; }

    /// Returns a block's leaf index, in which x changes fastest. `block_of` is the inverse.
    [[nodiscard]] std::uint32_t leaf_of(const glm::ivec3& block) const {
        return static_cast<std::uint32_t>((block.z * count_.y + block.y) * count_.x + block.x);
    }
    [[nodiscard]] glm::ivec3 block_of(std::uint32_t leaf) const {
        const glm::uvec3 count(count_);
        return glm::ivec3(leaf % count.x, leaf / count.x % count.y, leaf / count.x / count.y);
    }

    /// Sets the box of each block from `first` to `last`, both included, to `box_of(block)`, and refits their
    /// ancestors. A ray never visits a block with an empty box.
    template <class BoxOf>
    void update(const glm::ivec3& first, const glm::ivec3& last, BoxOf box_of) {
        refit(0, {glm::ivec3(0), count_}, {first, last + 1}, box_of);
    }

private:
    /// Each halving doubles the number of children, so this many fill a node.
    static constexpr unsigned halvings_per_node = 4;
    static_assert(1U << halvings_per_node == node_width);

    /// The blocks from `lo` up to but not including `hi`.
    struct Range {
        glm::ivec3 lo;
        glm::ivec3 hi;

        [[nodiscard]] bool is_single() const { return hi - lo == glm::ivec3(1); }
        [[nodiscard]] bool overlaps(const Range& other) const {
            return greater(greater(lo, other.lo) + 1, lesser(hi, other.hi)) == lesser(hi, other.hi);
        }
    };

    struct ChildRanges {
        std::array<Range, node_width> ranges{};
        unsigned count = 0;
    };

    /// Halves the longest side recursively, up to `halvings` times, and appends the pieces to `children`.
    /// Cuts fall on powers of two, so that the lowest nodes are full.
    static void split(const Range& range, unsigned halvings, ChildRanges& children) {
        if (halvings == 0 || range.is_single()) {
            children.ranges[children.count++] = range;
            return;
        }
        const glm::ivec3 size = range.hi - range.lo;
        const int axis = major_axis(glm::dvec3(size));
        Range low = range;
        Range high = range;
        low.hi[axis] = high.lo[axis] =
            range.lo[axis] + static_cast<int>(std::bit_floor(static_cast<unsigned>(size[axis] - 1)));
        split(low, halvings - 1, children);
        split(high, halvings - 1, children);
    }

    /// Returns the ranges of a node's children. If the halvings down to single blocks do not divide evenly
    /// among the levels, the top level takes the remainder, since it has only one node to leave part empty.
    static ChildRanges child_ranges(const Range& range) {
        const glm::uvec3 last(range.hi - range.lo - 1);
        const auto halvings =
            static_cast<unsigned>(std::bit_width(last.x) + std::bit_width(last.y) + std::bit_width(last.z));
        ChildRanges children;
        split(range, (halvings + halvings_per_node - 1) % halvings_per_node + 1, children);
        return children;
    }

    RAYPICK_LAZY
    void build_subtree(std::uint32_t index, const Range& range) {
        const ChildRanges children = child_ranges(range);
        for (unsigned slot = 0; slot < children.count; ++slot) {
            const Range& sub_range = children.ranges[slot];
            const Child child = nodes_[index].children[slot] =
                sub_range.is_single() ? Child::leaf(leaf_of(sub_range.lo)) : Child::node(nodes_.size());
            if (!child.is_leaf()) {
                nodes_.push_back(Node<float>::empty({index, slot}));
                build_subtree(child.index(), sub_range);
            }
        }
    }

    /// Refits the children of node `index` that overlap `edited`, and returns the node's bounds.
    template <class BoxOf>
    Aabb<float> refit(std::uint32_t index, const Range& range, const Range& edited, BoxOf& box_of) {
        Node<float>& node = nodes_[index];
        const ChildRanges children = child_ranges(range);
        for (unsigned slot = 0; slot < children.count; ++slot) {
            if (const Range& sub_range = children.ranges[slot]; sub_range.overlaps(edited)) {
                const Aabb<float> box = sub_range.is_single()
                                            ? box_of(sub_range.lo)
                                            : refit(node.children[slot].index(), sub_range, edited, box_of);
                node.set_box(slot, box);
                node.used = (node.used & ~(1U << slot)) | (box.empty() ? 0 : 1U << slot);
            }
        }
        return node.bounds();
    }

    glm::ivec3 count_{1};
    Buffer<Node<float>> nodes_;
};

}  // namespace raypick::detail
