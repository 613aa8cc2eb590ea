// Copies the winners of drawn tiles into an ID image.
#pragma once

#include <raypick/detail/screen/draw.hpp>
#include <raypick/detail/screen/implicit.hpp>
#include <raypick/detail/screen/tiling.hpp>
#include <raypick/detail/select/entry_points.hpp>
#include <raypick/select/id_image.hpp>

namespace raypick::detail {

template <Scalar T>
class IdRenderer {
public:
    /// The image must be cleared to the background, and have at least one pixel.
    IdRenderer(const Lens& lens, const SceneStore<T>& scene, const SceneFilter<T>& filter, IdImage& image)
        // An image shows one thing at each pixel, so whatever is drawn in it occludes too.
        : context_(lens, scene, filter, filter.layers | blockers_of(filter), 0), image_(image) {
        const ScreenMap& map = lens.map();
        const PixelRect& rect = image.rect;
        Rect area;
        for (const Pixel corner :
             {rect.first, Pixel{rect.first.x + rect.width - 1, rect.first.y + rect.height - 1}}) {
            area.grow(map.to_upright(corner.center()));
        }
        pixels_ = drawn_pixels(map).touched_by(area);

        const auto texel_at = [&](const glm::ivec2& pixel) {
            const glm::dvec2 stored = glm::floor(to_vec(map.upright_to_framebuffer(sample_of(pixel))));
            return (static_cast<std::int64_t>(stored.y) - rect.first.y) * rect.width +
                   (static_cast<std::int64_t>(stored.x) - rect.first.x);
        };
        texel_at_origin_ = texel_at({0, 0});
        texel_step_ = {texel_at({1, 0}) - texel_at_origin_, texel_at({0, 1}) - texel_at_origin_};
        stored_at_near_ = map.to_stored_depth(map.near_z());
        stored_range_ = map.to_stored_depth(map.far_z()) - stored_at_near_;
    }

    void draw(const Executor& executor) const {
        const Tiling tiling(pixels_, pixels_);
        const std::size_t tasks = tiling.task_count(executor);
        run_tasks(executor,
                  {tasks, [&](std::size_t task) {
                       Tile tile;
                       for (std::uint64_t number = task; number < tiling.size(); number += tasks) {
                           TileRenderer<T>(context_, tile, NodeGranularity::none).draw(tiling[number]);
                           any_block(tile.pixels, [&](const glm::ivec2& block) {
                               trace_block(context_, tile, block);
                               copy_block(tile, block);
                               return false;
                           });
                       }
                   }});
    }

private:
    /// What the samples with one `VisibilityId` have in common.
    struct Winner {
        VisibilityId visibility_id = 0;
        std::uint32_t id = 0;  ///< The image ID, or zero if the object cannot be picked.
        std::uint32_t primitive = 0;
        /// Whether it is a pickable face, whose depth follows from the depth buffer in the usual way.
        bool is_plain = false;
    };

    [[nodiscard]] Winner winner_of(const Tile& tile, VisibilityId visibility_id) const {
        if (visibility_id == 0) {
            return {};
        }
        const DrawRecord& record = tile.records[Tile::record_of(visibility_id)];
        const ObjectView& object = tile.objects[record.node.object];
        Winner winner{visibility_id, object.is_pickable ? image_id_at(object.index) : 0};
        if (object.kind == ShapeKind::mesh) {
            winner.is_plain = object.is_pickable && !object.is_overlay && !context_.lens.has_log_depth();
            winner.primitive = object.shape().template with_tree<T>([&](const auto& tree) {
                return tree.elements(record.node.screen_box.child.index())
                    .primitives[Tile::element_of(visibility_id)];
            });
        }
        return winner;
    }

    void copy_block(const Tile& tile, const glm::ivec2& block) const {
        const SampleBlock* samples = tile.depth_buffer.find(block);
        Winner winner;
        for (const unsigned i : SetBits{samples != nullptr ? samples_in(block, tile.pixels) : 0}) {
            if (samples->id(i) != winner.visibility_id) {
                winner = winner_of(tile, samples->id(i));
            }
            if (const glm::ivec2 pixel = pixel_in(block, i); winner.is_plain) {
                texel_of(pixel) = {winner.id, winner.primitive,
                                   usual_depth_at({sample_of(pixel), samples->z[i]})};
            } else if (winner.visibility_id != 0) {
                copy_sample(tile, winner, pixel, samples->z[i]);
            }
        }
    }

    /// Copies a winner that is not plain. `held_z` is its z in the depth buffer.
    RAYPICK_NOINLINE void copy_sample(const Tile& tile, const Winner& winner, const glm::ivec2& pixel,
                                      float held_z) const {
        const ObjectView& object = tile.object_of(winner.visibility_id);
        const unsigned i = sample_index(pixel);
        const glm::dvec3 screen(sample_of(pixel),
                                object.is_overlay ? tile.notes_of(block_of(pixel)).z[i] : held_z);
        const Lens& lens = context_.lens;
        const float depth = lens.has_log_depth() ? static_cast<float>(lens.map().stored_depth_of(
                                                       lens.to_clip(context_.to_world(screen)), true))
                                                 : usual_depth_at(screen);
        if (winner.id != 0) {
            texel_of(pixel) = {winner.id,
                               object.kind == ShapeKind::mesh ? winner.primitive
                                                              : tile.notes_of(block_of(pixel)).primitive[i],
                               depth};
        } else if (const auto hit = tile.records[Tile::record_of(winner.visibility_id)].coplanar != 0
                                        ? first_pickable(context_, sample_of(pixel))
                                        : std::nullopt) {
            // An occluder that cannot be picked does not hide something that lies on it.
            texel_of(pixel) = {image_id_at(hit->object.index), hit->primitive, depth};
        }
    }

    [[nodiscard]] RAYPICK_INLINE float usual_depth_at(const glm::dvec3& screen) const {
        return static_cast<float>(
            stored_at_near_ +
            stored_range_ * lesser(1.0, greater(0.0, context_.projection.normalized_depth_at(screen))));
    }

    [[nodiscard]] RAYPICK_INLINE IdTexel& texel_of(const glm::ivec2& pixel) const {
        return image_.texels[static_cast<std::size_t>(texel_at_origin_ + pixel.x * texel_step_[0] +
                                                      pixel.y * texel_step_[1])];
    }

    RenderContext<T> context_;
    IdImage& image_;
    PixelBox pixels_;  ///< The image's pixels that are in the viewport.
    // These give the index of a pixel's texel, which is linear in the pixel however the framebuffer is
    // turned.
    std::int64_t texel_at_origin_ = 0;
    std::array<std::int64_t, 2> texel_step_{};
    double stored_at_near_ = 0;
    double stored_range_ = 0;
};

}  // namespace raypick::detail
