// The places on a leaf's sprites that a click or a snap may land on.
#pragma once

#include <optional>

#include <raypick/detail/screen/sprite_visibility.hpp>
#include <raypick/detail/select/pick_aperture.hpp>

namespace raypick::detail {

/// Calls `add(screen, hit)` for visible places that are within `limit` of the cursor. A click may land on the
/// nearest sample that a sprite shows at, and a snap on the centre of a point that is seen.
template <Scalar T, class Add>
void each_sprite_target(const RenderContext<T>& context, Tile& tile, const TileNode& node,
                        const PickAperture& aperture, Feature feature, double limit, ScreenClipper& clipper,
                        Add add) {
    const ObjectView& object = tile.objects[node.object];
    const PixelBox pixels = tile.pixels.within(drawn_pixels(context.lens.map()));
    SpriteLeaf<T> leaf(context, object, node.screen_box, clipper);
    for (const unsigned element : SetBits{leaf.used}) {
        const std::optional<Sprite> sprite = leaf.sprite(element);
        if (!sprite || aperture.distance_to(sprite->rect()) > limit) {
            continue;
        }
        if (feature == Feature::anywhere) {
            std::optional<glm::dvec2> nearest;
            each_visible_sample(
                context, tile, leaf, element, *sprite, pixels,
                [&](const glm::ivec2& pixel) {
                    return aperture.distance_to(sample_of(pixel)) <=
                           (nearest ? aperture.distance_to(*nearest) : limit);
                },
                [&](const glm::ivec2& pixel) {
                    nearest = sample_of(pixel);
                    return true;
                });
            if (nearest) {
                add({*nearest, sprite->z_at(*nearest)}, leaf.hit(element, sprite->barycentric_at(*nearest)));
            }
        } else if (feature == Feature::corners && object.kind == ShapeKind::points) {
            const glm::dvec2 center(leaf.point(element));
            if (aperture.distance_to(center) <= limit && aperture.viewport.contains(center) &&
                is_sprite_seen(context, tile, leaf, element, *sprite, pixels,
                               [](const glm::ivec2&) { return true; })) {
                add(leaf.point(element), leaf.hit(element, object.rules.on_geometry({0, 0})));
            }
        }
    }
}

}  // namespace raypick::detail
