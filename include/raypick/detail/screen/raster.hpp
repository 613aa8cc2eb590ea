// Scan conversion: the fragments of one triangle that pass the depth test, a row of a block at a time in
// SIMD.
#pragma once

#include <array>

#include <raypick/detail/screen/canvas.hpp>
#include <raypick/detail/screen/facet.hpp>

namespace raypick::detail {

/// How far a fragment's z may be from another's and still tie with it. It errs on the wide side, since a tie
/// is then settled in double precision.
struct TieBand {
    double margin;     ///< The triangle's, in pixels. Its plane is extended that far.
    double tolerance;  ///< In world units, across the plane.

    /// For a plane of that steepness, no nearer than `z`.
    [[nodiscard]] RAYPICK_INLINE double at(const Projection& projection, double steepness, double z) const {
        constexpr double float_rounding = 4 * static_cast<double>(epsilon<float>);
        const double sideways = margin + block_side * float_rounding +
                                tolerance * projection.pixels_per_unit * projection.inverse_w_at(z);
        return steepness * sideways + tolerance * projection.z_per_unit_at(z) + float_rounding * std::abs(z);
    }
};

/// The fragments of one triangle in one block.
struct Fragments {
    glm::ivec2 block;
    SampleMask in_front = 0;  ///< Clearly nearer than the winner so far.
    SampleMask tied = 0;      ///< Too close to it for `float` to tell.
    float band = 0;
    alignas(32) std::array<float, block_samples> z;  ///< Set in the rows that have a fragment.

    RAYPICK_INLINE explicit Fragments(const glm::ivec2& first_pixel) : block(first_pixel) {}

    /// Makes those of `samples` the winners.
    template <class Lanes>
    RAYPICK_INLINE void write(SampleMask samples, Owner owner, SampleBlock& to) const {
        const Lanes owner_bits = Lanes::splat(SampleBlock::bits_of(owner));
        const Lanes tie_band = Lanes::splat(band);
        while (samples != 0) {
            const unsigned i = *SetBits{samples} & ~(Lanes::width - 1);
            const auto bits = static_cast<unsigned>(samples >> i);
            const Lanes depth = Lanes::load(&z[i]);
            blend(bits, depth, Lanes::load(&to.z[i])).store(&to.z[i]);
            blend(bits, depth + tie_band, Lanes::load(&to.tie_limit[i])).store(&to.tie_limit[i]);
            blend(bits, owner_bits, Lanes::load(&to.owner_bits[i])).store(&to.owner_bits[i]);
            samples &= ~(SampleMask{(1U << Lanes::width) - 1} << i);
        }
    }
};

/// Finds the fragments in the rows and columns of a block that `pixels` covers.
template <class Lanes>
RAYPICK_INLINE void scan_block(const Coverage& coverage, const DepthPlane& depths, const PixelBox& pixels,
                               const SampleBlock& samples, Fragments& out) {
    alignas(32) static constexpr std::array<float, block_side> columns{0, 1, 2, 3, 4, 5, 6, 7};
    const int first_row = pixels.first.y - out.block.y;
    const glm::dvec2 start = sample_of({out.block.x, pixels.first.y});
    const Lanes band = Lanes::splat(out.band);
    for (unsigned column = 0; column < block_side; column += Lanes::width) {
        const unsigned wanted = (columns_in(out.block, pixels) >> column) % (1U << Lanes::width);
        const Lanes across = Lanes::load(&columns[column]);
        std::array<Lanes, 3> edges;  // uninitialised: filled below
        RAYPICK_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            const EdgeFunction& edge = coverage.edges[i];
            edges[i] = multiply_add(across, Lanes::splat(static_cast<float>(edge.slope.x)),
                                    Lanes::splat(static_cast<float>(edge.at(start))));
        }
        const Lanes first_z = multiply_add(across, Lanes::splat(static_cast<float>(depths.slope.x)),
                                           Lanes::splat(static_cast<float>(depths.at(start))));
        Lanes down = Lanes::splat(0);
        for (int row = first_row; row <= pixels.last.y - out.block.y; ++row, down = down + Lanes::splat(1)) {
            const auto i = static_cast<unsigned>(row * block_side) + column;
            const Lanes a =
                multiply_add(down, Lanes::splat(static_cast<float>(coverage.edges[0].slope.y)), edges[0]);
            const Lanes b =
                multiply_add(down, Lanes::splat(static_cast<float>(coverage.edges[1].slope.y)), edges[1]);
            const Lanes c =
                multiply_add(down, Lanes::splat(static_cast<float>(coverage.edges[2].slope.y)), edges[2]);
            const Lanes z = multiply_add(down, Lanes::splat(static_cast<float>(depths.slope.y)), first_z);
            const Lanes limit = Lanes::load(&samples.tie_limit[i]);
            const Lanes winner = Lanes::load(&samples.z[i]);
            const unsigned passed =
                wanted & is_at_most(Lanes::splat(0), lesser(lesser(a, b), c)) & is_at_most(z - band, limit);
            const unsigned clear = is_less(z + band, winner - (limit - winner));
            z.store(&out.z[i]);
            out.in_front |= SampleMask{passed & clear} << i;
            out.tied |= SampleMask{passed & ~clear} << i;
        }
    }
}

/// Calls `sink.take<Lanes>(fragments, samples)` for each block in which a triangle has fragments at `pixels`
/// that are not clearly behind the winners, until that returns false.
template <class Lanes, class Sink>
RAYPICK_INLINE bool scan_triangle(const Projection& projection, const ScreenTriangle& triangle,
                                  const TieBand& ties, const PixelBox& pixels, Canvas& canvas, Sink& sink) {
    const Coverage coverage(triangle.corners, ties.margin);
    const PixelBox bounds = pixels.sampled_in(coverage.rect);
    if (bounds.empty()) {
        return true;
    }
    const DepthPlane& depths = triangle.depths;
    // Narrowing each row of blocks, and asking the hierarchy about each block, pay only for a triangle that
    // is wider or taller than a block.
    const bool is_wide = bounds.size().x > block_side;
    const bool is_large = is_wide || bounds.size().y > block_side;
    for (int y = block_of(bounds.first).y; y <= bounds.last.y; y += block_side) {
        PixelBox band = bounds.within({{bounds.first.x, y}, {bounds.last.x, y + block_side - 1}});
        band = is_wide ? coverage.narrowed(band) : band;
        for (int x = block_of(band.first).x; x <= band.last.x && !band.empty(); x += block_side) {
            Fragments fragments({x, y});
            const double nearest = depths.at(sample_of(
                {depths.slope.x > 0 ? greater(x, band.first.x) : lesser(x + block_side - 1, band.last.x),
                 depths.slope.y > 0 ? band.first.y : band.last.y}));
            const double tie_band = ties.at(projection, depths.steepness(), nearest);
            if (is_large && nearest - tie_band > static_cast<double>(canvas.farthest_in(fragments.block))) {
                continue;
            }
            fragments.band = static_cast<float>(lesser(tie_band, static_cast<double>(background_z) / 4));
            SampleBlock& samples = canvas.open(fragments.block);
            scan_block<Lanes>(coverage, depths, band, samples, fragments);
            if ((fragments.in_front | fragments.tied) != 0 &&
                !sink.template take<Lanes>(fragments, samples)) {
                return false;
            }
        }
    }
    return true;
}

}  // namespace raypick::detail
