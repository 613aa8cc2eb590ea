// A tree over a regular array of blocks, for sampled grids and heightfields. Its shape never changes, so an
// edit only sets the boxes along the way to the blocks that it touched.
#pragma once

#include <array>

#include <raypick/detail/tree/buffer.hpp>
#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

class BlockTree {
public:
    BlockTree() = default;

    /// All boxes are empty until `update`. `count` is positive on each axis.
    RAYPICK_LAZY
    explicit BlockTree(const glm::ivec3& count) : count_(count) {
        nodes_.push_back(Node<float>::empty({no_index, 0}));
        grow(0, {glm::ivec3(0), count});
        nodes_ = Buffer<Node<float>>(nodes_);  // a copy has no spare capacity
    }

    [[nodiscard]] const Buffer<Node<float>>& nodes() const { return nodes_; }
    [[nodiscard]] std::size_t block_count() const { return number_of(count_ - 1) + std::size_t{1}; }

    /// A block's leaf number.
    [[nodiscard]] std::uint32_t number_of(const glm::ivec3& block) const {
        return static_cast<std::uint32_t>((block.z * count_.y + block.y) * count_.x + block.x);
    }
    [[nodiscard]] glm::ivec3 block_of(std::uint32_t leaf) const {
        const glm::uvec3 count(count_);
        return glm::ivec3(leaf % count.x, leaf / count.x % count.y, leaf / count.x / count.y);
    }

    /// Asks `box_of(block)` again for the blocks from `first` to `last`. A block with an empty box is never
    /// visited.
    template <class BoxOf>
    void update(const glm::ivec3& first, const glm::ivec3& last, BoxOf box_of) {
        refresh(0, {glm::ivec3(0), count_}, {first, last + 1}, box_of);
    }

private:
    /// From `lo` up to but not including `hi`.
    struct Range {
        glm::ivec3 lo;
        glm::ivec3 hi;

        [[nodiscard]] bool is_single() const { return hi - lo == glm::ivec3(1); }
        [[nodiscard]] bool meets(const Range& other) const {
            return greater(greater(lo, other.lo) + 1, lesser(hi, other.hi)) == lesser(hi, other.hi);
        }
    };

    struct Parts {
        std::array<Range, node_width> ranges{};
        unsigned count = 0;
    };

    /// Halves the longest side up to four times. Cuts fall on powers of two, so that the lowest nodes are
    /// full.
    static void divide(const Range& range, unsigned times, Parts& parts) {
        if (times == 0 || range.is_single()) {
            parts.ranges[parts.count++] = range;
            return;
        }
        const glm::ivec3 size = range.hi - range.lo;
        const int axis = major_axis(glm::dvec3(size));
        Range low = range;
        Range high = range;
        low.hi[axis] = high.lo[axis] =
            range.lo[axis] + static_cast<int>(std::bit_floor(static_cast<unsigned>(size[axis] - 1)));
        divide(low, times - 1, parts);
        divide(high, times - 1, parts);
    }

    /// Whatever halvings do not make up a four go at the top, where there is only one node.
    static Parts parts_of(const Range& range) {
        const glm::uvec3 last(range.hi - range.lo - 1);
        const auto halvings =
            static_cast<unsigned>(std::bit_width(last.x) + std::bit_width(last.y) + std::bit_width(last.z));
        Parts parts;
        divide(range, (halvings + 3) % 4 + 1, parts);
        return parts;
    }

    RAYPICK_LAZY
    void grow(std::uint32_t index, const Range& range) {
        const Parts parts = parts_of(range);
        for (unsigned slot = 0; slot < parts.count; ++slot) {
            const Range& part = parts.ranges[slot];
            const Child child = nodes_[index].children[slot] =
                part.is_single() ? Child::leaf(number_of(part.lo)) : Child::node(nodes_.size());
            if (!child.is_leaf()) {
                nodes_.push_back(Node<float>::empty({index, slot}));
                grow(child.index(), part);
            }
        }
    }

    template <class BoxOf>
    Aabb<float> refresh(std::uint32_t index, const Range& range, const Range& edited, BoxOf& box_of) {
        Node<float>& node = nodes_[index];
        const Parts parts = parts_of(range);
        for (unsigned slot = 0; slot < parts.count; ++slot) {
            if (const Range& part = parts.ranges[slot]; part.meets(edited)) {
                const Aabb<float> box = part.is_single()
                                            ? box_of(part.lo)
                                            : refresh(node.children[slot].index(), part, edited, box_of);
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
