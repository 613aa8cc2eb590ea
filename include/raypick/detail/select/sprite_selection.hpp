// Finds the sprites of a leaf that a region touches, shows or encloses.
#pragma once

#include <algorithm>
#include <optional>

#include <raypick/detail/screen/region_test.hpp>
#include <raypick/detail/screen/sprite_visibility.hpp>

namespace raypick::detail {

/// The part of a region that is on one drawn tile.
struct RegionOnTile {
    Tile& tile;
    const RegionTest& region;
    Rect area;         ///< The region's bounds within the viewport.
    PixelBox samples;  ///< The drawn samples of the tile that are in `area`.

    [[nodiscard]] bool touches(const Sprite& sprite) const {
        const Rect rect = sprite.rect();
        const Overlap overlap = rect.overlaps(area) ? region.overlap(rect) : Overlap::outside;
        if (overlap == Overlap::outside || (overlap == Overlap::inside && area.contains(rect))) {
            return overlap == Overlap::inside;
        }
        Sprite::Outline storage;  // uninitialised: an output
        const ScreenPolygon outline = sprite.outline(storage);
        return overlaps(outline, area) && region.middle_in(outline).has_value();
    }

    /// Returns a point in the middle of what a sprite and the region share, if it finds one.
    [[nodiscard]] std::optional<glm::dvec2> middle_of(const Sprite& sprite) const {
        const glm::dvec2 middle = sprite.rect().within(area).center();
        return area.contains(middle) && region.contains(middle) && sprite.covers(middle)
                   ? std::optional(middle)
                   : std::nullopt;
    }
};

/// Each has one bit for each element of a leaf.
struct SpriteVerdicts {
    unsigned seen = 0;
    /// These show at no sample, but may be seen at a point between samples.
    unsigned undecided = 0;
};

/// `is_whole` says that all of the leaf is drawn, and is in the region.
template <Scalar T>
SpriteVerdicts sprites_in_region(const RenderContext<T>& context, const RegionOnTile& on, SpriteLeaf<T>& leaf,
                                 bool is_whole) {
    const ObjectView& object = leaf.object();
    SpriteVerdicts verdicts;
    const auto is_in_region = [&](const glm::ivec2& pixel) {
        return is_whole || on.region.contains(sample_of(pixel));
    };
    for (const unsigned element : SetBits{leaf.used}) {
        const std::optional<Sprite> sprite = leaf.sprite(element);
        // A point's own pixel settles most of a scan.
        if (is_whole && context.blockers != 0 && object.kind == ShapeKind::points &&
            on.samples.contains(glm::dvec2(leaf.point(element)))) {
            if (const glm::ivec2 pixel(leaf.point(element));
                is_level_with_winner(context, on.tile, object, pixel, sprite->nearest()) &&
                leaf.is_accepted(element, *sprite, sample_of(pixel))) {
                verdicts.seen |= 1U << element;
                continue;
            }
        }
        if (!sprite ||
            (context.blockers != 0 &&
             samples_hide(context.projection, on.tile.depth_buffer, sprite->rect().padded(max_sample_margin),
                          object.drawn_z(sprite->nearest()))) ||
            !(is_whole || on.touches(*sprite))) {
            continue;
        }
        const bool is_seen =
            (context.blockers == 0 && !object.has_predicate) ||
            is_sprite_seen(context, on.tile, leaf, element, *sprite, on.samples, is_in_region);
        (is_seen ? verdicts.seen : verdicts.undecided) |= 1U << element;
    }
    return verdicts;
}

/// Returns the elements of a leaf whose sprites have no part outside a region. With a predicate, only what it
/// accepts counts: at the samples in `drawn`, at its middle and at its corners.
template <Scalar T>
unsigned sprites_enclosed(const RegionTest& region, const PixelBox& drawn, SpriteLeaf<T>& leaf) {
    unsigned enclosed = leaf.used;
    for (const unsigned element : SetBits{leaf.used}) {
        const std::optional<Sprite> sprite = leaf.sprite(element);
        Sprite::Outline storage;  // uninitialised: an output
        const ScreenPolygon outline = sprite ? sprite->outline(storage) : ScreenPolygon{};
        if (region.encloses(outline)) {
            continue;
        }
        const auto sticks_out_at = [&](const glm::dvec2& point) {
            return !region.contains(point) && leaf.is_accepted(element, *sprite, point);
        };
        const auto span_is_inside = [&](glm::ivec2 pixel, int last_x) {
            for (; pixel.x <= last_x && !sticks_out_at(sample_of(pixel)); ++pixel.x) {
            }
            return pixel.x > last_x;
        };
        if (!leaf.object().has_predicate || sticks_out_at(sprite->rect().center()) ||
            std::any_of(outline.begin(), outline.end(),
                        [&](const ScreenVertex& corner) { return sticks_out_at(corner.point); }) ||
            !sprite->each_span(drawn, span_is_inside)) {
            enclosed &= ~(1U << element);
        }
    }
    return enclosed;
}

}  // namespace raypick::detail
