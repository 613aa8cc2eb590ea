// Scan conversion for a leaf of faces that have a few samples each. Setting up each face by itself would cost
// far more than its samples do, so this has one face in each SIMD lane.
#pragma once

#include <array>

#include <raypick/detail/screen/raster.hpp>

namespace raypick::detail {

class SmallFaces {
public:
    /// The leaf must be unclipped and not long, so that `float` offsets within it round by far less than its
    /// margin. `pixels` are those at which it may have samples, and `nearest` is its least z.
    RAYPICK_INLINE SmallFaces(const ViewLeaf& leaf, const PixelBox& pixels, const TieBand& ties,
                              double nearest)
        : leaf_(leaf), pixels_(pixels), band_(ties.by_steepness(nearest)) {
        const glm::dvec3 origin(sample_of(pixels.first), leaf.screen[2][0]);
        alignas(64) std::array<Row, 3> vertices;  // uninitialised: filled below
        RAYPICK_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (std::size_t i = 0; i < leaf_capacity; ++i) {
                vertices[axis][i] =
                    static_cast<float>(leaf.screen[axis][i] - coordinate<double>(&origin, axis));
            }
        }
        for (unsigned face = 0; face < leaf_capacity; ++face) {
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const std::size_t vertex = leaf.vertex(face, corner);
                x_[corner][face] = vertices[0][vertex];
                y_[corner][face] = vertices[1][vertex];
                z_[corner][face] = vertices[2][vertex];
            }
        }
    }

    /// Calls `sink.take_sample(face, pixel, z, band)` for each fragment. Returns one bit for each face that
    /// is left for `scan_face`: one that has many samples, is nearly edge-on, or for which that call returned
    /// false.
    template <class Lanes, class Sink>
    RAYPICK_INLINE unsigned scan(Sink& sink) const {
        unsigned left = 0;
        for (unsigned lane = 0; leaf_.used >> lane != 0; lane += Lanes::width) {
            left |= scan_lanes<Lanes>(lane, sink) << lane;
        }
        return left;
    }

private:
    using Row = std::array<float, leaf_capacity>;

    /// A face with more samples than this along a side of its rectangle is left for `scan_face`. All lanes
    /// step through the largest rectangle, so a higher limit wastes more work on the smaller faces.
    static constexpr int max_samples_across = 4;

    /// The samples in each face's rectangle along one axis, counted from the first of `pixels_`.
    template <class Lanes>
    struct Span {
        Lanes first;
        /// The distance from `first` to the rectangle's end. It is negative if there is no sample.
        Lanes length;

        RAYPICK_INLINE Span(const std::array<Lanes, 3>& at, const Lanes& margin, int count)
            : first(rounded_up(greater(lesser(lesser(at[0], at[1]), at[2]) - margin, Lanes::splat(0)))),
              length(lesser(greater(greater(at[0], at[1]), at[2]) + margin,
                            Lanes::splat(static_cast<float>(count - 1))) -
                     first) {}

        [[nodiscard]] RAYPICK_INLINE unsigned reaches(int step) const {
            return is_at_most(Lanes::splat(static_cast<float>(step)), length);
        }
    };

    template <class Lanes>
    RAYPICK_INLINE static std::array<Lanes, 3> load(const std::array<Row, 3>& rows, unsigned lane) {
        std::array<Lanes, 3> corners;  // uninitialised: filled below
        RAYPICK_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            corners[i] = Lanes::load(&rows[i][lane]);
        }
        return corners;
    }

    template <class Lanes, class Sink>
    RAYPICK_INLINE unsigned scan_lanes(unsigned lane, Sink& sink) const {
        const std::array<Lanes, 3> x = load<Lanes>(x_, lane);
        const std::array<Lanes, 3> y = load<Lanes>(y_, lane);
        const Lanes margin = Lanes::splat(static_cast<float>(leaf_.sample_margin));
        const Span<Lanes> columns(x, margin, pixels_.size().x);
        const Span<Lanes> rows(y, margin, pixels_.size().y);
        const unsigned with_samples = (leaf_.used >> lane) & columns.reaches(0) & rows.reaches(0);
        if (with_samples == 0) {
            return 0;
        }

        // The threshold is twice that of `side_from_area`, so that the two agree whichever way the rounding
        // falls.
        const Lanes area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
        const Lanes length = greater(magnitude(x[1] - x[0]) + magnitude(x[2] - x[0]),
                                     magnitude(y[1] - y[0]) + magnitude(y[2] - y[0]));
        const unsigned plain = is_less((margin + margin) * length, magnitude(area));
        const unsigned few = ~(columns.reaches(max_samples_across) | rows.reaches(max_samples_across));
        const unsigned front = is_less(area, Lanes::splat(0)) ^ (leaf_.object->is_front_positive ? ~0U : 0);
        const unsigned culled = (is_culled(leaf_.object->rules.cull, Side::front) ? front : 0) |
                                (is_culled(leaf_.object->rules.cull, Side::back) ? ~front : 0);
        const unsigned drawn = with_samples & plain & few & ~culled;
        unsigned left = with_samples & ~(plain & few);

        // These hold the edge functions of `Coverage`, and then z, as linear functions of the step from the
        // first sample.
        const Lanes sign = with_sign(Lanes::splat(1), area);
        std::array<Lanes, 4> across;  // uninitialised: filled below, as are the next two
        std::array<Lanes, 4> down;
        std::array<Lanes, 4> at_first;
        RAYPICK_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            across[i] = sign * (y[i] - y[(i + 1) % 3]);
            down[i] = sign * (x[(i + 1) % 3] - x[i]);
            at_first[i] = across[i] * (columns.first - x[i]) + down[i] * (rows.first - y[i]) +
                          margin * (magnitude(across[i]) + magnitude(down[i]));
        }
        const std::array<Lanes, 3> z = load<Lanes>(z_, lane);
        const Lanes over_area = Lanes::splat(1) / blend(plain, magnitude(area), Lanes::splat(1));
        across[3] = (across[2] * (z[1] - z[0]) + across[0] * (z[2] - z[0])) * over_area;
        down[3] = (down[2] * (z[1] - z[0]) + down[0] * (z[2] - z[0])) * over_area;
        at_first[3] = z[0] + across[3] * (columns.first - x[0]) + down[3] * (rows.first - y[0]);

        alignas(32) std::array<std::array<float, Lanes::width>, 4> values;  // uninitialised: filled below
        columns.first.store(values[0].data());
        rows.first.store(values[1].data());
        lesser(multiply_add(magnitude(across[3]) + magnitude(down[3]), Lanes::splat(band_.y),
                            Lanes::splat(band_.x)),
               Lanes::splat(max_fragment_z))
            .store(values[2].data());
        for (int row = 0; (drawn & rows.reaches(row)) != 0; ++row) {
            const unsigned in_row = drawn & rows.reaches(row);
            for (int column = 0; (in_row & columns.reaches(column)) != 0; ++column) {
                std::array<Lanes, 4> at;  // uninitialised: filled below
                RAYPICK_UNROLL
                for (std::size_t i = 0; i < 4; ++i) {
                    at[i] = multiply_add(
                        across[i], Lanes::splat(static_cast<float>(column)),
                        multiply_add(down[i], Lanes::splat(static_cast<float>(row)), at_first[i]));
                }
                at[3].store(values[3].data());
                for (const unsigned i :
                     SetBits{in_row & columns.reaches(column) &
                             is_at_most(Lanes::splat(0), lesser(lesser(at[0], at[1]), at[2]))}) {
                    const glm::ivec2 pixel =
                        pixels_.first + glm::ivec2(values[0][i], values[1][i]) + glm::ivec2(column, row);
                    const auto depth = static_cast<float>(leaf_.screen[2][0] + values[3][i]);
                    left |= unsigned{!sink.take_sample(lane + i, pixel, depth, values[2][i])} << i;
                }
            }
        }
        return left;
    }

    const ViewLeaf& leaf_;
    PixelBox pixels_;
    glm::vec2 band_;
    // The faces' corners are relative to the first sample, and to the z of the first vertex.
    alignas(64) std::array<Row, 3> x_;
    alignas(64) std::array<Row, 3> y_;
    alignas(64) std::array<Row, 3> z_;
};

}  // namespace raypick::detail
