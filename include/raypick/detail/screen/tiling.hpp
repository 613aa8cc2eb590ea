// How an area of the screen is cut into tiles, and how tiles are shared among threads.
#pragma once

#include <raypick/detail/screen/tile.hpp>
#include <raypick/detail/tasks.hpp>

namespace raypick::detail {

/// Those tiles of a grid that have any of some pixels, numbered row by row.
class Tiling {
public:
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

    /// How many tasks to share the tiles among. Each has its own canvas, so there are no more than keep many
    /// threads busy.
    [[nodiscard]] std::size_t task_count(const Executor& executor) const {
        constexpr std::uint64_t most_tasks = 32;
        return static_cast<std::size_t>(lesser(size(), executor ? most_tasks : 1));
    }

private:
    [[nodiscard]] std::uint64_t across() const { return static_cast<std::uint64_t>(tiles_.size().x); }

    PixelBox whole_;
    int side_;
    PixelBox tiles_;  ///< Columns and rows of the grid.
};

}  // namespace raypick::detail
