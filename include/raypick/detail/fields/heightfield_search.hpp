// Traces a ray through a heightfield: first its tree of tiles, then the cells of a tile that the ray may hit.
#pragma once

#include <bit>
#include <cstring>

#include <raypick/detail/fields/height_grid.hpp>
#include <raypick/detail/hit_sink.hpp>
#include <raypick/detail/tree/ray_traversal.hpp>
#include <raypick/shapes/triangle.hpp>

namespace raypick::detail {

/// One ray against one heightfield. It is the kernel for `dispatch`, and the visitor for `traverse_ray`.
RAYPICK_LAZY
class HeightfieldSearch {
public:
    HeightfieldSearch(const HeightGrid& field, const Ray<float>& ray, float seam, HitSink<Hit<double>>& sink)
        : field_(field), ray_(ray), shear_(ray), seam_(lesser(seam, field.max_seam())), sink_(sink) {}

    template <class Lanes>
    RAYPICK_INLINE void run() {
        traverse_ray<Lanes>(field_.tree.nodes().data(), ray_, *this);
    }

    [[nodiscard]] RAYPICK_INLINE float t_max() const { return saturated<float>(sink_.t_max); }

    RAYPICK_INLINE void prefetch(Child child) const {
        if (!child.is_leaf()) {
            prefetch_lines<4>(&field_.tree.nodes()[child.index()]);  // the first half of the node
        }
    }

    template <class Lanes>
    RAYPICK_INLINE bool visit(std::uint32_t leaf) {
        const glm::ivec2 tile(field_.tree.block_of(leaf));
        const glm::ivec2 first = tile * HeightGrid::tile_side;
        for (std::uint64_t cells =
                 candidate_cells<Lanes>(first, field_.cells_in(tile)) & field_.filled_cells[leaf];
             cells != 0 && !sink_.finished; cells &= cells - 1) {
            const int bit = std::countr_zero(cells);
            test_cell(first + glm::ivec2(bit % HeightGrid::mask_stride, bit / HeightGrid::mask_stride));
        }
        return !sink_.finished;
    }

private:
    /// A cell is kept for the triangle test if the ray passes within this many seam widths of it. That covers
    /// the enlarged triangles of `hit_in_seam`.
    static constexpr float cull_margin_in_seams = 4;
    /// A border triangle is enlarged about its centroid by 1 part in this many at the widest seam, and in
    /// proportion at a narrower one. That moves each edge outwards by about a seam width.
    static constexpr float growth_divisor = 16;
    /// A hit on an enlarged triangle counts only outside the field's border, or within 1 / this of a seam
    /// width inside it. Further in, an ordinary triangle reports the same crossing.
    static constexpr float border_inset_divisor = 4;

    /// Returns a mask of the tile's cells that the ray may hit. It shears the samples as the triangle test
    /// will, and rules out each cell whose four corners are all to one side of the ray.
    template <class Lanes>
    [[nodiscard]] RAYPICK_INLINE std::uint64_t candidate_cells(const glm::ivec2& first,
                                                               const glm::ivec2& cells) const {
        constexpr unsigned stride = HeightGrid::mask_stride;
        alignas(32) std::array<std::array<float, stride>, 3> row{};  // the x, y and z of one row of samples
        std::memcpy(row[0].data(), &field_.xs[static_cast<std::size_t>(first.x)], sizeof(row[0]));
        const Lanes above = Lanes::splat(cull_margin_in_seams * seam_);
        const Lanes below = Lanes::splat(-cull_margin_in_seams * seam_);
        // For each of -x, +x, -y and +y in sheared space, a bit for each sample on that side of the ray.
        std::array<std::uint64_t, 4> outside_masks{};
        for (int z = 0; z <= cells.y; ++z) {
            const float* heights = &field_.heights[field_.index_of(first + glm::ivec2(0, z))];
            if (cells.x == HeightGrid::tile_side) {
                std::memcpy(row[1].data(), heights, sizeof(row[1]));
            } else {
                std::memcpy(row[1].data(), heights, static_cast<std::size_t>(cells.x + 1) * sizeof(float));
            }
            RAYPICK_UNROLL
            for (unsigned lane = 0; lane < stride; lane += Lanes::width) {
                Lanes::splat(field_.zs[static_cast<std::size_t>(first.y + z)]).store(&row[2][lane]);
                const Lanes depth =
                    rounded(Lanes::load(&row[shear_.z_axis][lane]) - Lanes::splat(shear_.origin.z));
                const Lanes x = sheared(Lanes::load(&row[shear_.x_axis][lane]), Lanes::splat(shear_.origin.x),
                                        Lanes::splat(shear_.slope.x), depth);
                const Lanes y = sheared(Lanes::load(&row[shear_.y_axis][lane]), Lanes::splat(shear_.origin.y),
                                        Lanes::splat(shear_.slope.y), depth);
                const unsigned shift = stride * static_cast<unsigned>(z) + lane;
                outside_masks[0] |= std::uint64_t{is_less(x, below)} << shift;
                outside_masks[1] |= std::uint64_t{is_less(above, x)} << shift;
                outside_masks[2] |= std::uint64_t{is_less(y, below)} << shift;
                outside_masks[3] |= std::uint64_t{is_less(above, y)} << shift;
            }
        }
        std::uint64_t ruled_out = 0;
        for (const std::uint64_t outside : outside_masks) {
            ruled_out |= outside & outside >> 1U & outside >> stride & outside >> (stride + 1);
        }
        return ~ruled_out;
    }

    RAYPICK_NOINLINE void test_cell(const glm::ivec2& cell) {
        const glm::ivec2 cells = field_.size - 1;
        const bool is_on_border =
            cell.x == 0 || cell.y == 0 || cell.x == cells.x - 1 || cell.y == cells.y - 1;
        for (unsigned half = 0; half < 2 && !sink_.finished; ++half) {
            const Triangle<float> triangle = field_.triangle_in(cell, half);
            auto hit = intersect_sheared(shear_, {ray_.t_min, t_max()}, triangle);
            if (!hit && is_on_border && seam_ > 0) {
                hit = hit_in_seam(triangle);
            }
            if (hit) {
                hit->primitive = 2 * static_cast<std::uint32_t>(cell.y * cells.x + cell.x) + half;
                sink_.add(convert_hit<double>(*hit));
            }
        }
    }

    /// Returns a hit on the plane of a border triangle that lies in the seam, just past the edge of
    /// the whole field.
    [[nodiscard]] std::optional<Hit<float>> hit_in_seam(const Triangle<float>& triangle) const {
        const glm::vec3 center = (triangle.a + triangle.b + triangle.c) / 3.0F;
        const float growth = seam_ / (growth_divisor * field_.max_seam());
        const auto grown = [&](const glm::vec3& corner) { return corner + growth * (corner - center); };
        const auto hit = intersect_sheared(shear_, {ray_.t_min, t_max()},
                                           {grown(triangle.a), grown(triangle.b), grown(triangle.c)});
        const glm::vec3 lo = field_.vertex({0, 0}) + seam_ / border_inset_divisor;
        const glm::vec3 hi = field_.vertex(field_.size - 1) - seam_ / border_inset_divisor;
        return hit && (hit->position.x < lo.x || hit->position.x > hi.x || hit->position.z < lo.z ||
                       hit->position.z > hi.z)
                   ? hit
                   : std::nullopt;
    }

    const HeightGrid& field_;
    const Ray<float>& ray_;
    Shear<float> shear_;
    float seam_;
    HitSink<Hit<double>>& sink_;
};

}  // namespace raypick::detail
