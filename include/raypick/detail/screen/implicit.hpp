// Draws shapes that have no triangles, by casting one ray for each sample that a query depends on.
#pragma once

#include <optional>

#include <raypick/detail/screen/implicit_bound.hpp>
#include <raypick/detail/screen/render_context.hpp>
#include <raypick/detail/screen/tile.hpp>

namespace raypick::detail {

template <Scalar T>
struct ImplicitFragment {
    SceneHit<T> hit;
    float z;
    float band;  ///< The tie band, as in `Fragments::band`.
};

template <Scalar T>
std::optional<ImplicitFragment<T>> implicit_fragment(const RenderContext<T>& context,
                                                     const ObjectView& object, const glm::dvec2& point) {
    const auto hit = context.hit_at(point, object.index);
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
    return ImplicitFragment<T>{*hit, static_cast<float>(z),
                               static_cast<float>(lesser<double>(max_fragment_z, band))};
}

/// Draws the implicit occluders on one block of a tile, unless that has been done already.
template <Scalar T>
void trace_block(const RenderContext<T>& context, Tile& tile, const glm::ivec2& block) {
    if (tile.implicit_records.empty() || tile.traced_blocks[tile.depth_buffer.index_of(block)] != 0) {
        return;
    }
    auto& primitives = tile.implicit_primitives.emplace_back();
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
        SampleBlock& samples = tile.depth_buffer.open(block);
        for (const unsigned i :
             SetBits{samples_in(block, tile.depth_buffer.pixels().sampled_in(node.screen_box.rect))}) {
            const glm::dvec2 point = sample_of(pixel_in(block, i));
            const auto fragment = bound->may_be_as_near_as(point, samples.tie_limit[i])
                                      ? implicit_fragment(context, object, point)
                                      : std::nullopt;
            if (!fragment) {
                continue;
            }
            if (const VisibilityId holder = samples.id(i);
                holder != 0 && std::abs(fragment->z - samples.z[i]) <=
                                   fragment->band + (samples.tie_limit[i] - samples.z[i])) {
                tile.mark_coplanar(Tile::make_id(record, 0));
                tile.mark_coplanar(holder);
            }
            if (fragment->z < samples.z[i]) {
                samples.set_winner(i, Tile::make_id(record, 0), fragment->z, fragment->band);
                primitives[i] = fragment->hit.primitive;
            }
        }
        tile.depth_buffer.mark_changed(block);
    }
    tile.traced_blocks[tile.depth_buffer.index_of(block)] =
        static_cast<std::uint32_t>(tile.implicit_primitives.size());
}

}  // namespace raypick::detail
