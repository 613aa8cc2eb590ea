// Draws points that have a size, and segments that have a width, on a tile.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include <raypick/detail/screen/draw_cells.hpp>
#include <raypick/detail/screen/sprite_leaf.hpp>

namespace raypick::detail {

/// What a tile must tell of the sprite that wins a sample. It is quicker to find only its object.
enum class SpriteWinners { objects, primitives };

template <Scalar T>
class SpriteRenderer {
public:
    SpriteRenderer(const RenderContext<T>& context, Tile& tile, ScreenClipper& clipper)
        : context_(context), tile_(tile), clipper_(clipper) {}

    /// Returns whether a subtree of points is small enough on the screen to draw in one piece.
    [[nodiscard]] bool is_patch(const ObjectView& object, const ScreenBox& screen_box) const {
        const Rect geometry = screen_box.rect.padded(-object.margin(context_.projection).pixels);
        const bool is_whole =
            screen_box.is_unclipped && tile_.pixels.padded(block_side).rect().contains(geometry);
        return object.kind == ShapeKind::points &&
               greater(geometry.hi.x - geometry.lo.x, geometry.hi.y - geometry.lo.y) <=
                   (is_whole ? max_patch_side : max_cut_patch_side);
    }

    /// Draws a leaf, or a subtree that `is_patch`.
    void draw(const TileNode& node, SpriteWinners winners) {
        const ObjectView& object = tile_.objects[node.object];
        const ScreenBox& screen_box = node.screen_box;
        if (winners == SpriteWinners::objects && screen_box.is_unclipped && cell_square_side(object) > 0) {
            cells_.add(node);
        } else if (screen_box.child.is_leaf()) {
            draw_leaf(object, screen_box);
        } else {
            draw_patch(object, screen_box);
        }
    }

    /// Call it at the end of each tile.
    void finish() { cells_.finish(); }

private:
    /// A patch is at most this many pixels across, or fewer if the tile's edge or a clip plane cuts it.
    /// Larger patches leave fewer boxes to project, but draw more that is hidden or cut away. The values are
    /// tuned.
    static constexpr double max_patch_side = 64;
    static constexpr double max_cut_patch_side = 12;

    /// A point's z, as an integer that sorts as the z does, and then its primitive. The least is the winner.
    using Key = std::uint64_t;
    static constexpr Key no_key = ~Key{0};
    static constexpr std::uint32_t sign_bit = 1U << 31U;

    RAYPICK_INLINE static Key key_of(double z, std::uint32_t primitive) {
        const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(z));
        return Key{bits ^ ((0U - (bits >> 31U)) | sign_bit)} << 32U | primitive;
    }
    RAYPICK_INLINE static float z_of(Key key) {
        const auto bits = static_cast<std::uint32_t>(key >> 32U);
        return std::bit_cast<float>(bits ^ (((bits >> 31U) - 1U) | sign_bit));
    }

    void draw_leaf(const ObjectView& object, const ScreenBox& screen_box) {
        SpriteLeaf<T> leaf(context_, object, screen_box, clipper_);
        for (const unsigned element : SetBits{leaf.used}) {
            const std::optional<Sprite> sprite = leaf.sprite(element);
            const PixelBox pixels = sprite ? sprite->bounds_in(tile_.depth_buffer.pixels()) : PixelBox{};
            if (pixels.empty()) {
                continue;
            }
            const float band = leaf.band_at(sprite->nearest());
            if (tile_.depth_buffer.hides(pixels,
                                         saturated<float>(object.drawn_z(sprite->nearest() - band)))) {
                continue;
            }
            sprite->each_span(pixels, [&](const glm::ivec2& first, int last_x) {
                draw_span(
                    tile_, object.record, first, last_x, [&](BlockWriter& writer, const glm::ivec2& pixel) {
                        const double z = sprite->z_at(sample_of(pixel));
                        writer.draw({pixel, static_cast<float>(z),
                                     object.kind == ShapeKind::lines ? leaf.band_at(z) : band,
                                     leaf.primitive(element)},
                                    [&] { return leaf.is_accepted(element, *sprite, sample_of(pixel)); });
                    });
                return true;
            });
        }
    }

    /// Many points of a scan fall on each sample. The nearest is found in a small array first, where a
    /// fragment costs one comparison and no branch.
    void draw_patch(const ObjectView& object, const ScreenBox& screen_box) {
        const PixelBox pixels = tile_.depth_buffer.pixels().sampled_in(screen_box.rect);
        if (pixels.empty()) {
            return;
        }
        patch_ = pixels;
        keys_.assign(index_of(patch_.last) + 1, no_key);
        const auto add_leaf = [&](std::uint32_t index) {
            const ScreenBox leaf_box{screen_box.rect, screen_box.nearest, Child::leaf(index),
                                     screen_box.is_unclipped};
            SpriteLeaf<T> leaf(context_, object, leaf_box, clipper_);
            add_sprites(leaf);
            return true;
        };
        object.shape().template with_tree<T>(
            [&](const auto& tree) { each_leaf_below(tree, screen_box.child, add_leaf); });
        const SpriteBand band(context_, object);
        any_block(pixels, [&](const glm::ivec2& block) {
            copy_block(object, band, pixels.within({block, block + block_side - 1}));
            return false;
        });
    }

    [[nodiscard]] RAYPICK_INLINE std::size_t index_of(const glm::ivec2& pixel) const {
        return static_cast<std::size_t>((pixel.y - patch_.first.y) * patch_.size().x +
                                        (pixel.x - patch_.first.x));
    }

    RAYPICK_NOINLINE void add_sprites(SpriteLeaf<T>& leaf) {
        for (const unsigned element : SetBits{leaf.used}) {
            const Sprite sprite = *leaf.sprite(element);
            const Key own = key_of(sprite.nearest(), leaf.primitive(element));
            sprite.each_span(patch_, [&](glm::ivec2 pixel, int last_x) {
                for (Key* key = &keys_[index_of(pixel)]; pixel.x <= last_x; ++pixel.x, ++key) {
                    if (!leaf.object().has_predicate ||
                        (own < *key && leaf.is_accepted(element, sprite, sample_of(pixel)))) {
                        *key = lesser(*key, own);
                    }
                }
                return true;
            });
        }
    }

    void copy_block(const ObjectView& object, const SpriteBand& band, const PixelBox& pixels) {
        std::optional<BlockWriter> writer;
        for (int y = pixels.first.y; y <= pixels.last.y; ++y) {
            const Key* key = &keys_[index_of({pixels.first.x, y})];
            for (int x = pixels.first.x; x <= pixels.last.x; ++x, ++key) {
                if (*key != no_key) {
                    const float z = z_of(*key);
                    (writer ? *writer : writer.emplace(tile_, object.record, block_of(pixels.first)))
                        .draw({{x, y}, z, band.at(z), static_cast<std::uint32_t>(*key)});
                }
            }
        }
    }

    const RenderContext<T>& context_;
    Tile& tile_;
    ScreenClipper& clipper_;
    PixelBox patch_;
    std::vector<Key> keys_;  ///< One for each of `patch_`, row by row.
    CellRenderer<T> cells_{context_, tile_};
};

}  // namespace raypick::detail
