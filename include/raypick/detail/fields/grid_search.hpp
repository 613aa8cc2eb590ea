// A ray through the cells of a sampled grid.
#pragma once

#include <array>

#include <raypick/detail/fields/cell_walk.hpp>
#include <raypick/detail/fields/level.hpp>
#include <raypick/detail/fields/trilinear.hpp>

namespace raypick::detail {

/// One ray against the cells of a grid, in the grid's index space, where cells are unit cubes and `t` is
/// unchanged. `Grid` has `size()`, `options()` and `operator[]`, as a view does.
template <class Grid>
class GridSearch {
public:
    /// In cells.
    static constexpr float widest_seam = 1.0F / 64;

    GridSearch(const Grid& grid, const Ray<double>& ray, double seam, HitSink<Hit<double>>& sink)
        : grid_(grid),
          local_(ray),
          spacing_(grid.options().spacing),
          sink_(sink),
          ray_{(ray.origin - glm::dvec3(grid.options().origin)) / spacing_, ray.direction / spacing_,
               -unbounded<double>},
          // Neighbouring cells round their shared face differently, so each looks a little past it.
          overlap_((1e-10 + 64 * epsilon<double> * largest_magnitude(ray_.origin)) /
                   largest_magnitude(ray_.direction)),
          seam_(lesser(seam / spacing_, glm::dvec3(widest_seam))) {}

    [[nodiscard]] const Ray<double>& index_ray() const { return ray_; }

    /// Searches those of the cells from `first` to `last` that `may_cross(cell)`.
    template <class MayCross>
    RAYPICK_INLINE void search(const glm::ivec3& first, const glm::ivec3& last, MayCross may_cross) {
        const auto seam_where = [this](const glm::ivec3& zero) {
            return seam_ * glm::dvec3(zero.x == 0, zero.y == 0, zero.z == 0);
        };
        for (CellWalk walk(ray_, {glm::dvec3(0), glm::dvec3(1), first, last, seam_where(first),
                                  seam_where(grid_.size() - 2 - last)});
             walk.in_cell() && !sink_.finished && walk.enter() - overlap_ <= sink_.t_max; walk.advance()) {
            if (may_cross(walk.cell()) && walk.exit() + overlap_ >= local_.t_min) {
                search_cell(walk);
            }
        }
    }

    /// Negative inside the solid.
    static std::array<double, 8> corners_of(const Grid& grid, const glm::ivec3& cell) {
        const auto at = [&](int x, int y, int z) {
            return signed_level(grid[cell + glm::ivec3(x, y, z)], grid.options().iso, grid.options().inside);
        };
        return {at(0, 0, 0), at(1, 0, 0), at(0, 1, 0), at(1, 1, 0),
                at(0, 0, 1), at(1, 0, 1), at(0, 1, 1), at(1, 1, 1)};
    }

    /// A trilinear cell never leaves the range of its corners.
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
    RAYPICK_NOINLINE void search_cell(const CellWalk& walk) {
        const glm::ivec3 cell = walk.cell();
        const std::array<double, 8> corners = corners_of(grid_, cell);
        if (!has_surface(corners)) {
            return;
        }
        const TrilinearCell field(corners);
        const glm::dvec3 entry = ray_.at(walk.enter()) - glm::dvec3(cell);
        const double length = walk.exit() - walk.enter();
        field.along(entry, ray_.direction)
            .each_root(-overlap_, length + overlap_, [&](double s, bool falling) {
                // A crossing on a face gets the face's own t, so that the cells on both sides report the same
                // one.
                const double t =
                    s < overlap_ ? walk.enter() : (s > length - overlap_ ? walk.exit() : walk.enter() + s);
                if (t >= local_.t_min && t <= sink_.t_max) {
                    const glm::dvec3 normal = unit(field.gradient(entry + s * ray_.direction) / spacing_);
                    const glm::ivec3 cells = grid_.size() - 1;
                    sink_.add({.t = t,
                               .position = local_.at(t),
                               .normal = normal != glm::dvec3(0)
                                             ? normal
                                             : unit(falling ? -local_.direction : local_.direction),
                               .primitive =
                                   static_cast<std::uint32_t>((cell.z * cells.y + cell.y) * cells.x + cell.x),
                               .front_facing = falling});
                }
                return !sink_.finished;
            });
    }

    const Grid& grid_;
    const Ray<double>& local_;
    glm::dvec3 spacing_;
    HitSink<Hit<double>>& sink_;
    Ray<double> ray_;
    double overlap_;
    glm::dvec3 seam_;
};

}  // namespace raypick::detail
