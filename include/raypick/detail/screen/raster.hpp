// Scan conversion: the fragments of one triangle that pass the depth test, a row of a block at a time in
// SIMD.
#pragma once

#include <array>

#include <raypick/detail/screen/depth_buffer.hpp>
#include <raypick/detail/screen/triangle_setup.hpp>

namespace raypick::detail {

/// This bounds the relative error of a z that is interpolated in `float`.
inline constexpr double float_z_rounding = 4 * static_cast<double>(epsilon<float>);

/// How far a fragment's z may be from another's and still tie with it. It errs on the wide side, since a tie
/// is then settled in double precision.
class TieBand {
public:
    /// `margin` is that of a leaf's triangles, in pixels, and their planes are extended that far. `tolerance`
    /// is in world units, across a plane.
    RAYPICK_INLINE TieBand(const Projection& projection, double margin, double tolerance) {
        const double extension = margin + block_side * float_z_rounding;
        const double sideways = tolerance * projection.pixels_per_unit;
        level_ = projection.is_perspective ? glm::dvec3(0, float_z_rounding, tolerance)
                                           : glm::dvec3(tolerance, float_z_rounding, 0);
        sloped_ =
            projection.is_perspective ? glm::dvec2(extension, sideways) : glm::dvec2(extension + sideways, 0);
    }

    /// For fragments that are no nearer than `z`, returns the band of a plane that faces the eye, and what
    /// each unit of `DepthPlane::steepness` adds to it.
    [[nodiscard]] RAYPICK_INLINE glm::dvec2 by_steepness(double z) const {
        return {level_.x + std::abs(z) * (level_.y + std::abs(z) * level_.z),
                sloped_.x + std::abs(z) * sloped_.y};
    }

    [[nodiscard]] RAYPICK_INLINE float at(double z, const DepthPlane& depths) const {
        const glm::dvec2 band = by_steepness(z);
        return static_cast<float>(
            lesser(band.x + band.y * depths.steepness(), static_cast<double>(max_fragment_z)));
    }

private:
    // These are the coefficients of two polynomials in the magnitude of z.
    glm::dvec3 level_;
    glm::dvec2 sloped_;
};

/// The fragments of one triangle in one block.
struct Fragments {
    glm::ivec2 block;
    SampleMask in_front = 0;  ///< The fragments that are clearly nearer than the winner so far.
    SampleMask tied = 0;      ///< The fragments that are too close to it for `float` to tell.
    float band = 0;           ///< How far another z may be from these and still tie.
    alignas(32) std::array<float, block_samples> z;  ///< It is set only in the rows that have a fragment.

    RAYPICK_INLINE explicit Fragments(const glm::ivec2& first_pixel) : block(first_pixel) {}

    /// Returns whether the fragments at some samples have exactly the z of the winners there.
    [[nodiscard]] bool are_level_with(const SampleBlock& winners, SampleMask samples) const {
        bool are_level = true;
        for (const unsigned i : SetBits{samples}) {
            are_level = are_level && z[i] == winners.z[i];
        }
        return are_level;
    }

    /// Makes the fragments in `samples` the winners.
    template <class Lanes>
    RAYPICK_INLINE void write(SampleMask samples, VisibilityId id, SampleBlock& to) const {
        const Lanes id_bits = Lanes::splat(SampleBlock::bits_of(id));
        const Lanes tie_band = Lanes::splat(band);
        while (samples != 0) {
            const unsigned i = *SetBits{samples} & ~(Lanes::width - 1);
            const auto bits = static_cast<unsigned>(samples >> i);
            const Lanes depth = Lanes::load(&z[i]);
            blend(bits, depth, Lanes::load(&to.z[i])).store(&to.z[i]);
            blend(bits, depth + tie_band, Lanes::load(&to.tie_limit[i])).store(&to.tie_limit[i]);
            blend(bits, id_bits, Lanes::load(&to.id_bits[i])).store(&to.id_bits[i]);
            samples &= ~(SampleMask{(1U << Lanes::width) - 1} << i);
        }
    }
};

alignas(32) inline constexpr std::array<float, block_side> lane_numbers{0, 1, 2, 3, 4, 5, 6, 7};

/// Rounds up to a whole number, for values of a few thousand at most. An odd whole number may go up by one.
template <class Lanes>
RAYPICK_INLINE Lanes rounded_up(const Lanes& value) {
    // Floats of this size are one apart, so adding it and subtracting it again rounds off the fraction.
    const Lanes to_whole = Lanes::splat(1.5F / epsilon<float>);
    return rounded(rounded(rounded(value + Lanes::splat(0.5F)) + to_whole) - to_whole);
}

/// Finds the fragments in the rows and columns of a block that `pixels` covers.
template <class Lanes>
RAYPICK_INLINE void scan_block(const Coverage& coverage, const DepthPlane& depths, const PixelBox& pixels,
                               const SampleBlock& samples, Fragments& out) {
    const int first_row = pixels.first.y - out.block.y;
    const glm::dvec2 start = sample_of({out.block.x, pixels.first.y});
    const Lanes band = Lanes::splat(out.band);
    for (unsigned column = 0; column < block_side; column += Lanes::width) {
        const unsigned wanted = (columns_in(out.block, pixels) >> column) % (1U << Lanes::width);
        const Lanes across = Lanes::load(&lane_numbers[column]);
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

/// Does the work of `scan_triangle` for one pixel. `sink.take_sample(pixel, z, band)` is called first, and
/// returns whether it has dealt with the fragment.
template <class Lanes, class Sink>
RAYPICK_INLINE bool scan_sample(const Coverage& coverage, const DepthPlane& depths, const TieBand& ties,
                                const glm::ivec2& pixel, DepthBuffer& depth_buffer, Sink& sink) {
    const double exact_z = depths.at(sample_of(pixel));
    const auto z = static_cast<float>(exact_z);
    const float band = ties.at(exact_z, depths);
    const unsigned i = sample_index(pixel);
    SampleBlock& samples = depth_buffer.open(block_of(pixel));
    if (samples.hides(i, z, band) || !coverage.contains(sample_of(pixel)) ||
        sink.take_sample(pixel, z, band)) {
        return true;
    }
    Fragments fragments(block_of(pixel));
    fragments.band = band;
    (samples.loses_to(i, z, band) ? fragments.in_front : fragments.tied) = SampleMask{1} << i;
    Lanes::splat(z).store(&fragments.z[i - i % Lanes::width]);
    return sink.template take<Lanes>(fragments, samples);
}

/// Does the work of `scan_triangle` for a triangle that covers few of the samples in the blocks that it
/// crosses. It steps along the triangle, finds the spans of many scanlines at once, and tests their samples
/// one by one.
template <class Lanes, class Sink>
RAYPICK_INLINE bool scan_sliver(const Coverage& coverage, const DepthPlane& depths, const TieBand& ties,
                                const PixelBox& bounds, DepthBuffer& depth_buffer, Sink& sink) {
    const glm::dvec2 size = coverage.rect.hi - coverage.rect.lo;
    const int along = size.y > size.x ? 1 : 0;
    const int across = 1 - along;
    const auto lines = static_cast<unsigned>(bounds.size()[along]);
    // This holds where each edge crosses the first scanline, in pixels from the first sample, and its step
    // for each line. The edges at which spans start come first.
    std::array<std::array<glm::vec2, 2>, 2> sides;  // uninitialised: filled below
    sides[0].fill({0, 0});
    sides[1].fill({bounds.size()[across] - 1, 0});
    std::array<std::size_t, 2> counts{};
    for (const EdgeFunction& edge : coverage.edges) {
        // An edge that runs across the lines is the short one, and `bounds` will do in its place.
        if (2 * std::abs(edge.slope[across]) > std::abs(edge.slope[along])) {
            const std::size_t side = edge.slope[across] > 0 ? 0 : 1;
            sides[side][counts[side]++ % 2] =
                glm::dvec2(edge.at(sample_of(bounds.first)), edge.slope[along]) / -edge.slope[across];
        }
    }
    // This exceeds the rounding error of the crossings, in pixels. A sample let in by it is tested exactly.
    constexpr float span_padding = 1.0F / 1024;
    const Lanes padding = Lanes::splat(span_padding);

    for (unsigned first_line = 0; first_line < lines; first_line += Lanes::width) {
        const Lanes line = Lanes::load(lane_numbers.data()) + Lanes::splat(static_cast<float>(first_line));
        std::array<Lanes, 4> at;  // uninitialised: filled below
        RAYPICK_UNROLL
        for (std::size_t i = 0; i < 4; ++i) {
            at[i] =
                multiply_add(line, Lanes::splat(sides[i / 2][i % 2].y), Lanes::splat(sides[i / 2][i % 2].x));
        }
        const Lanes low = greater(greater(at[0], at[1]), Lanes::splat(0)) - padding;
        const Lanes high =
            lesser(lesser(at[2], at[3]), Lanes::splat(static_cast<float>(bounds.size()[across] - 1))) +
            padding;
        const Lanes first = rounded_up(low);
        const unsigned with_samples =
            is_at_most(first, high) & is_less(line, Lanes::splat(static_cast<float>(lines)));
        alignas(32) std::array<std::array<float, Lanes::width>, 2> spans;  // uninitialised: filled below
        first.store(spans[0].data());
        high.store(spans[1].data());
        for (const unsigned lane : SetBits{with_samples}) {
            for (auto nth = static_cast<int>(spans[0][lane]); nth <= static_cast<int>(spans[1][lane]);
                 ++nth) {
                const auto on_line = static_cast<int>(first_line + lane);
                const glm::ivec2 pixel =
                    bounds.first + (along == 0 ? glm::ivec2(on_line, nth) : glm::ivec2(nth, on_line));
                if (!scan_sample<Lanes>(coverage, depths, ties, pixel, depth_buffer, sink)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/// Calls `sink.take<Lanes>(fragments, samples)` for each block in which a triangle has fragments at `pixels`
/// that are not clearly behind the winners, until that returns false. It skips
/// a block for which `sink.is_outranked(block, nearest_z)`. `margin` is in pixels.
template <class Lanes, class Sink>
RAYPICK_INLINE bool scan_triangle(const ScreenTriangle& triangle, double margin, const TieBand& ties,
                                  const PixelBox& pixels, DepthBuffer& depth_buffer, Sink& sink) {
    const Coverage coverage(triangle.corners, margin);
    const PixelBox bounds = pixels.sampled_in(coverage.rect);
    if (bounds.empty()) {
        return true;
    }
    const DepthPlane& depths = triangle.depths;

    // Narrowing each row of blocks, and asking the hierarchy about each block, pay only for a triangle that
    // is wider or taller than a block.
    const bool is_wide = bounds.size().x > block_side;
    const bool is_large = is_wide || bounds.size().y > block_side;
    if (is_large && coverage.is_sliver()) {
        return scan_sliver<Lanes>(coverage, depths, ties, bounds, depth_buffer, sink);
    }
    for (int y = block_of(bounds.first).y; y <= bounds.last.y; y += block_side) {
        PixelBox row = bounds.within({{bounds.first.x, y}, {bounds.last.x, y + block_side - 1}});
        row = is_wide ? coverage.narrowed(row) : row;
        for (int x = block_of(row.first).x; x <= row.last.x && !row.empty(); x += block_side) {
            Fragments fragments({x, y});
            const double nearest = depths.at(sample_of(
                {depths.slope.x > 0 ? greater(x, row.first.x) : lesser(x + block_side - 1, row.last.x),
                 depths.slope.y > 0 ? row.first.y : row.last.y}));
            fragments.band = ties.at(nearest, depths);
            if (is_large &&
                (nearest - fragments.band > static_cast<double>(depth_buffer.farthest_in(fragments.block)) ||
                 sink.is_outranked(fragments.block, nearest))) {
                continue;
            }

            SampleBlock& samples = depth_buffer.open(fragments.block);
            scan_block<Lanes>(coverage, depths, row, samples, fragments);
            if ((fragments.in_front | fragments.tied) != 0 &&
                !sink.template take<Lanes>(fragments, samples)) {
                return false;
            }
        }
    }
    return true;
}

}  // namespace raypick::detail
