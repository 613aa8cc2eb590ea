// Shapes that have no triangles join a tile through one ray for each sample that matters.
#pragma once

#include <optional>

#include <raypick/detail/screen/sight.hpp>
#include <raypick/detail/screen/tile.hpp>

namespace raypick::detail {

/// Tells without a ray where an implicit shape cannot be, or is no nearer than some z.
class ImplicitBound {
public:
    ImplicitBound(const Projection& projection, const ObjectView& object, const Footprint& footprint)
        : is_perspective_(projection.is_perspective), nearest_{glm::dvec2(0), footprint.nearest} {
        if (const auto& local = object.shape().plane) {
            const glm::dvec3 normal = glm::dvec3(*local) * object.model().inverse_linear;
            const DepthPlane exact = projection.depths_of(
                projection.to_view({normal, local->w - glm::dot(normal, object.model().translation)}));
            if (is_finite(exact.slope) && is_finite(exact.at_origin)) {
                nearest_ = exact;
                is_plane_ = true;
            }
        }
    }

    /// Whether the shape may be at `z` or nearer, under a point of its footprint.
    [[nodiscard]] bool may_reach(const glm::dvec2& point, double z) const {
        // A pixel's worth of the plane's slope is more than the rounding of a ray can cost.
        const double nearest = nearest_.at(point) - nearest_.steepness();
        // In perspective, a positive z is behind the eye.
        return nearest <= z && !(is_plane_ && is_perspective_ && nearest > 0);
    }

private:
    bool is_perspective_;
    bool is_plane_ = false;
    DepthPlane nearest_;
};

template <Scalar T>
struct ImplicitFragment {
    SceneHit<T> hit;
    float z;
    float band;  ///< As `Fragments::band`.
};

template <Scalar T>
std::optional<ImplicitFragment<T>> implicit_fragment(const Sight<T>& sight, const ObjectView& object,
                                                     const glm::dvec2& point) {
    const auto hit = sight.hit_at(point, object.index);
    if (!hit) {
        return std::nullopt;
    }
    const Projection& projection = sight.projection;
    const glm::dvec3 world(hit->position);
    const double z = lesser<double>(
        background_z / 4,
        greater<double>(-background_z / 4, projection.z_at(projection.world_to_view.apply(world).z)));
    // The tolerance is across the surface, which is further along a ray that grazes it.
    const glm::dvec3 ray = projection.world_to_view.inverse_linear *
                           (projection.is_perspective ? glm::dvec3(point, 1) : glm::dvec3(0, 0, 1));
    const double along_ray = sight.tolerance_between(nullptr, object, world, 0) /
                             greater(edge_on_angle, std::abs(glm::dot(ray, glm::dvec3(hit->normal))));
    const double band = along_ray * projection.z_per_unit_at(z) + epsilon<float> * std::abs(z);
    return ImplicitFragment<T>{*hit, static_cast<float>(z),
                               static_cast<float>(lesser<double>(background_z / 4, band))};
}

/// Draws the implicit shapes that are in the way on one block of a tile, unless that has been done.
template <Scalar T>
void trace_block(const Sight<T>& sight, Tile& tile, const glm::ivec2& block) {
    if (tile.implicit_contenders.empty() || tile.traced_blocks[tile.canvas.index_of(block)] != 0) {
        return;
    }
    auto& primitives = tile.implicit_primitives.emplace_back();
    const Rect block_rect = PixelBox{block, block + block_side - 1}.rect();
    for (const std::uint32_t contender : tile.implicit_contenders) {
        const Patch& patch = tile.contenders[contender].patch;
        if (!patch.footprint.rect.meets(block_rect) ||
            patch.footprint.nearest > tile.canvas.farthest_in(block)) {
            continue;
        }
        const ObjectView& object = tile.objects[patch.object];
        const ImplicitBound bound(sight.projection, object, patch.footprint);
        SampleBlock& samples = tile.canvas.open(block);
        for (const unsigned i :
             SetBits{samples_in(block, tile.canvas.pixels().sampled_in(patch.footprint.rect))}) {
            const glm::dvec2 point = sample_of(pixel_in(block, i));
            const auto fragment = bound.may_reach(point, samples.tie_limit[i])
                                      ? implicit_fragment(sight, object, point)
                                      : std::nullopt;
            if (!fragment) {
                continue;
            }
            if (const Owner holder = samples.owner(i);
                holder != 0 && std::abs(fragment->z - samples.z[i]) <=
                                   fragment->band + (samples.tie_limit[i] - samples.z[i])) {
                tile.mark_coplanar(Tile::owner_of(contender, 0));
                tile.mark_coplanar(holder);
            }
            if (fragment->z < samples.z[i]) {
                samples.set_winner(i, Tile::owner_of(contender, 0), fragment->z, fragment->band);
                primitives[i] = fragment->hit.primitive;
            }
        }
        tile.canvas.mark_changed(block);
    }
    tile.traced_blocks[tile.canvas.index_of(block)] =
        static_cast<std::uint32_t>(tile.implicit_primitives.size());
}

}  // namespace raypick::detail
