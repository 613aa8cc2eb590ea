// How an area of the screen is cut into tiles, and how tiles are shared among threads.
#pragma once

#include <raypick/detail/screen/tile.hpp>
#include <raypick/detail/tasks.hpp>

namespace raypick::detail {

/// The tiles of a grid that overlap some wanted pixels, numbered row by row.
class Tiling {
public:
    /// More tasks balance the threads better, but each allocates a depth buffer of its own.
    static constexpr std::size_t max_tasks = 32;

    /// The grid covers `whole`, with tiles of `side` pixels.
    Tiling(const PixelBox& whole, const PixelBox& wanted, int side = tile_side) : whole_(whole), side_(side) {
        if (const PixelBox common = wanted.within(whole); !common.empty()) {
            tiles_ = {(common.first - whole.first) / side, (common.last - whole.first) / side};
        }
    }

    [[nodiscard]] std::uint64_t size() const {
        return across() * static_cast<std::uint64_t>(tiles_.size().y);
    }

    [[nodiscard]] PixelBox operator[](std::uint64_t number) const {
        const glm::ivec2 first =
            whole_.first + side_ * (tiles_.first + glm::ivec2(number % across(), number / across()));
        return whole_.within({first, first + side_ - 1});
    }

    /// Returns how many tasks to share the tiles among.
    [[nodiscard]] std::size_t task_count(const Executor& executor) const {
        return static_cast<std::size_t>(lesser<std::uint64_t>(size(), executor ? max_tasks : 1));
    }

private:
    [[nodiscard]] std::uint64_t across() const { return static_cast<std::uint64_t>(tiles_.size().x); }

    PixelBox whole_;
    int side_;
    PixelBox tiles_;  ///< The range of the grid's columns and rows.
};

}  // namespace raypick::detail
