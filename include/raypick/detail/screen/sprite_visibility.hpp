// Decides whether a sprite shows on a drawn tile.
//
// The points of a scanned wall overlap on the screen, and most of them win no sample. They are still the
// wall. So a sprite also counts as seen if its middle is level with the sprites that won there, which fills
// those holes.
#pragma once

#include <raypick/detail/screen/implicit.hpp>
#include <raypick/detail/screen/sprite_leaf.hpp>

namespace raypick::detail {

/// On a slope, every sample of a sprite is won by a neighbour from further down it. The sprites that are
/// level with it win the samples that are up to this many pixels beyond its edge, however steep the slope is.
inline constexpr double level_reach = 1;

/// Returns whether two objects' sprites hide one another only through the samples, and not point by point.
inline bool are_level_sprites(const ObjectView& a, const ObjectView& b) {
    return a.is_sprite() && b.is_sprite() && a.order == b.order && a.is_overlay == b.is_overlay;
}

/// Returns whether a sample is won by a sprite like those of `object`, which is not well in front of `z`.
template <Scalar T>
RAYPICK_INLINE bool is_level_with_winner(const RenderContext<T>& context, Tile& tile,
                                         const ObjectView& object, const glm::ivec2& pixel, double z) {
    trace_block(context, tile, block_of(pixel));
    const SampleBlock* samples = tile.depth_buffer.find(block_of(pixel));
    const unsigned i = sample_index(pixel);
    if (samples == nullptr || samples->id(i) == 0 ||
        (samples->id(i) != Tile::make_id(object.record, 0) &&
         !are_level_sprites(object, tile.object_of(samples->id(i))))) {
        return false;
    }
    const SampleNotes* notes = object.is_overlay ? &tile.notes_of(block_of(pixel)) : nullptr;
    return (notes != nullptr ? notes->z[i] + notes->band[i] : samples->tie_limit[i]) >=
           closed_gap_limit(context.projection, z);
}

/// Calls `visit(pixel)` for each of `pixels` at which an element's sprite is visible, until that returns
/// false. `is_wanted(pixel)` is asked first.
template <Scalar T, class IsWanted, class Visit>
bool each_visible_sample(const RenderContext<T>& context, Tile& tile, SpriteLeaf<T>& leaf, unsigned element,
                         const Sprite& sprite, const PixelBox& pixels, IsWanted is_wanted, Visit visit) {
    return sprite.each_span(pixels, [&](glm::ivec2 pixel, int last_x) {
        for (; pixel.x <= last_x; ++pixel.x) {
            const double z = sprite.z_at(sample_of(pixel));
            if (is_wanted(pixel) &&
                is_visible(context, tile, leaf.object(),
                           {pixel, static_cast<float>(z), leaf.band_at(z), leaf.primitive(element)}) &&
                leaf.is_accepted(element, sprite, sample_of(pixel)) && !visit(pixel)) {
                return false;
            }
        }
        return true;
    });
}

/// Returns whether an element's sprite is seen at any of `pixels` that passes `is_wanted(pixel)`.
template <Scalar T, class IsWanted>
bool is_sprite_seen(const RenderContext<T>& context, Tile& tile, SpriteLeaf<T>& leaf, unsigned element,
                    const Sprite& sprite, const PixelBox& pixels, IsWanted is_wanted) {
    const ObjectView& object = leaf.object();
    const Sprite grown = sprite.around_middle(level_reach);

    const auto goes_on = [&](glm::ivec2 pixel, int last_x) {
        for (; pixel.x <= last_x; ++pixel.x) {
            if ((context.blockers == 0 ||
                 is_level_with_winner(context, tile, object, pixel, sprite.z_at(sample_of(pixel)))) &&
                is_wanted(pixel) && leaf.is_accepted(element, sprite, sample_of(pixel))) {
                return false;
            }
        }
        return true;
    };
    return !grown.each_span(pixels, goes_on) ||
           !each_visible_sample(context, tile, leaf, element, sprite, pixels, is_wanted,
                                [](const glm::ivec2&) { return false; });
}

}  // namespace raypick::detail
