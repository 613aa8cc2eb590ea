// Draws the faces of one leaf on a tile.
#pragma once

#include <optional>

#include <raypick/detail/screen/depth_test.hpp>
#include <raypick/detail/screen/leaf_culling.hpp>
#include <raypick/detail/screen/small_faces.hpp>

namespace raypick::detail {

/// The SIMD kernel that rasterises a leaf, which must be the last of the tile's records.
template <Scalar T>
struct LeafKernel {
    const RenderContext<T>& context;
    Tile& tile;
    const ViewLeaf& leaf;
    ScreenClipper& clipper;
    bool has_won = false;
    unsigned element = 0;  ///< The face that `scan_face` is drawing.
    std::optional<DepthTest<T>> test = {};

    template <class Lanes>
    RAYPICK_INLINE void run() {
        const ScreenBox& screen_box = tile.records.back().node.screen_box;
        unsigned left = leaf.used;
        if (leaf.is_unclipped() && !is_long(screen_box.rect)) {
            const PixelBox pixels =
                tile.depth_buffer.pixels().sampled_in(screen_box.rect.padded(max_sample_margin));
            left = pixels.empty() ? 0
                                  : SmallFaces(leaf, pixels, tie_band_of(context, leaf), screen_box.nearest)
                                        .scan<Lanes>(*this);
        }
        for (const unsigned next : SetBits{left}) {
            element = next;
            test.reset();
            scan_face<Lanes>(context, leaf, element, tile.depth_buffer.pixels(), tile.depth_buffer, clipper,
                             *this);
        }
    }

    /// Depth-tests and writes one fragment. Returns false if it takes a `DepthTest` to decide.
    RAYPICK_INLINE bool take_sample(unsigned face, const glm::ivec2& pixel, float z, float band) {
        SampleBlock& samples = tile.depth_buffer.open(block_of(pixel));
        const unsigned i = sample_index(pixel);
        if (context.filter.accept || !samples.loses_to(i, z, band)) {
            return samples.hides(i, z, band);
        }
        samples.set_winner(i, make_id(face), z, band);
        tile.depth_buffer.mark_changed(block_of(pixel));
        has_won = true;
        return true;
    }

    RAYPICK_INLINE bool take_sample(const glm::ivec2& pixel, float z, float band) {
        return take_sample(element, pixel, z, band);
    }

    template <class Lanes>
    RAYPICK_INLINE bool take(const Fragments& fragments, SampleBlock& samples) {
        const SampleMask won =
            fragments.tied != 0 || context.filter.accept ? decide(fragments, samples) : fragments.in_front;
        if (won != 0) {
            fragments.write<Lanes>(won, make_id(element), samples);
            tile.depth_buffer.mark_changed(fragments.block);
            has_won = true;
        }
        return true;
    }

private:
    [[nodiscard]] RAYPICK_INLINE VisibilityId make_id(unsigned face) const {
        return Tile::make_id(tile.records.size() - 1, face);
    }

    RAYPICK_NOINLINE SampleMask decide(const Fragments& fragments, const SampleBlock& samples) {
        if (!test) {
            test.emplace(context, tile, leaf, element);
        }
        SampleMask candidates = fragments.in_front;
        for (SampleMask left = fragments.tied; left != 0;) {
            const VisibilityId holder = samples.id(*SetBits{left});
            SampleMask held = 0;
            for (const unsigned i : SetBits{left}) {
                held |= SampleMask{samples.id(i) == holder} << i;
            }
            left &= ~held;
            // A face may tie with itself: the pieces of a clipped face overlap by their margins, and
            // `SmallFaces` may have drawn part of a small one.
            if (holder == 0 || holder == make_id(element)) {
                continue;
            }
            const auto result = test->resolve_tie(fragments.block, held, holder);
            if (result.is_coplanar) {
                tile.mark_coplanar(make_id(element));
                tile.mark_coplanar(holder);
            }
            candidates |= result.won;
        }
        if (!context.filter.accept) {
            return candidates;
        }
        SampleMask won = 0;
        for (const unsigned i : SetBits{candidates}) {
            won |= SampleMask{test->is_accepted(sample_of(pixel_in(fragments.block, i)))} << i;
        }
        return won;
    }
};

/// Returns the leaf's index in `Tile::records`, or `no_index` if it has neither won nor shared a sample.
template <Scalar T>
RAYPICK_NOINLINE std::uint32_t draw_leaf(const RenderContext<T>& context, Tile& tile, const TileNode& node,
                                         const ViewLeaf& leaf, ScreenClipper& clipper) {
    tile.records.push_back({node});
    LeafKernel<T> kernel{context, tile, leaf, clipper};
    dispatch<float>(kernel);
    if (!kernel.has_won && tile.records.back().coplanar == 0) {
        tile.records.pop_back();
        return no_index;
    }
    return static_cast<std::uint32_t>(tile.records.size() - 1);
}

}  // namespace raypick::detail
