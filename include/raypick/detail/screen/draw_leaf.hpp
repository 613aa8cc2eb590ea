// Draws the faces of one leaf on a tile.
#pragma once

#include <optional>

#include <raypick/detail/screen/depth_test.hpp>
#include <raypick/detail/screen/sift.hpp>
#include <raypick/detail/screen/small_faces.hpp>

namespace raypick::detail {

/// The leaf is the last of the tile's contenders.
template <Scalar T>
struct LeafKernel {
    const Sight<T>& sight;
    Tile& tile;
    const ViewLeaf& leaf;
    Outliner& outliner;
    bool has_won = false;
    unsigned element = 0;  ///< The one that `scan_face` is drawing.
    std::optional<DepthTest<T>> test = {};

    template <class Lanes>
    RAYPICK_INLINE void run() {
        const Footprint& footprint = tile.contenders.back().patch.footprint;
        unsigned left = leaf.used;
        if (leaf.is_unclipped() && !is_long(footprint.rect)) {
            const PixelBox pixels =
                tile.canvas.pixels().sampled_in(footprint.rect.padded(most_sample_margin));
            left = pixels.empty()
                       ? 0
                       : SmallFaces(leaf, pixels, ties_of(sight, leaf), footprint.nearest).scan<Lanes>(*this);
        }
        for (const unsigned next : SetBits{left}) {
            element = next;
            test.reset();
            scan_face<Lanes>(sight, leaf, element, tile.canvas.pixels(), tile.canvas, outliner, *this);
        }
    }

    /// False if it takes a `DepthTest` to decide.
    RAYPICK_INLINE bool take_sample(unsigned face, const glm::ivec2& pixel, float z, float band) {
        SampleBlock& samples = tile.canvas.open(block_of(pixel));
        const unsigned i = sample_number(pixel);
        if (sight.filter.accept || !samples.loses_to(i, z, band)) {
            return samples.hides(i, z, band);
        }
        samples.set_winner(i, owner_of(face), z, band);
        tile.canvas.mark_changed(block_of(pixel));
        has_won = true;
        return true;
    }

    RAYPICK_INLINE bool take_sample(const glm::ivec2& pixel, float z, float band) {
        return take_sample(element, pixel, z, band);
    }

    template <class Lanes>
    RAYPICK_INLINE bool take(const Fragments& fragments, SampleBlock& samples) {
        const SampleMask won =
            fragments.tied != 0 || sight.filter.accept ? decide(fragments, samples) : fragments.in_front;
        if (won != 0) {
            fragments.write<Lanes>(won, owner_of(element), samples);
            tile.canvas.mark_changed(fragments.block);
            has_won = true;
        }
        return true;
    }

private:
    [[nodiscard]] RAYPICK_INLINE Owner owner_of(unsigned face) const {
        return Tile::owner_of(tile.contenders.size() - 1, face);
    }

    RAYPICK_NOINLINE SampleMask decide(const Fragments& fragments, const SampleBlock& samples) {
        if (!test) {
            test.emplace(sight, tile, leaf, element);
        }
        SampleMask candidates = fragments.in_front;
        for (const unsigned i : SetBits{fragments.tied}) {
            const Owner holder = samples.owner(i);
            // A face may meet itself: the pieces of a clipped one overlap by their margins, and a small one
            // may have been drawn in part.
            if (holder == 0 || holder == owner_of(element)) {
                continue;
            }
            const auto verdict = test->settle(sample_of(pixel_in(fragments.block, i)), holder);
            if (verdict.is_coplanar) {
                tile.mark_coplanar(owner_of(element));
                tile.mark_coplanar(holder);
            }
            candidates |= SampleMask{verdict.wins} << i;
        }
        SampleMask won = 0;
        for (const unsigned i : SetBits{candidates}) {
            won |= SampleMask{test->is_accepted(sample_of(pixel_in(fragments.block, i)))} << i;
        }
        return won;
    }
};

/// Returns its place among the tile's contenders, or `no_index` if it has not become one.
template <Scalar T>
RAYPICK_NOINLINE std::uint32_t draw_leaf(const Sight<T>& sight, Tile& tile, const Patch& patch,
                                         const ViewLeaf& leaf, Outliner& outliner) {
    tile.contenders.push_back({patch});
    LeafKernel<T> kernel{sight, tile, leaf, outliner};
    dispatch<float>(kernel);
    if (!kernel.has_won && tile.contenders.back().coplanar == 0) {
        tile.contenders.pop_back();
        return no_index;
    }
    return static_cast<std::uint32_t>(tile.contenders.size() - 1);
}

}  // namespace raypick::detail
