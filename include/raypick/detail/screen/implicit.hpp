// Draws shapes that have no triangles, by casting one ray for each sample that a query depends on.
#pragma once

#include <optional>
#include <utility>

#include <raypick/detail/screen/fragment.hpp>
#include <raypick/detail/screen/implicit_bound.hpp>
#include <raypick/detail/screen/screen_rays.hpp>

namespace raypick::detail {

template <Scalar T>
std::optional<Fragment> implicit_fragment(const RenderContext<T>& context, const ObjectView& object,
                                          const glm::ivec2& pixel) {
    const glm::dvec2 point = sample_of(pixel);
    const auto hit = hit_at(context, point, object);
    if (!hit) {
        return std::nullopt;
    }
    const Projection& projection = context.projection;
    const glm::dvec3 world(hit->position);
    const double z = lesser<double>(
        max_fragment_z,
        greater<double>(-max_fragment_z, projection.z_at(projection.world_to_view.apply(world).z)));
    // The tolerance is measured along the surface's normal, so it is longer along a grazing ray.
    const glm::dvec3 ray = projection.world_to_view.inverse_linear *
                           (projection.is_perspective ? glm::dvec3(point, 1) : glm::dvec3(0, 0, 1));
    const double along_ray = context.tolerance_between(nullptr, object, world, 0) /
                             greater(edge_on_angle, std::abs(glm::dot(ray, glm::dvec3(hit->normal))));
    const double band = along_ray * projection.z_per_unit_at(z) + epsilon<float> * std::abs(z);
    return Fragment{pixel, static_cast<float>(z), static_cast<float>(lesser<double>(max_fragment_z, band)),
                    hit->primitive};
}

/// Does the work of `trace_block`.
template <Scalar T>
RAYPICK_NOINLINE void draw_implicit_shapes(const RenderContext<T>& context, Tile& tile,
                                           const glm::ivec2& block) {
    const Rect block_rect = rect_of_block(block);
    for (const std::uint32_t record : tile.implicit_records) {
        const TileNode& node = tile.records[record].node;
        const ObjectView& object = tile.objects[node.object];
        const auto bound = node.screen_box.rect.overlaps(block_rect)
                               ? ImplicitBound(context.projection, object, node.screen_box)
                                     .within(block_rect, tile.depth_buffer.farthest_in(block))
                               : std::nullopt;
        if (!bound) {
            continue;
        }
        BlockWriter writer(tile, record, block);
        const SampleBlock& samples = tile.depth_buffer.open(block);
        for (const unsigned i :
             SetBits{samples_in(block, tile.depth_buffer.pixels().sampled_in(node.screen_box.rect))}) {
            const glm::ivec2 pixel = pixel_in(block, i);
            if (const auto fragment = bound->may_be_as_near_as(sample_of(pixel), samples.tie_limit[i])
                                          ? implicit_fragment(context, object, pixel)
                                          : std::nullopt) {
                writer.draw(*fragment);
            }
        }
    }
}

/// Draws the implicit occluders on one block of a tile, unless that has been done already.
template <Scalar T>
RAYPICK_INLINE void trace_block(const RenderContext<T>& context, Tile& tile, const glm::ivec2& block) {
    if (!tile.implicit_records.empty() &&
        std::exchange(tile.traced_blocks[tile.depth_buffer.index_of(block)], std::uint8_t{1}) == 0) {
        draw_implicit_shapes(context, tile, block);
    }
}

/// Returns whether a fragment wins or shares its sample on a drawn tile, or would if it were an occluder.
template <Scalar T>
bool is_visible(const RenderContext<T>& context, Tile& tile, const ObjectView& object,
                const Fragment& fragment) {
    if (context.blockers == 0) {
        return true;
    }
    trace_block(context, tile, block_of(fragment.pixel));
    const SampleBlock* samples = tile.depth_buffer.find(block_of(fragment.pixel));
    const DepthResult depth =
        samples != nullptr ? depth_result(tile, *samples, object, fragment) : DepthResult{.wins = true};
    return depth.wins || depth.shares;
}

}  // namespace raypick::detail
