// The items of one subtree during a build, and their division in two.
#pragma once

#include <array>
#include <span>
#include <utility>

#include <raypick/detail/tree/node.hpp>

namespace raypick::detail {

/// An `Item` has `key(axis)`, which grows with its position along that axis.
template <class Item>
struct BuildGroup {
    std::span<Item> items;
    /// How many items at the front are far larger than the rest. They stay at the front of each part.
    std::size_t giants = 0;
    /// Below this many more levels groups are simply halved, which ends any input within another 30.
    int free_levels = max_tree_depth - 30;

    [[nodiscard]] bool must_be_halved() const { return free_levels <= 0 || items.size() == 2; }

    [[nodiscard]] std::array<BuildGroup, 2> halves() const {
        const std::size_t half = items.size() / 2;
        return parts(half, lesser(giants, half));
    }

    /// Those whose key is below `limit`, and the others. If either would be empty, two halves.
    [[nodiscard]] RAYPICK_NOINLINE std::array<BuildGroup, 2> divided(std::size_t axis, float limit) const {
        const std::size_t low_giants = partition(items.first(giants), axis, limit);
        const std::size_t low_others = partition(items.subspan(giants), axis, limit);
        // The high giants now lie between the two low runs. Trading places with the end of the second joins
        // them.
        const std::size_t traded = lesser(giants - low_giants, low_others);
        for (std::size_t i = 0; i < traded; ++i) {
            std::swap(items[low_giants + i], items[giants + low_others - traded + i]);
        }
        const std::size_t low = low_giants + low_others;
        return low == 0 || low == items.size() ? halves() : parts(low, low_giants);
    }

private:
    [[nodiscard]] std::array<BuildGroup, 2> parts(std::size_t low, std::size_t low_giants) const {
        return {{{items.first(low), low_giants, free_levels - 1},
                 {items.subspan(low), giants - low_giants, free_levels - 1}}};
    }

    /// Moves the low items to the front, and counts them. It has no branch that depends on the data.
    static std::size_t partition(std::span<Item> some, std::size_t axis, float limit) {
        Item* boundary = some.data();
        for (Item& item : some) {
            const bool is_low = item.key(axis) < limit;
            const Item moving = item;
            item = *boundary;
            *boundary = moving;
            boundary += is_low ? 1 : 0;
        }
        return static_cast<std::size_t>(boundary - some.data());
    }
};

}  // namespace raypick::detail
