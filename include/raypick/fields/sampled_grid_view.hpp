// A view of 3D samples in the caller's memory. Rays cross their trilinear isosurface exactly.
#pragma once

#include <array>

#include <raypick/detail/errors.hpp>
#include <raypick/fields/march.hpp>
#include <raypick/mesh/vertex_view.hpp>
#include <raypick/shapes/aabb.hpp>

namespace raypick {

/// The most samples that a sampled grid or a heightfield may have, and the most along one side.
inline constexpr std::size_t max_samples = std::size_t{1} << 30;
inline constexpr int max_samples_on_side = 1 << 16;

template <Scalar T>
struct SampledGridOptions {
    Vec3<T> origin{0};   ///< The position of sample (0, 0, 0).
    Vec3<T> spacing{1};  ///< The distance between neighbouring samples along each axis.
    double iso = 0;      ///< The value on the surface.
    Inside inside = Inside::below;
    /// The distance in memory from one sample to the next along x, y and z, counted in samples. Omitted:
    /// packed, with x changing fastest.
    std::array<std::size_t, 3> strides = {};
};

/// A target for the ray queries that borrows `size.x * size.y * size.z` numbers, which must outlive it. A
/// cell with a corner that is not finite has no surface. A hit's `primitive` is its cell's index, with x
/// changing fastest.
template <Scalar T, class Sample = T>
requires std::is_arithmetic_v<Sample>
class SampledGridView {
public:
    /// Fails if a side has fewer than two samples, the grid is past the limits above or is not finite, the
    /// spacing is not positive, or `samples` ends before the grid does. For a member of a struct, pass a
    /// `VertexView` of it.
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
            constexpr double max_printed = 1e18;  // fits a `long long`
            return detail::make_error(ErrorCode::out_of_range,
                                      {"the grid needs ", std::llround(detail::lesser(needed, max_printed)),
                                       " samples, and there are ", samples.size()});
        }
        return SampledGridView(samples, size, options);
    }

    /// The number of samples along each axis.
    [[nodiscard]] const glm::ivec3& size() const { return size_; }
    [[nodiscard]] const SampledGridOptions<T>& options() const { return options_; }
    /// The box from the first sample to the last.
    [[nodiscard]] Aabb<T> bounds() const {
        return {options_.origin, options_.origin + Vec3<T>(size_ - 1) * options_.spacing};
    }

    /// Returns a sample. `at` must be in the grid.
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

}  // namespace raypick

#include <raypick/detail/fields/grid_view_traits.hpp>
