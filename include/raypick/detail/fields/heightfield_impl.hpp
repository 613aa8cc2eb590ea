// Builds and edits a Heightfield.
#pragma once

#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <raypick/detail/fields/heightfield_search.hpp>
#include <raypick/fields/heightfield.hpp>

namespace raypick::detail {

/// Whether `at` is in [0, `size`) on both axes.
inline bool is_in_grid(const glm::ivec2& at, const glm::ivec2& size) {
    return at.x >= 0 && at.y >= 0 && at.x < size.x && at.y < size.y;
}

/// Returns the coordinates of `count` samples along one axis, padded as `HeightGrid::xs` is.
RAYPICK_LAZY
Array<float> sample_positions(int count, float origin, float spacing, AllocatorView allocator) {
    Deferred<Array<float>, Lazy> positions(static_cast<std::size_t>(count + HeightGrid::tile_side),
                                           allocator);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        positions[i] = origin + rounded(static_cast<float>(i) * spacing);
    }
    return positions;
}

/// Sets the boxes of the tiles that use the samples from `first` to `last`.
RAYPICK_LAZY
void update_tiles(HeightGrid& grid, const glm::ivec2& first, const glm::ivec2& last) {
    constexpr int side = HeightGrid::tile_side;
    const auto box_of = [&grid](const glm::ivec3& tile) {
        const glm::ivec2 cells = grid.cells_in(glm::ivec2(tile));
        Aabb<float> box;
        for (int z = 0; z <= cells.y; ++z) {
            for (int x = 0; x <= cells.x; ++x) {
                if (const glm::vec3 point = grid.vertex(glm::ivec2(tile) * int{side} + glm::ivec2(x, z));
                    is_finite(point.y)) {
                    box.grow(point);
                }
            }
        }
        return box.empty() ? box
                           : with_margin(Aabb<float>{box.lo - grid.max_seam(), box.hi + grid.max_seam()});
    };
    grid.tree.update({greater(first - 1, glm::ivec2(0)) / side, 0}, {last / side, 0}, box_of);
}

template <class Lazy>
Result<HeightGrid> HeightGridCalls<Lazy>::build(std::vector<float> heights, const glm::ivec2& size,
                                                const HeightfieldOptions& options) {
    // Validate the heights as a sampled grid of two identical layers, which has the same requirements.
    const SampledGridOptions<float> as_grid{.origin = {options.origin, 0},
                                            .spacing = {options.spacing, 1},
                                            .strides = {1, static_cast<std::size_t>(size.x), 0}};
    if (const auto valid = Deferred<SampledGridView<float>, Lazy>::create(heights, {size, 2}, as_grid);
        !valid) {
        return valid.error();
    }
    Deferred<HeightGrid, Lazy> grid{
        size,
        options.spacing,
        options.diagonal == Diagonal::across ? 3U : 0U,
        std::move(heights),
        sample_positions(size.x, options.origin.x, options.spacing.x, options.allocator),
        sample_positions(size.y, options.origin.y, options.spacing.y, options.allocator),
        BlockTree({(size - 2) / HeightGrid::tile_side + 1, 1}, options.allocator),
        Array<std::uint64_t>(options.allocator)};
    grid.filled_cells.resize(grid.tree.block_count());
    for (std::uint32_t tile = 0; tile < grid.filled_cells.size(); ++tile) {
        constexpr std::uint64_t first_column = 0x0101010101010101U;  // the lowest bit of each row of the mask
        const glm::ivec2 cells = grid.cells_in(glm::ivec2(grid.tree.block_of(tile)));
        grid.filled_cells[tile] =
            ((std::uint64_t{1} << cells.x) - 1) * (first_column >> (64 - HeightGrid::mask_stride * cells.y));
    }
    update_tiles(grid, glm::ivec2(0), size - 1);
    return grid;
}

template <class Lazy>
Result<void> HeightGridCalls<Lazy>::set_heights(HeightGrid& grid, std::span<const float> heights,
                                                const glm::ivec2& first, const glm::ivec2& size) {
    if (!is_in_grid(first, grid.size) || size.x < 1 || size.y < 1 ||
        !is_in_grid(size - 1, grid.size - first) ||
        heights.size() != static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y)) {
        return make_error(ErrorCode::out_of_range,
                          {"the rectangle must lie in the heightfield, and have one height for each sample"});
    }
    for (int z = 0; z < size.y; ++z) {
        std::memmove(&grid.heights[grid.index_of(first + glm::ivec2(0, z))],
                     &heights[static_cast<std::size_t>(z * size.x)],
                     static_cast<std::size_t>(size.x) * sizeof(float));
    }
    update_tiles(grid, first, first + size - 1);
    return {};
}

template <class Lazy>
Result<void> HeightGridCalls<Lazy>::set_cell(HeightGrid& grid, const glm::ivec2& cell, CellState state) {
    if (!is_in_grid(cell, grid.size - 1)) {
        return make_error(ErrorCode::out_of_range,
                          {"cell (", cell.x, ", ", cell.y, ") is outside the heightfield"});
    }
    constexpr int side = HeightGrid::tile_side;
    std::uint64_t& tile = grid.filled_cells[grid.tree.leaf_of({cell / side, 0})];
    const std::uint64_t bit = std::uint64_t{1} << (cell.y % side * HeightGrid::mask_stride + cell.x % side);
    tile = state == CellState::filled ? tile | bit : tile & ~bit;
    return {};
}

template <class Lazy>
void HeightGridCalls<Lazy>::trace(const HeightGrid& grid, const Ray<double>& ray, double seam,
                                  HitSink<Hit<double>>& sink) {
    if (const Ray<float> float_ray = convert_ray<float>(ray); is_valid(float_ray) && !grid.heights.empty()) {
        dispatch_wide<float>(HeightfieldSearch<Lazy>(grid, float_ray, static_cast<float>(seam), sink));
    }
}

}  // namespace raypick::detail
