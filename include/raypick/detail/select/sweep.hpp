// What a region sees on one tile: its objects, or the faces, edges, vertices, segments or points of each
// leaf.
#pragma once

#include <vector>

#include <raypick/detail/screen/draw.hpp>
#include <raypick/detail/select/point_queue.hpp>
#include <raypick/detail/select/winners.hpp>

namespace raypick::detail {

/// It can sweep any number of tiles, one after another.
template <Scalar T>
class Sweep {
public:
    Sightings seen;

    /// With `only`, it looks at no other object.
    Sweep(const Sight<T>& sight, PartKind kind, std::uint32_t only)
        : seen(kind, only),
          sight_(sight),
          kind_(kind),
          viewport_(viewport_rect(sight.lens.map())),
          drawn_(drawn_pixels(sight.lens.map())),
          queue_(sight, seen),
          outliner_(sight.projection) {}

    /// `anywhere` may be the `seen.parts` of this tile for a region that holds everything. It then answers
    /// for all that is wholly inside this one.
    void run(Tile& tile, const RegionTest& region, std::span<const PartMask> anywhere = {}) {
        tile_ = &tile;
        region_ = &region;
        anywhere_ = anywhere;
        area_ = region.bounds().within(viewport_);
        reach_ = area_.within(tile.pixels.rect());
        samples_ = tile.pixels.within(drawn_).sampled_in(area_);
        seen.start(tile);
        if (seen.is_complete()) {
            return;
        }
        queue_.start(tile, region, area_, kind_);
        if (sight_.blockers != 0 && (kind_ == PartKind::objects || kind_ == PartKind::elements)) {
            sweep_winners();
        }
        tile.each_patch_in(reach_, [this](std::uint32_t place) {
            if (seen.is_wanted(object_of(place))) {
                sweep_patch(place);
            }
            return !seen.is_complete();
        });
        queue_.finish();
    }

private:
    [[nodiscard]] const ObjectView& object_of(std::uint32_t patch) const {
        return tile_->objects[tile_->patches[patch].object];
    }

    /// The samples of a block that count.
    [[nodiscard]] auto in_region() const {
        return [this](const glm::ivec2& block) { return region_->samples_in(block); };
    }
    static bool stop_at_first(const glm::dvec2& /*sample*/) { return false; }

    void sweep_winners() {
        Tile& tile = *tile_;
        // For each contender, one bit for each element that is yet to be seen.
        unseen_.resize(tile.contenders.size());
        for (std::size_t i = 0; i < unseen_.size(); ++i) {
            const ObjectView& object = tile.objects[tile.contenders[i].patch.object];
            unseen_[i] = object.kind == ShapeKind::mesh && seen.is_wanted(object) ? all_elements : 0;
        }
        const auto is_unseen = [this](Owner owner) {
            return (unseen_[Tile::contender_of(owner)] >> Tile::element_of(owner) & 1U) != 0;
        };
        find_winners(
            sight_, tile, *region_, samples_, outliner_,
            [&](Owner owner) {
                return is_unseen(owner) &&
                       (kind_ != PartKind::objects || seen.is_wanted(tile.object_of(owner)));
            },
            [&](Owner owner) {
                unseen_[Tile::contender_of(owner)] &= ~(1U << Tile::element_of(owner));
                if (kind_ == PartKind::objects) {
                    seen.mark(tile.object_of(owner));
                }
                return !seen.is_complete();
            });
    }

    void sweep_patch(std::uint32_t index) {
        const Patch& patch = tile_->patches[index];
        const ObjectView& object = tile_->objects[patch.object];
        if (object.kind == ShapeKind::implicit) {
            if (kind_ == PartKind::objects) {
                sweep_implicit(index);
            }
            return;
        }
        if (kind_ == PartKind::elements && patch.contender != no_index) {
            seen.mark({index, all_elements & ~unseen_[patch.contender]});
        }
        if (patch.footprint.child.is_leaf()) {
            sweep_leaf(index, patch.footprint);
            return;
        }
        const auto may_show = [&](const Footprint& footprint) {
            return region_->overlap(footprint.rect) != Overlap::outside &&
                   (sight_.blockers == 0 ||
                    !samples_hide(sight_.projection, tile_->canvas, footprint.rect, footprint.nearest));
        };
        sight_.walk_leaves(object, reach_, patch.footprint, may_show, [&](const Footprint& leaf) {
            sweep_leaf(index, leaf);
            return seen.is_wanted(object);
        });
    }

    /// It is seen where it wins a sample. In case it or the region is thinner than a pixel, it is also tried
    /// along its middle, and at the middle of what its footprint shares with the region.
    void sweep_implicit(std::uint32_t index) {
        const Patch& patch = tile_->patches[index];
        const ObjectView& object = tile_->objects[patch.object];
        const Target target{index, 1};
        const auto try_at = [&](const glm::dvec2& point) {
            if (const auto hit = is_ours(point) && region_->contains(point)
                                     ? sight_.hit_at(point, object.index)
                                     : std::nullopt) {
                queue_.add({{point, sight_.to_screen(glm::dvec3(hit->position)).z}, &object}, target);
            }
        };
        if (const auto footprint = sight_.footprint_of(object, area_)) {
            try_at(footprint->rect.within(area_).center());
        }
        const Outline skeleton = sight_.skeleton_of(object, area_, outliner_);
        if (const auto middle = skeleton.empty() ? std::nullopt : region_->middle_in(skeleton)) {
            try_at(*middle);
        }
        if (!seen.is_seen(target) &&
            !each_shown_sample(sight_, *tile_, patch, samples_, in_region(), stop_at_first)) {
            seen.mark(target);
        }
    }

    /// A point is tested on the tile that holds it. With nothing in the way, any tile will do.
    [[nodiscard]] RAYPICK_INLINE bool is_ours(const glm::dvec2& point) const {
        return sight_.blockers == 0 || tile_->pixels.contains(point);
    }

    RAYPICK_NOINLINE void sweep_leaf(std::uint32_t patch, const Footprint& footprint) {
        const Overlap overlap = region_->overlap(footprint.rect);
        const ObjectView& object = object_of(patch);
        const bool is_whole =
            overlap == Overlap::inside && footprint.is_unclipped && area_.contains(footprint.rect);
        if (overlap == Overlap::outside) {
            return;
        }
        if (overlap == Overlap::inside && !anywhere_.empty()) {
            seen.mark({patch, anywhere_[patch]});
            return;
        }

        const ViewLeaf leaf = sight_.leaf_of(object, footprint);
        LeafSweep sweep{leaf, footprint, patch, is_whole, test_point_on(sight_, leaf)};
        const bool has_faces =
            object.kind == ShapeKind::mesh && kind_ != PartKind::vertices && kind_ != PartKind::edges;
        unsigned elements =
            leaf.used & ~static_cast<unsigned>(kind_ == PartKind::elements ? seen.parts[patch] : 0);
        for (const unsigned element :
             SetBits{has_faces || object.cull != Cull::none || sight_.filter.accept ? elements : 0}) {
            const Side side = sweep.sides[element] = side_of(sight_.projection, leaf, element, outliner_);
            // An edge-on face is never in plain view, but with nothing in the way it is still in the region.
            const bool is_left_out =
                has_faces && side == Side::none &&
                (sight_.blockers != 0 ||
                 (kind_ == PartKind::objects && !leaf.simplex(leaf.local, element).has_area()));
            elements &= ~(unsigned{is_left_out || is_culled(object.cull, side)} << element);
        }
        if (kind_ == PartKind::vertices || kind_ == PartKind::edges) {
            sweep_shared_parts(sweep, parts_of(kind_, elements));
            return;
        }
        for (const unsigned element : SetBits{elements}) {
            if (kind_ != PartKind::objects || seen.is_wanted(object)) {
                sweep_part(sweep, element, PartMask{1} << element);
            }
        }
    }

    struct LeafSweep {
        const ViewLeaf& leaf;
        const Footprint& footprint;
        std::uint32_t patch;
        bool is_whole;  ///< All of the leaf is drawn, and is in the region.
        TestPoint point;
        std::array<Side, leaf_capacity> sides{};  ///< Set for faces, and wherever the filter may ask.
    };

    /// Faces share their vertices and edges, and each is tested once for all of them. A predicate may answer
    /// differently for each face, so it is asked for each.
    void sweep_shared_parts(LeafSweep& sweep, PartMask parts) {
        const auto key_of = [&](unsigned bit) {
            const Part part = Part::of(kind_, sweep.leaf, bit);
            const std::size_t a = sweep.leaf.vertex(part.element, part.corner(0));
            const std::size_t b = sweep.leaf.vertex(part.element, part.corner(1));
            return lesser(a, b) * leaf_capacity + greater(a, b);
        };
        std::array<std::uint8_t, 3 * leaf_capacity> keys;  // uninitialised: written before read
        std::size_t count = 0;
        for (const unsigned bit : SetBits{parts}) {
            if (sight_.filter.accept) {
                sweep_part(sweep, bit, PartMask{1} << bit);
                continue;
            }
            const std::size_t key = key_of(bit);
            keys[count] = static_cast<std::uint8_t>(key);
            count += sharers_[key] == 0 ? 1U : 0U;
            sharers_[key] |= PartMask{1} << bit;
        }
        for (std::size_t i = 0; i < count; ++i) {
            const PartMask sharers = std::exchange(sharers_[keys[i]], 0);
            sweep_part(sweep, *SetBits{sharers}, sharers);
        }
    }

    /// Tests the part that has `bit`, on behalf of all of `parts`.
    RAYPICK_INLINE void sweep_part(LeafSweep& sweep, unsigned bit, PartMask parts) {
        const Part part = Part::of(kind_, sweep.leaf, bit);
        const Target target{sweep.patch, parts};
        const bool needs_samples =
            part.corners == 3 && !sweep.leaf.object->is_blocker && TilePainter<T>::needs_canvas(sight_);
        sweep.point.side = part.corners == 3 ? sweep.sides[part.element] : Side::none;
        if (!sweep.is_whole || sight_.filter.accept || needs_samples) {
            sweep_clipped_part(sweep, part, target, needs_samples);
            return;
        }
        const auto [a, b, c] = part.simplex(sweep.leaf, sweep.leaf.screen).corners;
        sweep.point.screen = part.corners == 3 ? (a + b + c) * (1.0 / 3) : (a + b) * 0.5;
        if (is_ours(glm::dvec2(sweep.point.screen))) {
            queue_.add(sweep.point, target);
        }
        if (part.corners == 2 && greater(std::abs(a.x - b.x), std::abs(a.y - b.y)) >= 1) {
            add_segment(sweep, part, target);
        }
    }

    RAYPICK_NOINLINE void sweep_clipped_part(LeafSweep& sweep, const Part& part, const Target& target,
                                             bool needs_samples) {
        const ViewLeaf& leaf = sweep.leaf;
        Outline outline = part.outline(leaf, outliner_);
        const Rect rect = rect_of(outline);
        const Overlap overlap = rect.meets(reach_) ? region_->overlap(rect) : Overlap::outside;
        if (overlap == Overlap::outside) {
            return;
        }
        if (overlap == Overlap::inside && !anywhere_.empty()) {
            seen.mark({target.patch, target.parts & anywhere_[target.patch]});
            return;
        }
        if (!area_.contains(rect)) {
            outline = outliner_.clip(part.simplex(leaf, leaf.view), leaf.rounding.world, area_);
        }
        const auto middle = outline.empty() ? std::nullopt : region_->middle_in(outline);
        if (middle && is_ours(*middle)) {
            const ScreenCorner at = point_in(outline, *middle);
            sweep.point.screen = at.screen();
            queue_.add(sweep.point, target, [&] {
                return ElementHits<T>(sight_, leaf, part.element, sweep.sides[part.element])
                    .is_accepted(part.in_element(at.barycentric));
            });
        }
        if (middle && part.corners == 2) {
            add_segment(sweep, part, target);
        }
        if (middle && needs_samples && !seen.is_seen(target) &&
            !each_shown_sample(sight_, *tile_, leaf, part.element, samples_, outliner_, in_region(),
                               stop_at_first)) {
            seen.mark(target);
        }
    }

    RAYPICK_NOINLINE void add_segment(const LeafSweep& sweep, const Part& part, const Target& target) {
        if (const Outline ends = seen.is_seen(target) ? Outline{} : part.outline(sweep.leaf, outliner_);
            ends.size() == 2) {
            queue_.add(
                {target, sweep.footprint, part, sweep.sides[part.element], ends[0], ends[1], sweep.point});
        }
    }

    const Sight<T>& sight_;
    PartKind kind_;

    Rect viewport_;
    PixelBox drawn_;
    PointQueue<T> queue_;
    Outliner outliner_;

    // Of the current run.
    Tile* tile_ = nullptr;
    const RegionTest* region_ = nullptr;
    std::span<const PartMask> anywhere_;
    Rect area_;         ///< The region's bounds within the viewport.
    Rect reach_;        ///< That, within the tile.
    PixelBox samples_;  ///< The drawn samples in `reach_`.

    std::vector<unsigned> unseen_;
    /// For each pair of a leaf's vertices, the parts that join them. All zero between leaves.
    std::array<PartMask, leaf_capacity * leaf_capacity> sharers_{};
};

}  // namespace raypick::detail
