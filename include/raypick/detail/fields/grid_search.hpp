// Traces a ray through the cells of a sampled grid.
#pragma once

#include <array>

#include <raypick/detail/fields/cell_walk.hpp>
#include <raypick/detail/fields/signed_value.hpp>
#include <raypick/detail/fields/trilinear.hpp>

namespace raypick::detail {

/// One ray against the cells of a grid, in the grid's index space, where cells are unit cubes and `t` is
/// unchanged. `Grid` has `size()`, `options()` and `operator[]`, as a view does.
template <class Grid>
class GridSearch {
public:
    /// The widest seam between two chunks that is closed, in cells. Tuned: the boxes of a `SampledGrid` grow
    /// by this much, so room for wider seams makes rays visit more blocks.
    static constexpr float max_seam = 1.0F / 64;

    GridSearch(const Grid& grid, const Ray<double>& ray, double seam, HitSink<Hit<double>>& sink)
        : grid_(grid),
          field_ray_(ray),
          spacing_(grid.options().spacing),
          sink_(sink),
          index_ray_{(ray.origin - glm::dvec3(grid.options().origin)) / spacing_, ray.direction / spacing_,
                     -unbounded<double>},
          overlap_(
              (min_overlap + overlap_in_roundings * epsilon<double> * largest_magnitude(index_ray_.origin)) /
              largest_magnitude(index_ray_.direction)),
          seam_(lesser(seam / spacing_, glm::dvec3(max_seam))) {}

    [[nodiscard]] const Ray<double>& index_ray() const { return index_ray_; }

    /// Searches the cells from `first` to `last`, both included, for which `may_cross(cell)` is true.
    template <class MayCross>
    RAYPICK_INLINE void search(const glm::ivec3& first, const glm::ivec3& last, MayCross may_cross) {
        const auto seam_at_border = [this](const glm::ivec3& cells_to_border) {
            return seam_ * glm::dvec3(cells_to_border.x == 0, cells_to_border.y == 0, cells_to_border.z == 0);
        };
        for (CellWalk walk(index_ray_, {glm::dvec3(0), glm::dvec3(1), first, last, seam_at_border(first),
                                        seam_at_border(grid_.size() - 2 - last)});
             walk.in_cell() && !sink_.finished && walk.enter() - overlap_ <= sink_.t_max; walk.advance()) {
            if (may_cross(walk.cell()) && walk.exit() + overlap_ >= field_ray_.t_min) {
                search_cell(walk);
            }
        }
    }

    /// Returns the signed values at a cell's corners, with x changing fastest. They are negative
    /// inside the solid.
    static std::array<double, 8> corners_of(const Grid& grid, const glm::ivec3& cell) {
        const auto at = [&](int x, int y, int z) {
            return signed_value(grid[cell + glm::ivec3(x, y, z)], grid.options().iso, grid.options().inside);
        };
        return {at(0, 0, 0), at(1, 0, 0), at(0, 1, 0), at(1, 1, 0),
                at(0, 0, 1), at(1, 0, 1), at(0, 1, 1), at(1, 1, 1)};
    }

    /// Whether a cell's corners are finite and span zero. A trilinear cell never leaves the
    /// range of its corners.
    static bool has_surface(const std::array<double, 8>& corners) {
        double least = corners[0];
        double most = corners[0];
        double sum = 0;
        for (const double corner : corners) {
            least = lesser(least, corner);
            most = greater(most, corner);
            sum += corner;
        }
        return least <= 0 && most >= 0 && is_finite(sum);
    }

private:
    /// Neighbouring cells round their shared face differently, so each is searched a little past it:
    /// by this many cells, plus this many rounding errors of the ray's origin. Both are generous
    /// bounds, not tight ones.
    static constexpr double min_overlap = 1e-10;
    static constexpr double overlap_in_roundings = 64;

    RAYPICK_NOINLINE void search_cell(const CellWalk& walk) {
        const glm::ivec3 cell = walk.cell();
        const std::array<double, 8> corners = corners_of(grid_, cell);
        if (!has_surface(corners)) {
            return;
        }
        const TrilinearCell field(corners);
        const glm::dvec3 entry = index_ray_.at(walk.enter()) - glm::dvec3(cell);
        const double length = walk.exit() - walk.enter();
        field.along(entry, index_ray_.direction)
            .for_each_root(-overlap_, length + overlap_, [&](double s, bool falling) {
                // A crossing on a face gets the face's own `t`, so that both of its cells report the same.
                const double t =
                    s < overlap_ ? walk.enter() : (s > length - overlap_ ? walk.exit() : walk.enter() + s);
                if (t >= field_ray_.t_min && t <= sink_.t_max) {
                    const glm::dvec3 normal =
                        unit(field.gradient(entry + s * index_ray_.direction) / spacing_);
                    const glm::ivec3 cells = grid_.size() - 1;
                    sink_.add({.t = t,
                               .position = field_ray_.at(t),
                               .normal = normal != glm::dvec3(0)
                                             ? normal
                                             : unit(falling ? -field_ray_.direction : field_ray_.direction),
                               .primitive =
                                   static_cast<std::uint32_t>((cell.z * cells.y + cell.y) * cells.x + cell.x),
                               .front_facing = falling});
                }
                return !sink_.finished;
            });
    }

    const Grid& grid_;
    const Ray<double>& field_ray_;
    glm::dvec3 spacing_;
    HitSink<Hit<double>>& sink_;
    Ray<double> index_ray_;
    double overlap_;   ///< How far past its faces a cell is searched, in units of `t`.
    glm::dvec3 seam_;  ///< In cells.
};

}  // namespace raypick::detail
