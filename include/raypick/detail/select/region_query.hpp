// One region over one scene: it draws the tiles that the region touches, sweeps each, and gathers the
// answers.
#pragma once

#include <algorithm>
#include <vector>

#include <raypick/detail/select/containment.hpp>
#include <raypick/detail/select/kept_tiles.hpp>
#include <raypick/detail/select/sweep.hpp>

namespace raypick::detail {

/// The selected parts of one leaf. A leaf that is on several tiles may have one of these for each.
struct LeafParts {
    std::uint32_t object;  ///< In the scene.
    std::uint32_t leaf;
    PartMask parts;  ///< It may have bits for lanes that the leaf does not use.
};

template <Scalar Real, class Visit>
void each_leaf_below(const MeshTree<Real>& tree, Child top, const Visit& visit) {
    if (top.is_leaf()) {
        visit(top.index());
        return;
    }
    const Node<Real>& node = tree.nodes[top.index()];
    for (const unsigned slot : SetBits{node.used}) {
        each_leaf_below(tree, node.children[slot], visit);
    }
}

template <Scalar T>
class RegionQuery {
public:
    RegionQuery(const Lens& lens, const RegionTest& region, const RegionTarget<T>& target)
        : sight_(lens, target.scene, target.options.filter,
                 target.options.visibility == Visibility::through ? 0 : blockers_of(target.options.filter),
                 target.options.depth_tolerance),
          region_(region),
          options_(target.options),
          // With nothing in the way there is nothing to keep.
          kept_(sight_.blockers != 0 && target.cache != nullptr ? &KeptTiles::in(*target.cache) : nullptr),
          area_(region.bounds().within(viewport_rect(lens.map()))) {
        if (kept_ != nullptr) {
            kept_->follow(lens, target.scene.revision());
        }
    }

    /// Their indices in the scene, in rising order.
    [[nodiscard]] std::vector<std::uint32_t> objects() const {
        NumberSet seen(sight_.scene.object_index_count());
        if (area_.empty()) {
            return {};
        }
        if (options_.containment == Containment::center && !TilePainter<T>::needs_canvas(sight_) &&
            options_.filter.cull == Cull::none) {
            // With nothing to hide or remove any of an object, its centre alone decides.
            sight_.walk_objects(area_, [&](std::uint32_t index, const Footprint&) {
                if (sight_.is_pickable(index)) {
                    seen.insert(index);
                }
                return true;
            });
        } else {
            const Tiling tiling =
                tiles_over(kept_ != nullptr || sight_.blockers == 0 ? area_ : find_witnesses(seen));
            Deferred<std::vector<NumberSet>, T> seen_by_task(tiling.task_count(options_.executor), seen);
            const Listing listing = sight_.blockers == 0 ? Listing::objects : Listing::subtrees;
            sweep_tiles(tiling, PartKind::objects, no_index, listing,
                        [&](std::size_t task, Sweep<T>& sweep, Tile& tile, KeptTile*) {
                            std::swap(sweep.seen.objects, seen_by_task[task]);
                            sweep.run(tile, region_);
                            std::swap(sweep.seen.objects, seen_by_task[task]);
                        });
            for (const NumberSet& part : seen_by_task) {
                seen.insert_all(part);
            }
        }
        std::vector<std::uint32_t> objects = seen.in_order();
        if (options_.containment != Containment::touching) {
            ContainmentTest<T> containment(sight_, region_, options_.containment);
            std::erase_if(objects,
                          [&](std::uint32_t index) { return !containment.contains(sight_.view_of(index)); });
        }
        return objects;
    }

    /// Of `only` one object, or with `no_index` of all. They are in no order.
    [[nodiscard]] std::vector<LeafParts> parts(PartKind kind, std::uint32_t only) const {
        Rect area = area_;
        if (only != no_index && !area.empty()) {
            const auto footprint =
                sight_.is_pickable(only) ? sight_.footprint_of(sight_.view_of(only), area_) : std::nullopt;
            area = footprint ? area.within(footprint->rect) : Rect{};
        }
        const Tiling tiling = tiles_over(area);
        Deferred<std::vector<std::vector<LeafParts>>, T> by_task(tiling.task_count(options_.executor));
        sweep_tiles(
            tiling, kind, only, sight_.blockers == 0 ? Listing::objects : Listing::leaves,
            [&](std::size_t task, Sweep<T>& sweep, Tile& tile, KeptTile* kept) {
                if (sight_.blockers == 0) {
                    open_objects(tile, kind, by_task[task]);
                }
                sweep.run(
                    tile, region_,
                    kept != nullptr ? seen_anywhere(*kept, sweep, kind, only) : std::span<const PartMask>());
                ContainmentTest<T> containment(sight_, region_, options_.containment);
                tile.each_patch_in(area_, [&](std::uint32_t place) {
                    if (const PartMask seen = sweep.seen.parts[place]; seen != 0) {
                        const Patch& patch = tile.patches[place];
                        const ObjectView& object = tile.objects[patch.object];
                        by_task[task].push_back({object.index, patch.footprint.child.index(),
                                                 containment.contained(object, patch.footprint, kind, seen)});
                    }
                    return true;
                });
            });
        for (std::size_t task = 1; task < by_task.size(); ++task) {
            by_task[0].insert(by_task[0].end(), by_task[task].begin(), by_task[task].end());
        }
        return by_task.empty() ? std::vector<LeafParts>() : std::move(by_task[0]);
    }

private:
    /// Without a canvas, tiles serve only to share out the work, and there are at most this many along a
    /// side.
    static constexpr int most_tiles_without_canvas = 4;

    /// Witnesses are looked for at this many samples, and one more for each so many pixels of the region.
    /// That keeps their cost a small part of that of drawing it.
    static constexpr std::size_t least_witness_samples = 16;
    static constexpr double pixels_for_each_witness = 16384;

    [[nodiscard]] Tiling tiles_over(const Rect& area) const {
        const PixelBox pixels = area.empty() ? PixelBox{} : all_pixels().touched_by(area);
        if (kept_ != nullptr) {
            return {all_pixels().touched_by(viewport_rect(sight_.lens.map())), pixels};
        }
        const int side =
            greater(pixels.size().x, pixels.size().y) / (options_.executor ? most_tiles_without_canvas : 1) +
            1;
        return {pixels, pixels, TilePainter<T>::needs_canvas(sight_) ? tile_side : greater(side, tile_side)};
    }

    /// Calls `visit(task, sweep, tile, kept)` for each tile that the region touches, once it is drawn.
    template <class Visit>
    void sweep_tiles(const Tiling& tiling, PartKind kind, std::uint32_t only, Listing listing,
                     const Visit& visit) const {
        const std::vector<KeptTile*> places =
            kept_ != nullptr ? kept_->places_for(tiling) : std::vector<KeptTile*>();
        const std::size_t tasks = tiling.task_count(options_.executor);
        run_tasks(options_.executor,
                  {tasks, [&](std::size_t task) {
                       Deferred<Tile, T> scratch;
                       Sweep<T> sweep(sight_, kind, only);
                       for (std::uint64_t number = task; number < tiling.size(); number += tasks) {
                           const PixelBox pixels = tiling[number];
                           KeptTile* kept =
                               number < places.size() ? places[static_cast<std::size_t>(number)] : nullptr;
                           if (region_.overlap(pixels.rect()) == Overlap::outside) {
                               continue;
                           }
                           if (kept == nullptr) {
                               TilePainter<T>(sight_, scratch, listing, only).draw(pixels);
                           } else if (!kept->is_drawn) {
                               TilePainter<T> painter(sight_, kept->tile, Listing::leaves);
                               painter.draw(pixels);
                               painter.sift_thoroughly();
                               kept->is_drawn = true;
                           }
                           visit(task, sweep, kept != nullptr ? kept->tile : scratch, kept);
                       }
                   }});
    }

    /// With nothing in the way, replaces a tile's objects by those of their leaves that need a closer look.
    /// Where the region holds all of a subtree and the filter takes nothing from it, its leaves go straight
    /// to `selected`.
    void open_objects(Tile& tile, PartKind kind, std::vector<LeafParts>& selected) const {
        const Rect area = tile.pixels.padded(1).rect();
        for (const Patch& root : std::exchange(deferred<T>(tile).patches, {})) {
            const ObjectView& object = tile.objects[root.object];
            const auto visit = [&](const Footprint& footprint) {
                const Overlap overlap = region_.overlap(footprint.rect);
                if (overlap == Overlap::inside && footprint.is_unclipped &&
                    area.within(area_).contains(footprint.rect) && object.cull == Cull::none &&
                    !sight_.filter.accept) {
                    object.shape().template with_tree<T>([&](const auto& tree) {
                        each_leaf_below(tree, footprint.child, [&](std::uint32_t leaf) {
                            selected.push_back({object.index, leaf, parts_of(kind, all_elements)});
                        });
                    });
                    return Step::skip;
                }
                if (overlap != Overlap::outside && footprint.child.is_leaf()) {
                    tile.patches.push_back({footprint, root.object});
                }
                return overlap == Overlap::outside ? Step::skip : Step::descend;
            };
            if (object.kind != ShapeKind::implicit) {
                sight_.walk_tree(
                    object, area, root.footprint, [](const Footprint&) { return true; }, visit);
            }
        }
        tile.index_patches();
    }

    /// What a kept tile shows to a region that holds everything, worked out the first time that it is asked
    /// for.
    static std::span<const PartMask> seen_anywhere(KeptTile& kept, Sweep<T>& sweep, PartKind kind,
                                                   std::uint32_t only) {
        Deferred<KeptTile::Seen, T>& seen = kept.seen[static_cast<std::size_t>(kind)];
        if (std::none_of(seen.objects.begin(), seen.objects.end(),
                         [only](std::uint32_t known) { return known == only || known == no_index; })) {
            sweep.run(kept.tile, RegionTest::everywhere());
            seen.parts.resize(sweep.seen.parts.size());
            for (std::size_t i = 0; i < seen.parts.size(); ++i) {
                seen.parts[i] |= sweep.seen.parts[i];
            }
            seen.objects.push_back(only);
        }
        return seen.parts;
    }

    /// One sample that an object wins is enough, so where there are few objects it draws single samples of
    /// each before it draws tiles. Adds the winners to `seen`, and returns the area in which others may still
    /// show.
    [[nodiscard]] Rect find_witnesses(NumberSet& seen) const {
        const glm::dvec2 size = area_.hi - area_.lo;
        const std::size_t budget =
            least_witness_samples +
            static_cast<std::size_t>(lesser(size.x * size.y / pixels_for_each_witness, 1e4));
        Deferred<std::vector<std::pair<std::uint32_t, Rect>>, T> candidates;
        sight_.walk_objects(area_, [&](std::uint32_t index, const Footprint& footprint) {
            if (sight_.is_pickable(index)) {
                candidates.emplace_back(index, footprint.rect.within(area_));
            }
            return candidates.size() <= budget;
        });
        if (candidates.size() > budget) {
            return area_;
        }
        const PixelBox drawn = drawn_pixels(sight_.lens.map());
        Deferred<Tile, T> tile;
        Rect rest;
        for (const auto& [index, rect] : candidates) {
            for (std::size_t nth = 0; nth < budget / candidates.size() && !seen.contains(index); ++nth) {
                // From the centre on, an additive recurrence by the plastic number spreads points evenly.
                const glm::dvec2 part =
                    glm::fract(0.5 + static_cast<double>(nth) * glm::dvec2(0.7548776662, 0.5698402910));
                const glm::dvec2 point = glm::mix(rect.lo, rect.hi, part);
                const PixelBox pixel = drawn.touched_by({point, point});
                if (pixel.empty() || !region_.contains(sample_of(pixel.first))) {
                    continue;
                }
                TilePainter<T>(sight_, tile, Listing::none).draw(pixel);
                const glm::ivec2 block = block_of(pixel.first);
                trace_block(sight_, tile, block);
                const Owner winner = tile.canvas.open(block).owner(*SetBits{samples_in(block, pixel)});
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

    Sight<T> sight_;
    const RegionTest& region_;
    const SelectOptions<T>& options_;
    KeptTiles* kept_;
    Rect area_;  ///< The region's bounds within the viewport.
};

}  // namespace raypick::detail
