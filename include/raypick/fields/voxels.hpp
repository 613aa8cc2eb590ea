// The cells along a ray, and a field of solid cells.
#pragma once

#include <optional>
#include <type_traits>

#include <raypick/detail/fields/cell_range.hpp>
#include <raypick/detail/fields/cell_walk.hpp>
#include <raypick/fields/march.hpp>
#include <raypick/shapes/aabb.hpp>

namespace raypick {

/// The cells from `first` to `last`, both included. The default is empty.
struct CellBox {
    glm::ivec3 first{0};
    glm::ivec3 last{-1};
};

/// A regular grid of cells. Cell (0, 0, 0) spans `origin` to `origin + cell_size`.
template <Scalar T>
struct VoxelGrid {
    /// The largest cell coordinate, in either direction. It is well inside the range of `int`, so that a
    /// neighbour's never overflows.
    static constexpr int max_cell = 1 << 30;

    Vec3<T> origin{0};
    Vec3<T> cell_size{1};
    CellBox cells = {glm::ivec3(-max_cell), glm::ivec3(max_cell)};  ///< Omitted: in effect unbounded.

    /// Returns the solid cell that a hit in the grid's space is on. The empty cell in front of it is that
    /// plus `ivec3(hit.normal)`.
    [[nodiscard]] glm::ivec3 cell_of(const Hit<T>& hit) const {
        const glm::dvec3 cell = glm::floor(glm::dvec3(hit.position - origin) / glm::dvec3(cell_size) -
                                           0.5 * glm::round(glm::dvec3(hit.normal)));
        return detail::is_finite(cell)
                   ? glm::ivec3(detail::clamped(cell, glm::dvec3(cells.first), glm::dvec3(cells.last)))
                   : cells.first;
    }
};

/// One cell of a `VoxelWalk`.
template <Scalar T>
struct VoxelStep {
    glm::ivec3 cell{0};
    T enter = 0;  ///< The `t` at which the ray enters the cell, or starts in it.
    T exit = 0;   ///< The `t` at which the ray leaves the cell, or ends in it.
    /// The outward normal of the face that the ray came in by, so `cell + face` is where it came from.
    /// Zero in the cell that the ray starts in.
    glm::ivec3 face{0};
};

/// The cells that a ray passes through, in order: `while (const auto step = walk.next())`. Consecutive cells
/// always share a face. A ray that is not valid, or a grid with no size, has no cells.
template <Scalar T>
class VoxelWalk {
public:
    /// Of the `options`, only `max_steps` applies. It is the most cells that `next` returns.
    VoxelWalk(const Ray<T>& ray, const VoxelGrid<T>& grid, const MarchOptions& options = {})
        : t_max_(ray.t_max), steps_left_(options.max_steps) {
        if (const auto range = detail::cell_range(grid);
            range && !detail::is_empty(*range) && detail::is_valid(ray)) {
            walk_.emplace(detail::convert_ray<double>(ray), *range);
        }
    }

    /// Returns the next cell, or nothing at the end of the ray, of the grid, or of the steps allowed.
    std::optional<VoxelStep<T>> next() {
        if (!walk_ || !walk_->in_cell() || steps_left_ <= 0) {
            return std::nullopt;
        }
        --steps_left_;
        const VoxelStep<T> step{walk_->cell(), detail::saturated<T>(walk_->enter()),
                                detail::lesser(detail::saturated<T>(walk_->exit()), t_max_),
                                walk_->entry_face()};
        walk_->advance();
        return step;
    }

    /// Whether the steps ran out with cells still to come.
    [[nodiscard]] bool out_of_steps() const { return walk_ && walk_->in_cell() && steps_left_ <= 0; }

private:
    std::optional<detail::CellWalk> walk_;
    T t_max_;
    int steps_left_;
};

/// The solid made of the cells of a grid for which `is_solid(ivec3)` is true. Everything outside
/// the grid is empty.
template <class Function, Scalar T>
requires std::is_invocable_r_v<bool, const Function&, glm::ivec3>
struct VoxelField {
    Function is_solid;
    VoxelGrid<T> grid;
    MarchOptions options = {};  ///< Used in a `Scene`, and by a `march` that is given no options.
};

template <class Function, Scalar T>
VoxelField(Function, VoxelGrid<T>, MarchOptions = {}) -> VoxelField<Function, T>;

}  // namespace raypick

#include <raypick/detail/fields/voxel_traits.hpp>
