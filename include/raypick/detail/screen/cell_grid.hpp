// The fast path for a scan: points that are all squares of the same whole number of pixels.
//
// Such a square is known by one pixel, its *cell*. So a point can be drawn, or tested, with one access to a
// grid of cells. Its size is dealt with afterwards or beforehand, by a filter over the whole grid.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include <raypick/detail/screen/depth_buffer.hpp>
#include <raypick/detail/screen/object_view.hpp>

namespace raypick::detail {

/// Returns the side of an object's squares in pixels, or zero if its sprites cannot take the fast path.
inline int cell_square_side(const ObjectView& object) {
    // The filter's cost grows with the side, and few points of a larger size fit on a screen.
    constexpr double max_side = 16;
    // A smaller cloud is drawn sooner than a tile's grids are made.
    constexpr std::size_t min_points = 256;
    const bool is_large = object.shape().has_tree() && element_count<double>(object.shape()) >= min_points;
    const double side = 2 * object.sprite.half;
    const bool is_plain_square =
        object.kind == ShapeKind::points && object.sprite.units == SizeUnits::pixels &&
        object.sprite.shape == PointShape::square && !object.has_predicate && !object.is_overlay;
    return is_plain_square && is_large && side == std::floor(side) && side <= max_side
               ? static_cast<int>(side)
               : 0;
}

/// One `float` for each of some cells, and one more that stands for all the cells outside.
class CellGrid {
public:
    /// Makes the grid hold at least `cells`, all at `background_z`. It starts at a block, so rows of blocks
    /// are aligned.
    RAYPICK_LAZY
    void reset(const PixelBox& cells) {
        first_ = block_of(cells.first);
        size_ = block_of(cells.last) + block_side - first_;
        deferred<Lazy>(values_).resize(outside() + spare);
        for (std::size_t i = 0; i < values_.size(); i += BaseLanes::width) {
            BaseLanes::splat(background_z).store(&values_[i]);
        }
    }

    [[nodiscard]] RAYPICK_INLINE const glm::ivec2& first() const { return first_; }
    [[nodiscard]] RAYPICK_INLINE const glm::ivec2& size() const { return size_; }
    [[nodiscard]] RAYPICK_INLINE float* values() { return values_.data(); }
    [[nodiscard]] RAYPICK_INLINE float* at(const glm::ivec2& cell) {
        return values() + (cell.y - first_.y) * size_.x + (cell.x - first_.x);
    }
    /// Returns the index in `values` that stands for the cells outside.
    [[nodiscard]] RAYPICK_INLINE std::size_t outside() const {
        return static_cast<std::size_t>(size_.x * size_.y);
    }

    /// Gives each of `cells` the least value in the square of `side` cells that starts there, if that square
    /// is in `cells`. The other cells of the blocks that they touch lose their meaning.
    template <class Lanes>
    RAYPICK_INLINE void take_least_in_squares(const PixelBox& cells, int side) {
        take_least<Lanes>(cells, side, 1);
        take_least<Lanes>({cells.first, {cells.last.x, cells.last.y - side + 1}}, side, size_.x);
    }

    /// Sets `cells` back to `background_z`, with the rest of the blocks' columns that they touch.
    template <class Lanes>
    RAYPICK_INLINE void clear(const PixelBox& cells) {
        const int left = block_of(cells.first).x;
        for (int y = cells.first.y; y <= cells.last.y; ++y) {
            float* const row = at({left, y});
            for (int x = 0; x <= cells.last.x - left; x += int{Lanes::width}) {
                Lanes::splat(background_z).store(row + x);
            }
        }
    }

private:
    template <class Lanes>
    RAYPICK_INLINE void take_least(const PixelBox& cells, int count, std::ptrdiff_t step) {
        const int left = block_of(cells.first).x;
        for (int y = cells.first.y; y <= cells.last.y; ++y) {
            float* const row = at({left, y});
            for (int x = 0; x <= cells.last.x - left; x += int{Lanes::width}) {
                Lanes least = Lanes::load(row + x);
                for (int nth = 1; nth < count; ++nth) {
                    least = lesser(least, Lanes::load_unaligned(row + x + nth * step));
                }
                least.store(row + x);
            }
        }
    }

    /// The filter reads this far past the last cell at most.
    static constexpr std::size_t spare = 32;

    glm::ivec2 first_{0};
    glm::ivec2 size_{0};
    Buffer<float> values_;
};

/// The z and the cell of each vertex of a leaf.
struct LeafCells {
    alignas(64) std::array<float, leaf_capacity> z;
    /// Each is an index into `CellGrid::values` plus 2^23, so that the index is its low bits.
    alignas(64) std::array<float, leaf_capacity> biased_index;

    [[nodiscard]] RAYPICK_INLINE std::size_t index(unsigned lane) const {
        constexpr std::uint32_t fraction_bits = (1U << 23U) - 1;
        return std::bit_cast<std::uint32_t>(biased_index[lane]) & fraction_bits;
    }
};

/// Projects the leaves of one subtree of points, which no clip plane cuts. It works in `float`, relative to
/// one of the points and to the grid, so that its rounding follows the size of the subtree.
template <Scalar Real>
class CellProjector {
public:
    /// A point's cell is the top left pixel of its square, plus `shift` on each axis. `leaves` is scratch
    /// space.
    CellProjector(const Projection& projection, const ObjectView& object, const TreeView<Real>& tree,
                  Child top, const CellGrid& grid, int shift, std::vector<std::uint32_t>& leaves)
        : stored_(tree.stored_points()),
          leaves_(leaves),
          grid_size_(grid.size()),
          outside_(static_cast<float>(grid.outside())),
          is_perspective_(projection.is_perspective) {
        leaves.clear();
        each_leaf_below(tree, top, [&leaves](std::uint32_t leaf) {
            leaves.push_back(leaf);
            return true;
        });
        for (std::size_t i = 0; i < lesser(leaves_ahead, leaves.size()); ++i) {
            prefetch_lines<lines_in_use>(&stored_[leaves[i]]);
        }
        anchor_ = stored_[leaves[0]].vertex(0);
        // After this offset, rounding to the nearest whole number gives what `Sprite::bounds_in` gives.
        const glm::dvec2 offset =
            (shift - object.sprite.half - max_sample_margin / 2) - glm::dvec2(grid.first());
        const glm::dmat4 matrix = object.to_view.matrix();
        const glm::dvec4 w = is_perspective_ ? row(matrix, 2) : glm::dvec4(0, 0, 0, 1);
        const std::array rows{row(matrix, 0) + offset.x * w, row(matrix, 1) + offset.y * w, row(matrix, 2)};
        for (std::size_t i = 0; i < rows.size(); ++i) {
            functions_[i] = {saturated<float>(rows[i].x), saturated<float>(rows[i].y),
                             saturated<float>(rows[i].z),
                             saturated<float>(plane_distance(rows[i], glm::dvec3(anchor_)))};
        }
    }

    [[nodiscard]] RAYPICK_INLINE std::size_t leaf_count() const { return leaves_.size(); }
    [[nodiscard]] RAYPICK_INLINE std::uint32_t leaf_index(std::size_t nth) const { return leaves_[nth]; }

    /// Projects the `nth` leaf, and returns it. The leaves should be taken in order.
    template <class Lanes>
    RAYPICK_INLINE const PointLeaf<Real>& project(std::size_t nth, LeafCells& out) const {
        prefetch_lines<lines_in_use>(&stored_[leaves_[lesser(nth + leaves_ahead, leaves_.size() - 1)]]);
        const PointLeaf<Real>& leaf = stored_[leaves_[nth]];
        // Floats of this size are one apart, so adding it rounds off the fraction.
        const Lanes to_whole = Lanes::splat(1.5F / epsilon<float>);
        RAYPICK_UNROLL
        for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
            const Lanes x = from_anchor<Lanes>(leaf, 0, lane);
            const Lanes y = from_anchor<Lanes>(leaf, 1, lane);
            const Lanes z = from_anchor<Lanes>(leaf, 2, lane);
            const Lanes distance = value_of(functions_[2], x, y, z);
            const Lanes inverse_w = is_perspective_
                                        ? Lanes::splat(1) / greater(distance, Lanes::splat(tiny<float>))
                                        : Lanes::splat(1);
            const Lanes column = rounded(
                rounded(multiply_add(value_of(functions_[0], x, y, z), inverse_w, to_whole)) - to_whole);
            const Lanes line = rounded(
                rounded(multiply_add(value_of(functions_[1], x, y, z), inverse_w, to_whole)) - to_whole);
            const unsigned is_inside = is_at_most(Lanes::splat(0), lesser(column, line)) &
                                       is_less(column, Lanes::splat(grid_size_.x)) &
                                       is_less(line, Lanes::splat(grid_size_.y));
            (blend(is_inside, multiply_add(line, Lanes::splat(grid_size_.x), column),
                   Lanes::splat(outside_)) +
             Lanes::splat(1 / epsilon<float>))
                .store(&out.biased_index[lane]);
            (is_perspective_ ? Lanes::splat(0) - inverse_w : distance).store(&out.z[lane]);
        }
        return leaf;
    }

private:
    /// Leaves are prefetched this far ahead, which is tuned to hide the wait for memory.
    static constexpr std::size_t leaves_ahead = 12;
    static constexpr std::size_t lines_in_use = sizeof(PointLeaf<Real>) / cache_line;

    template <class Lanes>
    [[nodiscard]] RAYPICK_INLINE Lanes from_anchor(const PointLeaf<Real>& leaf, std::size_t axis,
                                                   unsigned lane) const {
        const Real from = coordinate<Real>(&anchor_, axis);
        if constexpr (std::same_as<Real, float>) {
            return rounded(Lanes::load(&leaf.coordinates[axis][lane]) - Lanes::splat(from));
        } else {
            alignas(32) std::array<float, Lanes::width> offsets;  // uninitialised: filled below
            for (unsigned i = 0; i < Lanes::width; ++i) {
                offsets[i] = saturated<float>(leaf.coordinates[axis][lane + i] - from);
            }
            return Lanes::load(offsets.data());
        }
    }

    template <class Lanes>
    RAYPICK_INLINE static Lanes value_of(const glm::vec4& f, const Lanes& x, const Lanes& y, const Lanes& z) {
        return multiply_add(
            x, Lanes::splat(f.x),
            multiply_add(y, Lanes::splat(f.y), multiply_add(z, Lanes::splat(f.z), Lanes::splat(f.w))));
    }

    const PointLeaf<Real>* stored_;
    const std::vector<std::uint32_t>& leaves_;
    glm::vec2 grid_size_;
    float outside_;
    bool is_perspective_;
    Vec3<Real> anchor_;
    /// These are linear functions of the offset from `anchor_`: the cell's column and row, each times w, and
    /// D.
    std::array<glm::vec4, 3> functions_;
};

}  // namespace raypick::detail
