// 3D samples where the engine keeps them, and the exact crossings of their trilinear surface.
#pragma once

#include <cstring>
#include <span>

#include <raypick/fields/cell_walk.hpp>
#include <raypick/fields/march.hpp>
#include <raypick/fields/trilinear.hpp>
#include <raypick/mesh/vertex_view.hpp>

namespace raypick {

/// The most samples that a sampled grid or a heightfield may have, and the most along one side.
inline constexpr std::size_t max_samples = std::size_t{1} << 30;
inline constexpr int max_samples_on_side = 1 << 16;

template <Scalar T>
struct SampledGridOptions {
    Vec3<T> origin{0};   ///< Where sample (0, 0, 0) is.
    Vec3<T> spacing{1};  ///< Between neighbouring samples.
    double iso = 0;
    Inside inside = Inside::below;
    /// In samples, from one to the next along x, y and z. Omitted: packed, with x changing fastest.
    std::array<std::size_t, 3> strides = {};
};

/// Borrows `size.x * size.y * size.z` numbers. A cell with a corner that is not finite has no surface.
template <Scalar T, class Sample = T>
requires std::is_arithmetic_v<Sample>
class SampledGridView {
public:
    /// Fails if the samples end before the grid does. For a member of a struct, pass a `VertexView` of it.
    [[nodiscard]] static Result<SampledGridView> create(VertexView<Sample> samples, const glm::ivec3& size,
                                                        SampledGridOptions<T> options = {}) {
        const glm::dvec3 sides(size);
        if (detail::lesser(size, glm::ivec3(2)) != glm::ivec3(2)) {
            return detail::make_error(ErrorCode::invalid_argument,
                                      {"a grid needs at least two samples along each side"});
        }
        if (detail::largest_magnitude(sides) > max_samples_on_side ||
            sides.x * sides.y * sides.z > static_cast<double>(max_samples)) {
            return detail::make_error(
                ErrorCode::too_large,
                {"a grid may have ", max_samples, " samples, and ", max_samples_on_side, " along a side"});
        }
        const Vec3<T>& spacing = options.spacing;
        if (!detail::is_finite(options.origin + Vec3<T>(size) * spacing) || !detail::is_finite(options.iso) ||
            detail::lesser(spacing.x, detail::lesser(spacing.y, spacing.z)) < detail::tiny<T>) {
            return detail::make_error(ErrorCode::invalid_argument,
                                      {"the grid must be finite, and its spacing positive"});
        }
        if (options.strides == std::array<std::size_t, 3>{}) {
            options.strides = {1, static_cast<std::size_t>(sides.x),
                               static_cast<std::size_t>(sides.x * sides.y)};
        }
        const double needed =
            1 + glm::dot(sides - 1.0, glm::dvec3(options.strides[0], options.strides[1], options.strides[2]));
        if (needed > static_cast<double>(samples.size())) {
            return detail::make_error(ErrorCode::out_of_range,
                                      {"the grid needs ", std::llround(detail::lesser(needed, 1e18)),
                                       " samples, and there are ", samples.size()});
        }
        return SampledGridView(samples, size, options);
    }

    [[nodiscard]] const glm::ivec3& size() const { return size_; }
    [[nodiscard]] const SampledGridOptions<T>& options() const { return options_; }
    [[nodiscard]] Aabb<T> bounds() const {
        return {options_.origin, options_.origin + Vec3<T>(size_ - 1) * options_.spacing};
    }

    /// `at` must be in the grid.
    [[nodiscard]] Sample operator[](const glm::ivec3& at) const {
        const auto& strides = options_.strides;
        return samples_[static_cast<std::size_t>(at.x) * strides[0] +
                        static_cast<std::size_t>(at.y) * strides[1] +
                        static_cast<std::size_t>(at.z) * strides[2]];
    }

private:
    SampledGridView(VertexView<Sample> samples, const glm::ivec3& size, const SampledGridOptions<T>& options)
        : samples_(samples), size_(size), options_(options) {}

    VertexView<Sample> samples_;
    glm::ivec3 size_;
    SampledGridOptions<T> options_;
};

namespace detail {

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
             walk.in_cell() && !sink_.finished && walk.enter() - overlap_ <= sink_.reach; walk.advance()) {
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
                if (t >= local_.t_min && t <= sink_.reach) {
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

template <Scalar T, class Sample>
struct FieldTraits<SampledGridView<T, Sample>> {
    // It has no `bounds`, so that a scene, which must own its shapes, does not take it.
    static void cross(const SampledGridView<T, Sample>& grid, const Ray<double>& ray, double seam,
                      HitSink<Hit<double>>& sink) {
        GridSearch(grid, ray, seam, sink).search(glm::ivec3(0), grid.size() - 2, [](const glm::ivec3&) {
            return true;
        });
    }
};

template <Scalar T, class Sample>
struct RaySearch<SampledGridView<T, Sample>> : FieldRaySearch<T, SampledGridView<T, Sample>> {};

}  // namespace detail
}  // namespace raypick
