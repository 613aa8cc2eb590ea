// Holds the items of one subtree during a build, and partitions them in two.
#pragma once

#include <array>
#include <span>
#include <utility>

#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// Roughly where the keys of some items lie.
struct KeyRange {
    float lo;
    float hi;

    /// Returns a key that about `rank` of `size` items are below. It errs towards the middle, so that the
    /// item of that rank is likely to end up in the smaller part.
    [[nodiscard]] float guess(std::size_t rank, std::size_t size) const {
        constexpr float pull_to_middle = 0.1F;
        const float share =
            static_cast<float>(static_cast<int>(rank)) / static_cast<float>(static_cast<int>(size));
        return lo + (hi - lo) * (share + pull_to_middle * (0.5F - share));
    }
};

/// A range of items that will become one subtree. An `Item` has `key(axis)`, which grows with its position
/// along that axis.
template <class Item>
struct BuildGroup {
    /// The levels of `max_tree_depth` that are kept for halving, which reduces any input to single items
    /// within this many.
    static constexpr int halving_levels = 30;

    std::span<Item> items;
    /// The number of items at the front that are far larger than the rest. They stay at the front of each
    /// part.
    std::size_t oversized = 0;
    /// The number of levels for which the splitter may still choose. Deeper groups are halved by count, which
    /// bounds the depth of the tree.
    int depth_budget = max_tree_depth - halving_levels;

    [[nodiscard]] bool must_be_halved() const { return depth_budget <= 0 || items.size() == 2; }

    [[nodiscard]] std::array<BuildGroup, 2> halves() const {
        const std::size_t half = items.size() / 2;
        return parts(half, lesser(oversized, half));
    }

    /// Returns the items whose key is below `limit`, and the others. If either part would be empty, it
    /// returns two halves.
    [[nodiscard]] RAYPICK_NOINLINE std::array<BuildGroup, 2> split_at(std::size_t axis, float limit) const {
        const std::size_t low_oversized = partition(items.first(oversized), axis, limit);
        const std::size_t low_others = partition(items.subspan(oversized), axis, limit);
        // The high oversized items lie between the two low ranges. Swapping them with the end of the second
        // range makes the low items contiguous.
        const std::size_t swapped = lesser(oversized - low_oversized, low_others);
        for (std::size_t i = 0; i < swapped; ++i) {
            std::swap(items[low_oversized + i], items[oversized + low_others - swapped + i]);
        }
        const std::size_t low = low_oversized + low_others;
        return low == 0 || low == items.size() ? halves() : parts(low, low_oversized);
    }

    /// Returns the `count` items that have the lowest keys, and the others. No item may be oversized. This is
    /// Hoare's quickselect. Its first pivots suppose that keys are spread evenly, which saves a third of the
    /// work when they are. If it is slow to converge it gives up, which only makes the tree a little worse.
    [[nodiscard]] RAYPICK_NOINLINE std::array<BuildGroup, 2> split_lowest(std::size_t count, std::size_t axis,
                                                                          KeyRange keys) const {
        constexpr int guessed_rounds = 4;
        constexpr int max_rounds = 28;
        std::size_t first = 0;
        std::size_t end = items.size();
        for (int round = 0; first < count && count < end && round < max_rounds; ++round) {
            const std::span<Item> range = items.subspan(first, end - first);
            const bool is_guess = round < guessed_rounds;
            const float pivot =
                is_guess ? keys.guess(count - first, range.size()) : median_of_three(range, axis);
            if (const std::size_t low = partition(range, axis, pivot); low > 0 || is_guess) {
                (first + low <= count ? keys.lo : keys.hi) = pivot;
                (first + low <= count ? first : end) = first + low;
            } else {
                // The pivot is the least key, so the items that equal it come next.
                first += partition(range, axis, pivot + std::abs(pivot) * epsilon<float> + tiny<float>);
            }
        }
        return parts(count, 0);
    }

private:
    [[nodiscard]] std::array<BuildGroup, 2> parts(std::size_t low, std::size_t low_oversized) const {
        return {{{items.first(low), low_oversized, depth_budget - 1},
                 {items.subspan(low), oversized - low_oversized, depth_budget - 1}}};
    }

    static float median_of_three(std::span<const Item> range, std::size_t axis) {
        const float a = range.front().key(axis);
        const float b = range[range.size() / 2].key(axis);
        return greater(lesser(a, b), lesser(greater(a, b), range.back().key(axis)));
    }

    /// Moves the low items to the front, and counts them. It has no branch that depends on the data.
    static std::size_t partition(std::span<Item> range, std::size_t axis, float limit) {
        Item* boundary = range.data();
        const auto place = [&](Item& item) {
            const bool is_low = item.key(axis) < limit;
            const Item moving = item;
            item = *boundary;
            *boundary = moving;
            boundary += is_low ? 1 : 0;
        };
        // A long range is not in the cache. Both ends of the swap are fetched this far ahead, which is tuned.
        constexpr std::size_t ahead = 4096 / sizeof(Item);
        constexpr std::size_t min_prefetched = 32 * ahead;
        std::size_t next = 0;
        for (; range.size() >= min_prefetched && next + ahead < range.size(); ++next) {
            prefetch(&range[next + ahead]);
            prefetch(boundary + ahead);
            place(range[next]);
        }
        for (Item& item : range.subspan(next)) {
            place(item);
        }
        return static_cast<std::size_t>(boundary - range.data());
    }
};

}  // namespace raypick::detail
