// What a Heightfield holds: its samples, its holes, and a tree over tiles of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <raypick/core/fwd.hpp>
#include <raypick/detail/errors.hpp>
#include <raypick/detail/fields/block_tree.hpp>
#include <raypick/detail/fields/field_traits.hpp>
#include <raypick/detail/separate_compilation.hpp>
#include <raypick/shapes/triangle.hpp>

namespace raypick::detail {

/// The data of a `Heightfield`. Sample, cell and tile coordinates are (x, z).
struct HeightGrid {
    /// The side of a tile in cells. A tile then has eight rows of eight samples, so that a row fills a SIMD
    /// register and a word has a bit for each sample.
    static constexpr int tile_side = 7;
    /// In a tile's 64-bit mask, the bit of the sample or cell (x, z) is `z * mask_stride + x`.
    static constexpr int mask_stride = tile_side + 1;
    /// A seam may be up to a cell's side over this. Tuned: every tile's box grows by that much, so room for
    /// wider seams makes rays visit more tiles.
    static constexpr float max_seam_divisor = 64;

    glm::ivec2 size{0};  ///< In samples.
    glm::vec2 spacing{1};
    /// The corner of a cell at which its first triangle starts, as `corner` lists them. It
    /// selects the diagonal.
    unsigned first_corner = 0;
    std::vector<float> heights;
    /// The x of each column and the z of each row, padded so that the last tile can load a whole row.
    Array<float> xs;
    Array<float> zs;
    BlockTree tree;
    Array<std::uint64_t> filled_cells;  ///< For each tile, a bit for each cell that is not a hole.

    [[nodiscard]] Aabb<float> bounds() const {
        return tree.nodes().empty() ? Aabb<float>{} : tree.nodes()[0].bounds();
    }
    [[nodiscard]] std::size_t heap_bytes() const {
        return bytes_held(heights) + bytes_held(xs) + bytes_held(zs) + bytes_held(tree.nodes()) +
               bytes_held(filled_cells);
    }

    [[nodiscard]] std::size_t index_of(const glm::ivec2& at) const {
        return static_cast<std::size_t>(at.y * size.x + at.x);
    }
    /// Returns the size of a tile in cells, which is less than `tile_side` at the far edges.
    [[nodiscard]] glm::ivec2 cells_in(const glm::ivec2& tile) const {
        return lesser(glm::ivec2(tile_side), size - 1 - tile * tile_side);
    }
    [[nodiscard]] glm::vec3 vertex(const glm::ivec2& at) const {
        return {xs[static_cast<std::size_t>(at.x)], heights[index_of(at)],
                zs[static_cast<std::size_t>(at.y)]};
    }

    /// Returns the offset of a cell's corner. Counter-clockwise from above they are (0, 0), (0, 1), (1, 1)
    /// and (1, 0), and they are counted from `first_corner`.
    [[nodiscard]] RAYPICK_INLINE glm::ivec2 corner(unsigned nth) const {
        return glm::ivec2((nth + first_corner) >> 1U & 1U, (nth + first_corner + 1) >> 1U & 1U);
    }

    /// Returns triangle 0 or 1 of a cell. Each takes three consecutive corners.
    [[nodiscard]] RAYPICK_INLINE Triangle<float> triangle_in(const glm::ivec2& cell, unsigned half) const {
        return {vertex(cell + corner(2 * half)), vertex(cell + corner(2 * half + 1)),
                vertex(cell + corner(2 * half + 2))};
    }

    /// The widest seam between two chunks that the tree's boxes leave room for, in the field's units.
    [[nodiscard]] float max_seam() const { return lesser(spacing.x, spacing.y) / max_seam_divisor; }
};

enum class CellState { hole, filled };

/// The members of `Heightfield`, with the same contracts, and its search. The definitions are in
/// heightfield_impl.hpp.
template <class = void>
struct HeightGridCalls {
    static Result<HeightGrid> build(std::vector<float> heights, const glm::ivec2& size,
                                    const HeightfieldOptions& options);
    static Result<void> set_heights(HeightGrid& grid, std::span<const float> heights, const glm::ivec2& first,
                                    const glm::ivec2& size);
    static Result<void> set_cell(HeightGrid& grid, const glm::ivec2& cell, CellState state);
    static void trace(const HeightGrid& grid, const Ray<double>& ray, double seam,
                      HitSink<Hit<double>>& sink);
};

}  // namespace raypick::detail
