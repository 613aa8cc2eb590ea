// Whether a point is hidden by an occluder that is not a face: an implicit shape, a cap or a sprite.
#pragma once

#include <optional>

#include <raypick/detail/screen/sprite_visibility.hpp>
#include <raypick/detail/screen/test_point.hpp>

namespace raypick::detail {

template <Scalar T>
bool wins_a_sample_around(const RenderContext<T>& context, Tile& tile, const ObjectView& object,
                          const glm::dvec2& point) {
    const PixelBox around = tile.depth_buffer.pixels().surrounding({point, point});
    return any_block(around, [&](const glm::ivec2& block) {
        trace_block(context, tile, block);
        const SampleBlock* samples = tile.depth_buffer.find(block);
        for (const unsigned i : SetBits{samples != nullptr ? samples_in(block, around) : 0}) {
            if (samples->id(i) != 0 && &tile.object_of(samples->id(i)) == &object) {
                return true;
            }
        }
        return false;
    });
}

/// Tests a point against an implicit shape or a cap, with rays.
template <Scalar T>
bool implicit_hides(const RenderContext<T>& context, Tile& tile, const TileNode& node,
                    const TestPoint& point) {
    const ObjectView& object = tile.objects[node.object];
    const glm::dvec2 at(point.screen);
    // A cap has the box of its whole mesh, so most of the points behind that are nowhere near it.
    if (object.is_cap && !wins_a_sample_around(context, tile, object, at)) {
        return false;
    }
    const glm::dvec3 world = context.to_world(point.screen);
    const double tolerance = context.tolerance_between(point.object, object, world, point.local_rounding);
    const auto is_hidden_at = [&](const glm::dvec2& through) {
        const std::optional<SceneHit<T>> hit = hit_at(context, through, object);
        if (!hit) {
            return false;
        }
        const double height = std::abs(glm::dot(glm::dvec3(hit->normal), world - glm::dvec3(hit->position)));
        const bool is_behind = context.to_screen(glm::dvec3(hit->position)).z < point.screen.z;
        return is_hidden_at_depth(point, object, is_behind ? height : -height, tolerance);
    };
    if (is_hidden_at(at)) {
        return true;
    }
    // A ray that misses next to a sample that the shape wins may be on its silhouette. Boundaries are closed,
    // so four more rays are cast around it.
    if (!wins_a_sample_around(context, tile, object, at)) {
        return false;
    }
    const double rounding =
        object.rounding_within(glm::abs(object.model().apply_inverse(world))).world + point.world_rounding();
    const double margin = margin_for(
        context.projection, rounding,
        object.is_unbounded || object.is_overlay ? point.screen.z : node.screen_box.nearest, point.screen.z);
    return is_hidden_at(at - margin) || is_hidden_at(at + margin) ||
           is_hidden_at(at + glm::dvec2(margin, -margin)) || is_hidden_at(at + glm::dvec2(-margin, margin));
}

template <Scalar T>
bool sprite_hides(const RenderContext<T>& context, SpriteLeaf<T>& leaf, unsigned element,
                  const Sprite& sprite, const TestPoint& point) {
    const glm::dvec2 at(point.screen);
    if ((point.object != nullptr && are_level_sprites(*point.object, leaf.object())) || !sprite.covers(at)) {
        return false;
    }
    const Projection& projection = context.projection;
    const double depth = projection.unproject(point.screen).z - projection.unproject({at, sprite.z_at(at)}).z;
    const double tolerance =
        context.tolerance_between(point.object, leaf.object(), context.to_world(point.screen),
                                  point.local_rounding + leaf.view_leaf().rounding.local);
    // A sprite is flat, so on a slope half of it stands in front of the surface that it lies on. It must not
    // hide that.
    const double standoff =
        leaf.object().order > point.rank().order
            ? 0
            : closed_gap_depth * projection.pixel_size * projection.w_of(projection.unproject(point.screen));
    return is_hidden_at_depth(point, leaf.object(), depth, tolerance + standoff) &&
           leaf.is_accepted(element, sprite, at);
}

}  // namespace raypick::detail
