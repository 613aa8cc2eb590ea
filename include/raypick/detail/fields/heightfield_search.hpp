// Traces a ray through a heightfield: first its tree of tiles, then the cells of a tile that the ray may hit.
#pragma once

#include <bit>

#include <raypick/detail/fields/height_grid.hpp>
#include <raypick/detail/hit_sink.hpp>
#include <raypick/detail/tree/ray_traversal.hpp>
#include <raypick/shapes/triangle.hpp>

namespace raypick::detail {

/// One ray against one heightfield. It is the kernel for `dispatch_wide`, and the visitor for `traverse_ray`.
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

    /// Each row of a tile's heights is in another cache line, and often in another page.
    RAYPICK_INLINE void prefetch(Child child) const {
        if (!child.is_leaf()) {
            prefetch_lines<sizeof(Node<float>) / cache_line>(&field_.tree.nodes()[child.index()]);
            return;
        }
        const glm::ivec2 tile(field_.tree.block_of(child.index()));
        const glm::ivec2 first = tile * HeightGrid::tile_side;
        for (int z = 0, last = field_.cells_in(tile).y; z <= last; ++z) {
            detail::prefetch(&field_.heights[field_.index_of(first + glm::ivec2(0, z))]);
        }
    }

    template <class Lanes>
    RAYPICK_INLINE bool visit(std::uint32_t leaf) {
        const glm::ivec2 tile(field_.tree.block_of(leaf));
        const glm::ivec2 first = tile * HeightGrid::tile_side;
        const std::uint64_t filled = field_.filled_cells[leaf];
        alignas(64) Samples sheared_samples;  // uninitialised: an output
        shear_tile<Lanes>(first, field_.cells_in(tile), sheared_samples);
        for (std::uint64_t cells = candidate_cells<Lanes>(sheared_samples) & filled;
             cells != 0 && !sink_.finished; cells &= cells - 1) {
            const int bit = std::countr_zero(cells);
            test_cell(first, {bit % HeightGrid::mask_stride, bit / HeightGrid::mask_stride}, sheared_samples);
        }
        return !sink_.finished;
    }

private:
    static constexpr unsigned stride = HeightGrid::mask_stride;
    static constexpr unsigned tile_samples = stride * stride;
    /// The x, y and z of a tile's samples, in the order of the bits of its masks.
    using Samples = std::array<std::array<float, tile_samples>, 3>;

    /// A cell is kept for the triangle test if the ray passes within this many seam widths of it. That covers
    /// the enlarged triangles of `hit_in_seam`.
    static constexpr float cull_margin_in_seams = 4;
    /// A border triangle is enlarged about its centroid by 1 part in this many at the widest seam, and in
    /// proportion at a narrower one. That moves each edge outwards by about a seam width.
    static constexpr float growth_divisor = 16;
    /// A hit on an enlarged triangle counts only outside the field's border, or within 1 / this of a seam
    /// width inside it. Further in, an ordinary triangle reports the same crossing.
    static constexpr float border_inset_divisor = 4;

    /// Shears the samples of a tile as the triangle test does. Where the field ends, the last heights are
    /// repeated.
    template <class Lanes>
    RAYPICK_INLINE void shear_tile(const glm::ivec2& first, const glm::ivec2& cells, Samples& out) const {
        alignas(64) Samples local;  // uninitialised: stored below
        const float* xs = &field_.xs[static_cast<std::size_t>(first.x)];
        const float* zs = &field_.zs[static_cast<std::size_t>(first.y)];
        const float* heights = &field_.heights[field_.index_of(first)];
        auto pitch = static_cast<std::size_t>(field_.size.x);
        if (cells != glm::ivec2(HeightGrid::tile_side)) {
            for (unsigned i = 0; i < tile_samples; ++i) {
                local[1][i] =
                    field_
                        .heights[field_.index_of(first + lesser(glm::ivec2(i % stride, i / stride), cells))];
            }
            heights = local[1].data();
            pitch = stride;
        }
        RAYPICK_UNROLL
        for (unsigned i = 0; i < tile_samples; i += Lanes::width) {
            const unsigned row = i / stride;
            if constexpr (Lanes::width > stride) {
                Lanes::load_halves(xs, xs).store(&local[0][i]);
                Lanes::load_halves(heights + row * pitch, heights + (row + 1) * pitch).store(&local[1][i]);
                blend((1U << stride) - 1, Lanes::splat(zs[row]), Lanes::splat(zs[row + 1]))
                    .store(&local[2][i]);
            } else {
                Lanes::load_unaligned(xs + i % stride).store(&local[0][i]);
                Lanes::load_unaligned(heights + row * pitch + i % stride).store(&local[1][i]);
                Lanes::splat(zs[row]).store(&local[2][i]);
            }
            shear_rows<Lanes>(shear_, local, i, out);
        }
    }

    /// Returns a mask of the cells that the ray may hit. It rules out each whose four corners are all to one
    /// side.
    template <class Lanes>
    [[nodiscard]] RAYPICK_INLINE std::uint64_t candidate_cells(const Samples& sheared_samples) const {
        const Lanes above = Lanes::splat(cull_margin_in_seams * seam_);
        const Lanes below = Lanes::splat(-cull_margin_in_seams * seam_);
        // For each of -x, +x, -y and +y in sheared space, a bit for each sample on that side of the ray.
        std::array<std::uint64_t, 4> outside_masks{};
        RAYPICK_UNROLL
        for (unsigned i = 0; i < tile_samples; i += Lanes::width) {
            const Lanes x = Lanes::load(&sheared_samples[0][i]);
            const Lanes y = Lanes::load(&sheared_samples[1][i]);
            outside_masks[0] |= std::uint64_t{is_less(x, below)} << i;
            outside_masks[1] |= std::uint64_t{is_less(above, x)} << i;
            outside_masks[2] |= std::uint64_t{is_less(y, below)} << i;
            outside_masks[3] |= std::uint64_t{is_less(above, y)} << i;
        }
        std::uint64_t ruled_out = 0;
        RAYPICK_UNROLL
        for (const std::uint64_t outside : outside_masks) {
            ruled_out |= outside & outside >> 1U & outside >> stride & outside >> (stride + 1);
        }
        return ~ruled_out;
    }

    RAYPICK_NOINLINE void test_cell(const glm::ivec2& first, const glm::ivec2& in_tile,
                                    const Samples& sheared_samples) {
        const glm::ivec2 cell = first + in_tile;
        const glm::ivec2 cells = field_.size - 1;
        const bool has_seam =
            seam_ > 0 && (cell.x == 0 || cell.y == 0 || cell.x == cells.x - 1 || cell.y == cells.y - 1);
        const auto corner = [&](unsigned nth) {
            const glm::ivec2 at = in_tile + field_.corner(nth);
            const auto i = static_cast<std::size_t>(at.y * HeightGrid::mask_stride + at.x);
            return ShearedPoint{sheared_samples[0][i], sheared_samples[1][i], sheared_samples[2][i]};
        };
        for (unsigned half = 0; half < 2 && !sink_.finished; ++half) {
            TriangleCrossing<float> crossing;  // uninitialised: an output
            std::optional<Hit<float>> hit;
            if (!cross_sheared(corner(2 * half), corner(2 * half + 1), corner(2 * half + 2), shear_.dz,
                               crossing) ||
                !is_within(crossing.t, {ray_.t_min, t_max()}) ||
                !complete_hit(field_.triangle_in(cell, half), crossing, hit.emplace())) {
                hit = has_seam ? hit_in_seam(field_.triangle_in(cell, half)) : std::nullopt;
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
