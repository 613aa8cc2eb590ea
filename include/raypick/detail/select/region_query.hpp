// Runs one region query: it draws the tiles that the region touches, selects on each, and merges the results.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <raypick/detail/screen/draw.hpp>
#include <raypick/detail/select/cached_tiles.hpp>
#include <raypick/detail/select/containment.hpp>
#include <raypick/detail/select/tile_selector.hpp>

namespace raypick::detail {

template <Scalar T>
class RegionQuery {
public:
    /// `containment` replaces that of the options.
    RegionQuery(const Lens& lens, const RegionTest& region, const RegionTarget<T>& target,
                std::optional<Containment> containment = {})
        : context_(lens, target.scene, target.options.filter,
                   target.options.visibility == Visibility::through ? 0 : blockers_of(target.options.filter),
                   target.options.depth_tolerance),
          region_(region),
          options_(target.options),
          containment_(containment.value_or(options_.containment)),
          // With no occluders there is nothing to cache.
          cache_(context_.blockers != 0 && target.cache != nullptr ? &CachedTiles::in(*target.cache)
                                                                   : nullptr),
          area_(region.bounds().within(viewport_rect(lens.map()))) {
        if (cache_ != nullptr) {
            cache_->invalidate_if_changed(lens, target.scene.revision());
        }
    }

    [[nodiscard]] const RenderContext<T>& context() const { return context_; }

    /// Returns the scene indices of the selected objects, in ascending order.
    [[nodiscard]] std::vector<std::uint32_t> objects() const {
        IndexSet seen(context_.scene.object_index_count());
        if (area_.empty()) {
            return {};
        }
        if (containment_ != Containment::center || context_.blockers != 0 || !add_whole_objects(seen)) {
            const Tiling tiling =
                tiles_over(cache_ != nullptr || context_.blockers == 0 ? area_ : probe_objects(seen));
            Deferred<std::vector<IndexSet>, T> seen_by_task(tiling.task_count(options_.executor), seen);
            const NodeGranularity granularity =
                context_.blockers == 0 ? NodeGranularity::objects : NodeGranularity::subtrees;
            each_drawn_tile(tiling, PartKind::objects, no_index, PerFace::all, granularity,
                            [&](std::size_t task, TileSelector<T>& selector, Tile& tile, CachedTile*) {
                                std::swap(selector.seen.objects, seen_by_task[task]);
                                selector.run(tile, region_);
                                std::swap(selector.seen.objects, seen_by_task[task]);
                            });
            for (const IndexSet& part : seen_by_task) {
                seen.insert_all(part);
            }
        }
        std::vector<std::uint32_t> objects = seen.in_order();
        if (containment_ != Containment::touching) {
            ContainmentTest<T> containment(context_, region_, containment_);
            std::erase_if(
                objects, [&](std::uint32_t index) { return !containment.contains(context_.view_of(index)); });
        }
        return objects;
    }

    /// Calls `take(task, leaves)` for each tile, with the selected parts of `only` one object or, with
    /// `no_index`, of all. `task` is below `Tiling::max_tasks`, and calls with different tasks may be on
    /// different threads.
    void each_part(PartKind kind, std::uint32_t only,
                   const std::function<void(std::size_t, std::span<const LeafParts>)>& take,
                   PerFace per_face = PerFace::all) const {
        Rect area = area_;
        if (only != no_index && !area.empty()) {
            const auto screen_box = context_.is_pickable(only)
                                        ? context_.screen_box_of(context_.view_of(only), area_)
                                        : std::nullopt;
            area = screen_box ? area.within(screen_box->rect) : Rect{};
        }
        const Tiling tiling = tiles_over(area);
        each_drawn_tile(
            tiling, kind, only, per_face,
            context_.blockers == 0 ? NodeGranularity::objects : NodeGranularity::leaves,
            [&](std::size_t task, TileSelector<T>& selector, Tile& tile, CachedTile* cached) {
                Deferred<std::vector<LeafParts>, T> leaves;
                if (context_.blockers == 0) {
                    open_objects(tile, kind, leaves);
                }
                selector.run(
                    tile, region_,
                    cached != nullptr ? seen_anywhere(*cached, kind, only) : std::span<const PartMask>());
                ContainmentTest<T> containment(context_, region_, containment_);
                const auto add = [&](const TileNode& node, PartMask seen) {
                    if (const ObjectView& object = tile.objects[node.object]; seen != 0) {
                        leaves.push_back({object.index, node.screen_box.child.index(),
                                          containment.contained(object, node.screen_box, kind, seen)});
                    }
                    return true;
                };
                const VisibleSet& seen = selector.seen;
                tile.each_node_in(
                    area_, [&](std::uint32_t index) { return add(tile.nodes[index], seen.parts[index]); });
                for (std::size_t i = 0; i < seen.opened.size(); ++i) {
                    add(seen.opened[i], seen.parts[tile.nodes.size() + i]);
                }
                take(task, leaves);
                take(task, seen.whole_leaves);
            });
    }

    /// Returns all that `each_part` gives, in no particular order.
    [[nodiscard]] std::vector<LeafParts> parts(PartKind kind, std::uint32_t only) const {
        Deferred<std::array<std::vector<LeafParts>, Tiling::max_tasks>, T> by_task;
        each_part(kind, only, [&by_task](std::size_t task, std::span<const LeafParts> leaves) {
            by_task[task].insert(by_task[task].end(), leaves.begin(), leaves.end());
        });
        for (std::size_t task = 1; task < by_task.size(); ++task) {
            by_task[0].insert(by_task[0].end(), by_task[task].begin(), by_task[task].end());
        }
        return std::move(by_task[0]);
    }

private:
    /// Without a depth buffer, tiles serve only to share out the work, and there are at most this many along
    /// a side. More would balance the threads better, but each tile traverses the scene again.
    static constexpr int max_tiles_without_depth_buffer = 4;

    /// `probe_objects` draws this many single samples, and one more for each `pixels_per_probe` of the
    /// region, up to `max_extra_probes`. That keeps probing a small part of the cost of drawing the region.
    /// The values are tuned.
    static constexpr std::size_t min_probes = 16;
    static constexpr double pixels_per_probe = 16384;
    static constexpr double max_extra_probes = 1e4;
    /// These are the steps of the R2 low-discrepancy sequence: the inverse of the plastic number, and its
    /// square.
    static constexpr double r2_step_x = 0.7548776662;
    static constexpr double r2_step_y = 0.5698402910;

    /// With nothing to hide or remove any of an object, its centre alone decides. This adds each such object
    /// near the region to `seen`, and returns whether there are no others.
    bool add_whole_objects(IndexSet& seen) const {
        bool are_all_whole = true;
        context_.walk_objects(area_, [&](std::uint32_t index, const ScreenBox&) {
            const FragmentRules rules = fragment_rules(options_.filter, context_.scene, index);
            if (options_.filter.accept || rules.mask != nullptr || rules.cull != Cull::none ||
                !is_fixed_in_space(context_.scene, index)) {
                are_all_whole = false;
            } else if (context_.is_pickable(index)) {
                seen.insert(index);
            }
            return true;
        });
        return are_all_whole;
    }

    [[nodiscard]] Tiling tiles_over(const Rect& area) const {
        const PixelBox pixels = area.empty() ? PixelBox{} : all_pixels().touched_by(area);
        if (cache_ != nullptr) {
            return {all_pixels().touched_by(viewport_rect(context_.lens.map())), pixels};
        }
        const int side = greater(pixels.size().x, pixels.size().y) /
                             (options_.executor ? max_tiles_without_depth_buffer : 1) +
                         1;
        return {pixels, pixels,
                TileRenderer<T>::needs_depth_buffer(context_) ? tile_side : greater(side, tile_side)};
    }

    /// Calls `visit(task, selector, tile, cached)` for each tile that the region touches, once it is drawn.
    template <class Visit>
    void each_drawn_tile(const Tiling& tiling, PartKind kind, std::uint32_t only, PerFace per_face,
                         NodeGranularity granularity, const Visit& visit) const {
        const std::vector<CachedTile*> cache_slots =
            cache_ != nullptr ? cache_->slots_for(tiling) : std::vector<CachedTile*>();
        const std::size_t tasks = tiling.task_count(options_.executor);
        run_tasks(options_.executor,
                  {tasks, [&](std::size_t task) {
                       Deferred<Tile, T> scratch;
                       TileSelector<T> selector(context_, kind, only, per_face);
                       for (std::uint64_t number = task; number < tiling.size(); number += tasks) {
                           const PixelBox pixels = tiling[number];
                           CachedTile* cached = number < cache_slots.size()
                                                    ? cache_slots[static_cast<std::size_t>(number)]
                                                    : nullptr;
                           if (region_.overlap(pixels.rect()) == Overlap::outside) {
                               continue;
                           }
                           if (cached == nullptr) {
                               TileRenderer<T>(context_, scratch, granularity, only).draw(pixels);
                           } else if (!cached->is_drawn) {
                               TileRenderer<T> renderer(context_, cached->tile, NodeGranularity::leaves);
                               renderer.draw(pixels);
                               renderer.cull_long_leaves();
                               cached->is_drawn = true;
                           }
                           visit(task, selector, cached != nullptr ? cached->tile : scratch, cached);
                       }
                   }});
    }

    /// Replaces a tile's objects by those of their leaves that need testing, for a query with no occluders.
    /// Where the region holds all of a subtree and the filter takes nothing from it, its leaves go straight
    /// to `selected`.
    void open_objects(Tile& tile, PartKind kind, std::vector<LeafParts>& selected) const {
        const Rect area = tile.pixels.padded(1).rect();
        for (const TileNode& root : std::exchange(deferred<T>(tile).nodes, {})) {
            const ObjectView& object = tile.objects[root.object];
            const auto visit = [&](const ScreenBox& screen_box) {
                const Overlap overlap = region_.overlap(screen_box.rect);
                if (overlap == Overlap::inside && screen_box.is_unclipped &&
                    area.within(area_).contains(screen_box.rect) && object.rules.cull == Cull::none &&
                    !object.has_predicate) {
                    object.shape().template with_tree<T>([&](const auto& tree) {
                        each_leaf_below(tree, screen_box.child, [&](std::uint32_t leaf) {
                            selected.push_back({object.index, leaf, parts_of(kind, all_elements)});
                            return true;
                        });
                    });
                    return Step::skip;
                }
                if (overlap != Overlap::outside && screen_box.child.is_leaf()) {
                    tile.nodes.push_back({screen_box, root.object});
                }
                return overlap == Overlap::outside ? Step::skip : Step::descend;
            };
            if (object.kind != ShapeKind::implicit) {
                context_.walk_tree(
                    object, area, root.screen_box, [](const ScreenBox&) { return true; }, visit);
            }
        }
        tile.index_nodes();
    }

    /// Returns the parts that are visible anywhere on a cached tile. They are found on first use.
    std::span<const PartMask> seen_anywhere(CachedTile& cached, PartKind kind, std::uint32_t only) const {
        Deferred<CachedTile::Seen, T>& seen = cached.seen[static_cast<std::size_t>(kind)];
        if (std::none_of(seen.objects.begin(), seen.objects.end(),
                         [only](std::uint32_t known) { return known == only || known == no_index; })) {
            TileSelector<T> selector(context_, kind, only);
            selector.run(cached.tile, RegionTest::everywhere());
            seen.parts.resize(cached.tile.nodes.size());
            for (std::size_t i = 0; i < seen.parts.size(); ++i) {
                seen.parts[i] |= selector.seen.parts[i];
            }
            seen.objects.push_back(only);
        }
        return seen.parts;
    }

    /// Winning one sample is enough to select an object, so where there are few objects this draws single
    /// samples of each before any tile is drawn. It adds the winners to `seen`, and returns the area in which
    /// others may still show.
    [[nodiscard]] Rect probe_objects(IndexSet& seen) const {
        const glm::dvec2 size = area_.hi - area_.lo;
        const std::size_t budget = min_probes + static_cast<std::size_t>(lesser(
                                                    size.x * size.y / pixels_per_probe, max_extra_probes));
        Deferred<std::vector<std::pair<std::uint32_t, Rect>>, T> candidates;
        context_.walk_objects(area_, [&](std::uint32_t index, const ScreenBox& screen_box) {
            if (context_.is_pickable(index)) {
                candidates.emplace_back(index, screen_box.rect.within(area_));
            }
            return candidates.size() <= budget;
        });
        if (candidates.size() > budget) {
            return area_;
        }
        const PixelBox drawn = drawn_pixels(context_.lens.map());
        Deferred<Tile, T> tile;
        Rect rest;
        for (const auto& [index, rect] : candidates) {
            for (std::size_t nth = 0; nth < budget / candidates.size() && !seen.contains(index); ++nth) {
                // The probes start at the centre of the rectangle, and spread evenly over it.
                const glm::dvec2 part =
                    glm::fract(0.5 + static_cast<double>(nth) * glm::dvec2(r2_step_x, r2_step_y));
                const glm::dvec2 point = glm::mix(rect.lo, rect.hi, part);
                const PixelBox pixel = drawn.touched_by({point, point});
                if (pixel.empty() || !region_.contains(sample_of(pixel.first))) {
                    continue;
                }
                TileRenderer<T>(context_, tile, NodeGranularity::none).draw(pixel);
                const glm::ivec2 block = block_of(pixel.first);
                trace_block(context_, tile, block);
                const VisibilityId winner =
                    tile.depth_buffer.open(block).id(*SetBits{samples_in(block, pixel)});
                if (winner != 0 && tile.object_of(winner).is_pickable) {
                    seen.insert(tile.object_of(winner).index);
                }
            }
        }
        for (const auto& [index, rect] : candidates) {
            rest.grow(seen.contains(index) || rect.empty() ? Rect{} : rect);
        }
        return rest;
    }

    RenderContext<T> context_;
    const RegionTest& region_;
    const SelectOptions<T>& options_;
    Containment containment_;
    CachedTiles* cache_;
    Rect area_;  ///< The region's bounds within the viewport.
};

}  // namespace raypick::detail
