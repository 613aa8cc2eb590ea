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
    /// Whether a fragment that is clearly in front needs nothing but writing.
    const bool is_plain = !leaf.object->has_predicate && !leaf.object->is_overlay;
    const bool has_covers = !tile.covers.empty() && !leaf.object->is_overlay;
    bool has_won = false;
    unsigned element = 0;  ///< The face that `scan_face` is drawing.
    std::optional<FragmentTest<T>> test = {};

    template <class Lanes>
    RAYPICK_INLINE void run() {
        const ScreenBox& screen_box = tile.records.back().node.screen_box;
        unsigned left = leaf.used;
        if (leaf.is_unclipped() && !is_long(screen_box.rect) && !leaf.object->is_overlay) {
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

    /// Depth-tests and writes one fragment. Returns false if it takes a `FragmentTest` to decide.
    RAYPICK_INLINE bool take_sample(unsigned face, const glm::ivec2& pixel, float z, float band) {
        SampleBlock& samples = tile.depth_buffer.open(block_of(pixel));
        const unsigned i = sample_index(pixel);
        if (!is_plain || !samples.loses_to(i, z, band)) {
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

    [[nodiscard]] RAYPICK_INLINE bool is_outranked(const glm::ivec2& block, double z) const {
        if (!has_covers) {
            return false;
        }
        const BlockCover& cover = tile.covers[tile.depth_buffer.index_of(block)];
        return cover.order > leaf.object->order && cover.farthest <= static_cast<float>(z);
    }

    template <class Lanes>
    RAYPICK_INLINE bool take(const Fragments& fragments, SampleBlock& samples) {
        if (has_covers && is_plain) {
            note_cover(fragments);
        }
        const SampleMask won =
            fragments.tied != 0 || !is_plain ? decide(fragments, samples) : fragments.in_front;
        if (won != 0) {
            fragments.write<Lanes>(won, make_id(element), samples);
            tile.depth_buffer.mark_changed(fragments.block);
            has_won = true;
        }
        return true;
    }

private:
    RAYPICK_NOINLINE void note_cover(const Fragments& fragments) {
        const SampleMask filled = fragments.in_front | fragments.tied;
        BlockCover& cover = tile.covers[tile.depth_buffer.index_of(fragments.block)];
        if (filled == samples_in(fragments.block, tile.depth_buffer.pixels()) &&
            (cover.farthest == background_z || cover.order < leaf.object->order)) {
            cover = {-background_z, leaf.object->order};
            for (const unsigned i : SetBits{filled}) {
                cover.farthest = greater(cover.farthest, fragments.z[i]);
            }
        }
    }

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
            // The layers of a 2D scene are at exactly one z, and their orders need no geometry to settle
            // them.
            if (const ObjectView& other = tile.object_of(holder);
                other.order != leaf.object->order && !other.is_overlay && !leaf.object->is_overlay &&
                fragments.are_level_with(samples, held)) {
                candidates |= leaf.object->order > other.order ? held : 0;
                continue;
            }
            const auto result = test->resolve_tie(fragments.block, held, holder);
            if (result.is_coplanar) {
                tile.mark_coplanar(make_id(element));
                tile.mark_coplanar(holder);
            }
            candidates |= result.won;
        }
        SampleMask won = candidates;
        for (const unsigned i : SetBits{leaf.object->has_predicate ? candidates : 0}) {
            won ^= SampleMask{!test->is_accepted(sample_of(pixel_in(fragments.block, i)))} << i;
        }
        if (leaf.object->is_overlay && won != 0) {
            SampleNotes& notes = tile.open_notes(fragments.block);
            for (const unsigned i : SetBits{won}) {
                const Fragment real = test->fragment_at(pixel_in(fragments.block, i));
                notes.z[i] = real.z;
                notes.band[i] = real.band;
            }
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
