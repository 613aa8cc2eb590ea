// Terrain as heights on a regular grid. It gives exactly the hits of its triangles, without storing them.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <raypick/detail/fields/height_grid.hpp>
#include <raypick/fields/sampled_grid_view.hpp>

namespace raypick {

/// Which corners of each cell its two triangles share.
enum class Diagonal {
    through_origin,  ///< (x, z) and (x + 1, z + 1).
    across,          ///< (x + 1, z) and (x, z + 1).
};

struct HeightfieldOptions {
    glm::vec2 origin{0};   ///< The x and z of sample (0, 0).
    glm::vec2 spacing{1};  ///< The distance between neighbouring samples, along x and along z.
    Diagonal diagonal = Diagonal::through_origin;
    AllocatorView allocator = {};  ///< It serves all but the heights, which stay in the vector that is given.
};

/// A target for the ray queries, and a shape for a `Scene`. Heights are y, and the front faces up; for
/// another up axis, rotate it with a transform. A triangle with a height that is not finite is a hole. It is
/// stored in `float`, and a `Scene<double>` can place it anywhere.
class Heightfield {
public:
    /// One that has been moved from has no samples. An assignment that throws changes nothing.
    Heightfield(const Heightfield&) = default;
    Heightfield(Heightfield&& other) noexcept : grid_(std::move(other.grid_)) {
        other.grid_.size = glm::ivec2(0);
    }
    Heightfield& operator=(const Heightfield& other) {
        *this = Heightfield(other);
        return *this;
    }
    Heightfield& operator=(Heightfield&& other) noexcept {
        grid_ = Heightfield(std::move(other)).grid_;
        return *this;
    }
    ~Heightfield() = default;

    /// `heights` has `size.y` rows along z, of `size.x` samples along x. Move it in to save a copy. Fails
    /// where `SampledGridView::create` would.
    RAYPICK_LAZY
    [[nodiscard]] static Result<Heightfield> build(std::vector<float> heights, const glm::ivec2& size,
                                                   const HeightfieldOptions& options = {}) {
        auto grid = detail::HeightGridCalls<Lazy>::build(std::move(heights), size, options);
        return grid ? Result(Heightfield(*std::move(grid))) : grid.error();
    }

    /// Replaces the rectangle of `size` samples that starts at `first` with `heights`, row by row. Fails
    /// unless the rectangle lies in the heightfield and there is one height for each of its samples.
    RAYPICK_LAZY
    Result<void> set_heights(std::span<const float> heights, const glm::ivec2& first,
                             const glm::ivec2& size) {
        return Calls::set_heights(grid_, heights, first, size);
    }

    /// Removes both triangles of a cell, and leaves its neighbours whole. Fails for a cell outside
    /// the heightfield.
    Result<void> cut_hole(const glm::ivec2& cell) {
        return Calls::set_cell(grid_, cell, detail::CellState::hole);
    }
    /// Undoes `cut_hole`.
    Result<void> fill_hole(const glm::ivec2& cell) {
        return Calls::set_cell(grid_, cell, detail::CellState::filled);
    }

    /// The number of samples along x and along z.
    [[nodiscard]] const glm::ivec2& size() const { return grid_.size; }
    /// The heights, in the order that `build` takes them.
    [[nodiscard]] std::span<const float> heights() const {
        return {grid_.heights.data(), grid_.heights.size()};
    }
    /// A box around all the samples that are finite, with a small margin.
    [[nodiscard]] Aabb<float> bounds() const { return grid_.bounds(); }

    /// The triangle that a hit's `primitive` names. Cell (x, z) has triangles `2 * (z * (size.x - 1) + x)`
    /// and the next, even if it is a hole. Empty past the last triangle.
    [[nodiscard]] std::optional<Triangle<float>> triangle(std::uint32_t primitive) const {
        if (grid_.heights.empty()) {
            return std::nullopt;
        }
        const auto cell = static_cast<int>(primitive / 2);
        const glm::ivec2 at(cell % (size().x - 1), cell / (size().x - 1));
        return at.y < size().y - 1 ? std::optional(grid_.triangle_in(at, primitive % 2)) : std::nullopt;
    }

    /// The memory that the heightfield holds, its heights included.
    [[nodiscard]] std::size_t memory_bytes() const { return sizeof(Heightfield) + grid_.heap_bytes(); }

private:
    using Calls = detail::HeightGridCalls<>;
    friend struct detail::FieldTraits<Heightfield>;

    RAYPICK_LAZY
    explicit Heightfield(detail::HeightGrid&& grid) : grid_(std::move(detail::deferred<Lazy>(grid))) {}

    detail::HeightGrid grid_;
};

}  // namespace raypick

#include <raypick/detail/fields/heightfield_traits.hpp>

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/fields/heightfield_impl.hpp>
#endif
