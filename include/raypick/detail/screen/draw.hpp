// Draws a tile. The scene is drawn from near to far, and every box that is already hidden is skipped.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <raypick/detail/screen/caps.hpp>
#include <raypick/detail/screen/draw_leaf.hpp>
#include <raypick/detail/screen/draw_sprites.hpp>
#include <raypick/detail/screen/implicit_bound.hpp>
#include <raypick/detail/screen/leaf_culling.hpp>

namespace raypick::detail {

/// How finely a tile lists what may be visible, in `Tile::nodes`.
enum class NodeGranularity {
    none,      ///< Nothing is listed, because only the winners are wanted.
    objects,   ///< Each object is one node. This is for queries in which nothing occludes.
    subtrees,  ///< A subtree of a few pixels is one node, which a query opens only if it has to.
    leaves,    ///< Each leaf is one node, except that a patch of sprites stays whole.
};

template <Scalar T>
class TileRenderer {
public:
    /// Unless `only` is `no_index`, no other object counts as pickable.
    TileRenderer(const RenderContext<T>& context, Tile& tile, NodeGranularity granularity,
                 std::uint32_t only = no_index)
        : context_(context),
          tile_(tile),
          granularity_(granularity),
          only_(only),
          clipper_(context.projection),
          sprites_(context, tile, clipper_) {}

    void draw(const PixelBox& pixels) {
        tile_.pixels = pixels;
        tile_.clear();
        if (needs_depth_buffer(context_)) {
            tile_.depth_buffer.reset(granularity_ == NodeGranularity::none ? pixels : pixels.padded(1));
        }
        tile_.covers.assign(
            context_.scene.has_orders() && context_.blockers != 0 ? tile_.depth_buffer.block_count() : 0, {});
        area_ = pixels.padded(1).rect();
        if (context_.blockers == 0 && only_ != no_index) {
            add_object(only_, {area_, -unbounded<float>, Child::node(0)});
        } else {
            context_.walk_objects(
                area_, [this](const ScreenBox& screen_box) { return matters(screen_box); },
                [this](std::uint32_t index, const ScreenBox& screen_box) {
                    tile_.covers.empty() ? add_in_turn(index, screen_box) : add_to_layers(index, screen_box);
                    return true;
                });
            draw_layers();
        }
        draw_deferred(unbounded<float>);
        sprites_.finish();
        tile_.traced_blocks.assign(tile_.implicit_records.empty() ? 0 : tile_.depth_buffer.block_count(), 0);
        // A node that was listed early may have been hidden by what was drawn after it.
        std::erase_if(tile_.nodes, [this](const TileNode& node) { return !may_be_seen(node.screen_box); });
        // Leaves with neighbouring indices are neighbours in space and in memory.
        std::sort(tile_.nodes.begin(), tile_.nodes.end(),
                  [](const TileNode& a, const TileNode& b) { return key_of(a) < key_of(b); });
        tile_.index_nodes();
    }

    /// Culls every element that it can from the long leaves. Call it after `draw`, for a tile that will be
    /// queried many times.
    void cull_long_leaves() {
        for (TileNode& node : tile_.nodes) {
            if (const ObjectView& object = tile_.objects[node.object];
                node.screen_box.child.is_leaf() && is_long(node.screen_box.rect) && !object.is_sprite()) {
                ViewLeaf leaf = context_.leaf_of(object, node.screen_box);
                cull_elements(context_.projection, tile_.depth_buffer, leaf, clipper_, CullEffort::thorough);
                node.screen_box.elements = static_cast<std::uint16_t>(leaf.used);
            }
        }
        std::erase_if(tile_.nodes, [](const TileNode& node) { return node.screen_box.elements == 0; });
        tile_.index_nodes();
    }

    /// With no occluders and no predicates, geometry alone answers every query.
    static bool needs_depth_buffer(const RenderContext<T>& context) {
        return context.blockers != 0 || context.filter.accept || context.scene.has_masks();
    }

    /// Returns the key by which `Tile::nodes` is sorted.
    static std::uint64_t key_of(const TileNode& node) {
        return std::uint64_t{node.object} << 32U | node.screen_box.child.bits;
    }

private:
    /// `NodeGranularity::subtrees` stops at a node that is no more than this many pixels across. A larger
    /// value lists fewer nodes, and leaves more for each query to open.
    static constexpr double small_subtree = 8;

    /// Where objects' boxes overlap, drawing one object after another is a poor near-to-far order. So the
    /// long nodes of an object are deferred until everything nearer has been drawn.
    enum class Timing { defer_if_long, at_once };

    struct Layer {
        int order;
        std::uint32_t index;
        ScreenBox root;
    };

    [[nodiscard]] bool may_be_seen(const ScreenBox& screen_box) const {
        return context_.blockers == 0 ||
               !samples_hide(context_.projection, tile_.depth_buffer, screen_box.rect, screen_box.nearest);
    }

    /// Returns the samples in a box. A box with none draws nothing, which keeps dense meshes cheap.
    [[nodiscard]] PixelBox samples_of(const ScreenBox& screen_box) const {
        return tile_.depth_buffer.pixels().sampled_in(screen_box.rect.padded(max_sample_margin));
    }
    [[nodiscard]] bool may_win(const ScreenBox& screen_box) const {
        const PixelBox samples = samples_of(screen_box);
        return !samples.empty() && !tile_.depth_buffer.hides(samples, screen_box.nearest);
    }

    [[nodiscard]] bool matters(const ScreenBox& screen_box) const {
        return granularity_ == NodeGranularity::none ? may_win(screen_box) : may_be_seen(screen_box);
    }

    void add_in_turn(std::uint32_t index, const ScreenBox& root) {
        draw_deferred(root.nearest);
        add_object(index, root);
    }

    /// Objects whose boxes start at about one depth wait for one another, and are drawn from the highest
    /// order down.
    RAYPICK_NOINLINE void add_to_layers(std::uint32_t index, const ScreenBox& root) {
        if (!layers_.empty() &&
            closed_gap_limit(context_.projection, root.nearest) > layers_.front().root.nearest) {
            draw_layers();
        }
        layers_.push_back({rank_of(context_.scene, index).order, index, root});
    }

    void draw_layers() {
        if (!layers_.empty()) {
            draw_deferred(layers_.front().root.nearest);
        }
        std::stable_sort(layers_.begin(), layers_.end(),
                         [](const Layer& a, const Layer& b) { return a.order > b.order; });
        for (const Layer& layer : layers_) {
            if (matters(layer.root)) {
                add_object(
                    layer.index, layer.root,
                    layers_.front().order != layers_.back().order ? Timing::at_once : Timing::defer_if_long);
            }
        }
        layers_.clear();
    }

    void add_object(std::uint32_t index, const ScreenBox& root, Timing timing = Timing::defer_if_long) {
        ObjectView viewed = context_.view_of(index);
        viewed.is_pickable = viewed.is_pickable && (only_ == no_index || only_ == index);
        if (!viewed.is_blocker && (!viewed.is_pickable || granularity_ == NodeGranularity::none)) {
            return;
        }
        if (viewed.rules.is_capped && viewed.kind == ShapeKind::mesh && !root.is_unclipped) {
            add_caps(viewed);
        }
        const auto slot = static_cast<std::uint32_t>(tile_.objects.size());
        const std::size_t before = tile_.nodes.size() + tile_.records.size() + deferred_.size();
        ObjectView& object = tile_.objects.emplace_back(std::move(viewed));
        if (object.kind == ShapeKind::implicit) {
            add_implicit(slot);
        } else if (granularity_ == NodeGranularity::objects) {
            tile_.nodes.push_back({root, slot});
        } else {
            if (object.is_sprite() && object.is_blocker) {
                object.record = static_cast<std::uint32_t>(tile_.records.size());
                tile_.records.push_back({{root, slot}});
            }
            add_tree({root, slot}, object.is_sprite() ? Timing::defer_if_long : timing);
        }
        if (tile_.nodes.size() + tile_.records.size() + deferred_.size() == before) {
            tile_.objects.pop_back();
        }
    }

    /// A mesh's caps are drawn before its faces, most of which they hide.
    RAYPICK_NOINLINE void add_caps(const ObjectView& mesh) {
        const bool is_cut =
            !mesh.is_unbounded && !each_cap(context_, mesh, [](const Cap<T>&) { return false; });
        const auto screen_box = is_cut ? context_.screen_box_of(mesh, area_) : std::nullopt;
        if (!screen_box || !matters(*screen_box)) {
            return;
        }
        tile_.nodes.push_back({*screen_box, static_cast<std::uint32_t>(tile_.objects.size())});
        ObjectView& caps = tile_.objects.emplace_back(context_.view_of(mesh.index));
        caps.kind = ShapeKind::implicit;
        caps.is_cap = true;
        caps.is_pickable = mesh.is_pickable;
        if (caps.is_blocker) {
            tile_.records.push_back({tile_.nodes.back()});
            draw_caps(context_, tile_, static_cast<std::uint32_t>(tile_.records.size() - 1));
        }
    }

    void add_implicit(std::uint32_t slot) {
        const auto screen_box = context_.screen_box_of(tile_.objects[slot], area_);
        if (!screen_box || !matters(*screen_box) ||
            !ImplicitBound(context_.projection, tile_.objects[slot], *screen_box).within(area_)) {
            return;
        }
        tile_.nodes.push_back({*screen_box, slot});
        if (tile_.objects[slot].is_blocker) {
            tile_.implicit_records.push_back(static_cast<std::uint32_t>(tile_.records.size()));
            tile_.records.push_back({tile_.nodes.back()});
        }
    }

    static bool is_farther(const TileNode& a, const TileNode& b) {
        return a.screen_box.nearest > b.screen_box.nearest;
    }

    void draw_deferred(float farthest) {
        while (!deferred_.empty() && deferred_.front().screen_box.nearest <= farthest) {
            std::pop_heap(deferred_.begin(), deferred_.end(), is_farther);
            const TileNode node = deferred_.back();
            deferred_.pop_back();
            if (add_node(node) == Step::descend) {
                // One cloud may be a whole building, so its nodes go on waiting their turn.
                add_tree(node,
                         tile_.objects[node.object].is_sprite() ? Timing::defer_if_long : Timing::at_once);
            }
        }
    }

    /// Lists and draws everything below a node.
    void add_tree(const TileNode& start, Timing timing) {
        const auto has_use = [this](const ScreenBox& screen_box) {
            return granularity_ != NodeGranularity::none || !samples_of(screen_box).empty();
        };
        context_.walk_tree(tile_.objects[start.object], area_, start.screen_box, has_use,
                           [&](const ScreenBox& screen_box) {
                               if (timing == Timing::at_once || !is_long(screen_box.rect)) {
                                   return add_node({screen_box, start.object});
                               }
                               deferred_.push_back({screen_box, start.object});
                               std::push_heap(deferred_.begin(), deferred_.end(), is_farther);
                               return Step::skip;
                           });
    }

    /// Lists and draws a leaf or a small subtree. For a larger subtree it returns `Step::descend`.
    Step add_node(TileNode node) {
        const ScreenBox& screen_box = node.screen_box;
        if (!matters(screen_box)) {
            return Step::skip;
        }
        const ObjectView& object = tile_.objects[node.object];
        if (object.is_sprite()) {
            return add_sprites(object, node);
        }
        const glm::dvec2 size = screen_box.rect.hi - screen_box.rect.lo;
        if (!screen_box.child.is_leaf() &&
            (granularity_ != NodeGranularity::subtrees || greater(size.x, size.y) > small_subtree)) {
            return Step::descend;
        }
        const bool is_drawn =
            object.is_blocker && (granularity_ == NodeGranularity::none || may_win(screen_box));
        if (screen_box.child.is_leaf() && context_.blockers != 0 &&
            (is_drawn || granularity_ == NodeGranularity::leaves || is_long(screen_box.rect))) {
            ViewLeaf leaf = context_.leaf_of(object, screen_box);
            if (screen_box.is_unclipped && granularity_ != NodeGranularity::none) {
                leaf.tighten(node.screen_box);
            }
            if (is_long(screen_box.rect)) {
                cull_elements(context_.projection, tile_.depth_buffer, leaf, clipper_, CullEffort::quick);
                node.screen_box.elements = static_cast<std::uint16_t>(leaf.used);
            }
            node.record =
                is_drawn && leaf.used != 0 ? draw_leaf(context_, tile_, node, leaf, clipper_) : no_index;
        } else if (is_drawn) {
            draw_subtree(node);
        }
        if (granularity_ != NodeGranularity::none && screen_box.elements != 0) {
            tile_.nodes.push_back(node);
        }
        return Step::skip;
    }

    RAYPICK_NOINLINE Step add_sprites(const ObjectView& object, const TileNode& node) {
        if (!node.screen_box.child.is_leaf() && !sprites_.is_patch(object, node.screen_box)) {
            return Step::descend;
        }
        if (object.is_blocker && may_win(node.screen_box)) {
            sprites_.draw(node, granularity_ == NodeGranularity::none ? SpriteWinners::primitives
                                                                      : SpriteWinners::objects);
        }
        if (granularity_ != NodeGranularity::none) {
            tile_.nodes.push_back(node);
        }
        return Step::skip;
    }

    /// Draws a subtree without listing its leaves.
    void draw_subtree(const TileNode& start) {
        const ObjectView& object = tile_.objects[start.object];
        const auto visit = [&](const ScreenBox& screen_box) {
            if (!may_win(screen_box)) {
                return Step::skip;
            }
            if (screen_box.child.is_leaf()) {
                draw_leaf(context_, tile_, {screen_box, start.object}, context_.leaf_of(object, screen_box),
                          clipper_);
            }
            return Step::descend;
        };
        context_.walk_tree(
            object, area_, start.screen_box,
            [this](const ScreenBox& screen_box) { return !samples_of(screen_box).empty(); }, visit);
    }

    const RenderContext<T>& context_;
    Tile& tile_;
    NodeGranularity granularity_;
    std::uint32_t only_;
    ScreenClipper clipper_;
    SpriteRenderer<T> sprites_;
    Rect area_;
    std::vector<Layer> layers_;
    std::vector<TileNode> deferred_;  ///< The deferred nodes, in a heap with the nearest on top.
};

}  // namespace raypick::detail
