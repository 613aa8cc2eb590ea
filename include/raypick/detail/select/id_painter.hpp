// Copies the winners of drawn tiles into an ID image.
#pragma once

#include <raypick/detail/screen/draw.hpp>
#include <raypick/detail/screen/implicit.hpp>
#include <raypick/detail/screen/tiling.hpp>
#include <raypick/detail/select/entry_points.hpp>
#include <raypick/select/id_image.hpp>

namespace raypick::detail {

template <Scalar T>
class IdPainter {
public:
    /// The image starts as background, and has some pixels.
    IdPainter(const Lens& lens, const SceneStore<T>& scene, const SceneFilter<T>& filter, IdImage& image)
        // An image shows one thing at each pixel, so whatever is drawn in it is in the way too.
        : sight_(lens, scene, filter, filter.layers | blockers_of(filter), 0), image_(image) {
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
        run_tasks(executor, {tasks, [&](std::size_t task) {
                                 Tile tile;
                                 for (std::uint64_t number = task; number < tiling.size(); number += tasks) {
                                     TilePainter<T>(sight_, tile, Listing::none).draw(tiling[number]);
                                     any_block(tile.pixels, [&](const glm::ivec2& block) {
                                         trace_block(sight_, tile, block);
                                         copy_block(tile, block);
                                         return false;
                                     });
                                 }
                             }});
    }

private:
    /// What the samples of one owner have in common.
    struct Winner {
        Owner owner = 0;
        std::uint32_t id = 0;  ///< Zero if it cannot be picked.
        std::uint32_t primitive = 0;
        bool is_implicit = false;
        bool is_coplanar = false;
    };

    [[nodiscard]] Winner winner_of(const Tile& tile, Owner owner) const {
        if (owner == 0) {
            return {};
        }
        const Contender& contender = tile.contenders[Tile::contender_of(owner)];
        const ObjectView& object = tile.objects[contender.patch.object];
        Winner winner{owner, object.is_pickable ? image_id_at(object.index) : 0, 0,
                      object.kind == ShapeKind::implicit, contender.coplanar != 0};
        if (!winner.is_implicit) {
            winner.primitive = object.shape().template with_tree<T>([&](const auto& tree) {
                return tree.leaves[contender.patch.footprint.child.index()]
                    .primitives[Tile::element_of(owner)];
            });
        }
        return winner;
    }

    void copy_block(const Tile& tile, const glm::ivec2& block) const {
        const SampleBlock* samples = tile.canvas.find(block);
        Winner winner;
        for (const unsigned i : SetBits{samples != nullptr ? samples_in(block, tile.pixels) : 0}) {
            if (samples->owner(i) != winner.owner) {
                winner = winner_of(tile, samples->owner(i));
            }
            const glm::ivec2 pixel = pixel_in(block, i);
            if (winner.id != 0) {
                const std::uint32_t primitive =
                    winner.is_implicit
                        ? tile.implicit_primitives[tile.traced_blocks[tile.canvas.index_of(block)] - 1][i]
                        : winner.primitive;
                write(pixel, winner.id, primitive, samples->z[i]);
            } else if (const auto hit =
                           winner.is_coplanar ? sight_.first_pickable(sample_of(pixel)) : std::nullopt) {
                // What only blocks does not hide something that lies on it.
                write(pixel, image_id_at(hit->object.index), hit->primitive, samples->z[i]);
            }
        }
    }

    RAYPICK_INLINE void write(const glm::ivec2& pixel, std::uint32_t id, std::uint32_t primitive,
                              float z) const {
        const double depth =
            lesser(1.0, greater(0.0, sight_.projection.range_part_at({sample_of(pixel), z})));
        image_.texels[static_cast<std::size_t>(texel_at_origin_ + pixel.x * texel_step_[0] +
                                               pixel.y * texel_step_[1])] = {
            id, primitive, static_cast<float>(stored_at_near_ + depth * stored_range_)};
    }

    Sight<T> sight_;
    IdImage& image_;
    PixelBox pixels_;  ///< Those of the image that are in the viewport.
    // The place of a pixel's texel, which is linear in the pixel however the framebuffer is turned.
    std::int64_t texel_at_origin_ = 0;
    std::array<std::int64_t, 2> texel_step_{};
    double stored_at_near_ = 0;
    double stored_range_ = 0;
};

}  // namespace raypick::detail
