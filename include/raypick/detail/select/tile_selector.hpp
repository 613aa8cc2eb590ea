// Finds what is visible in a region on one tile: objects, or the faces, edges, vertices, segments or points
// of each leaf.
#pragma once

#include <vector>

#include <raypick/detail/select/cell_selection.hpp>
#include <raypick/detail/select/face_sieve.hpp>
#include <raypick/detail/select/point_queue.hpp>
#include <raypick/detail/select/winners.hpp>

namespace raypick::detail {

/// One selector can run on any number of tiles, one after another.
template <Scalar T>
class TileSelector {
public:
    VisibleSet seen;

    /// Unless `only` is `no_index`, no other object is tested.
    TileSelector(const RenderContext<T>& context, PartKind kind, std::uint32_t only,
                 PerFace per_face = PerFace::all)
        : seen(kind, only),
          context_(context),
          kind_(kind),
          viewport_(viewport_rect(context.lens.map())),
          drawn_(drawn_pixels(context.lens.map())),
          queue_(context, seen),
          cells_(context),
          sieve_(kind, per_face),
          clipper_(context.projection) {}

    /// `anywhere` may be the `seen.parts` of this tile for a region that holds everything. It then answers
    /// for whatever is wholly inside `region`.
    void run(Tile& tile, const RegionTest& region, std::span<const PartMask> anywhere = {}) {
        tile_ = &tile;
        region_ = &region;
        anywhere_ = anywhere;
        area_ = region.bounds().within(viewport_);
        tile_area_ = area_.within(tile.pixels.rect());
        samples_ = tile.pixels.within(drawn_).sampled_in(area_);
        seen.start(tile);
        if (seen.is_complete()) {
            return;
        }
        cells_.forget();
        queue_.start(tile, region, area_, kind_);
        if (context_.blockers != 0 && (kind_ == PartKind::objects || kind_ == PartKind::elements)) {
            mark_winners();
        }
        tile.each_node_in(tile_area_, [this](std::uint32_t node_index) {
            if (seen.is_wanted(object_of(node_index))) {
                test_node(node_index);
            }
            return !seen.is_complete();
        });
        queue_.finish();
    }

private:
    [[nodiscard]] const ObjectView& object_of(std::uint32_t node) const {
        return tile_->objects[tile_->nodes[node].object];
    }

    /// Returns a function that gives the samples of a block that are in the region.
    [[nodiscard]] auto in_region() const {
        return [this](const glm::ivec2& block) { return region_->samples_in(block); };
    }
    static bool stop_at_first(const glm::dvec2& /*sample*/) { return false; }

    void mark_winners() {
        Tile& tile = *tile_;
        // For each record, `unseen_` has one bit for each element that is yet to be seen.
        unseen_.resize(tile.records.size());
        for (std::size_t i = 0; i < unseen_.size(); ++i) {
            const ObjectView& object = tile.objects[tile.records[i].node.object];
            unseen_[i] = object.kind == ShapeKind::mesh && seen.is_wanted(object) ? all_elements : 0;
        }
        const auto is_unseen = [this](VisibilityId id) {
            return (unseen_[Tile::record_of(id)] >> Tile::element_of(id) & 1U) != 0;
        };
        find_winners(
            context_, tile, *region_, samples_, clipper_,
            [&](VisibilityId id) {
                return is_unseen(id) && (kind_ != PartKind::objects || seen.is_wanted(tile.object_of(id)));
            },
            [&](VisibilityId id) {
                unseen_[Tile::record_of(id)] &= ~(1U << Tile::element_of(id));
                if (kind_ == PartKind::objects) {
                    seen.mark(tile.object_of(id));
                }
                return !seen.is_complete();
            });
        for (std::size_t i = 0; sieve_.counts_faces() && i < unseen_.size(); ++i) {
            const TileNode& node = tile.records[i].node;
            if (const ObjectView& object = tile.objects[node.object];
                unseen_[i] != all_elements && object.kind == ShapeKind::mesh && seen.is_wanted(object)) {
                sieve_.add(object.shape(), node.screen_box.child.index(), ~unseen_[i]);
            }
        }
    }

    void test_node(std::uint32_t index) {
        const TileNode& node = tile_->nodes[index];
        const ObjectView& object = tile_->objects[node.object];
        if (object.kind == ShapeKind::implicit) {
            if (kind_ == PartKind::objects) {
                test_implicit(index);
            }
            return;
        }
        if (kind_ == PartKind::elements && node.record != no_index) {
            seen.mark({index, all_elements & ~unseen_[node.record]});
        }
        if (object.is_sprite() && test_sprites(index, node.screen_box) != Step::descend) {
            return;
        }
        if (node.screen_box.child.is_leaf()) {
            test_leaf(index, object, node.screen_box);
            return;
        }
        const auto may_show = [&](const ScreenBox& screen_box) {
            return region_->overlap(screen_box.rect) != Overlap::outside &&
                   (context_.blockers == 0 || !samples_hide(context_.projection, tile_->depth_buffer,
                                                            screen_box.rect, screen_box.nearest));
        };
        context_.walk_tree(object, tile_area_, node.screen_box, may_show, [&](const ScreenBox& screen_box) {
            Step step = Step::descend;
            if (object.is_sprite()) {
                step = test_sprites(index, screen_box);
            } else if (screen_box.child.is_leaf()) {
                test_leaf(index, object, screen_box);
            }
            return seen.is_wanted(object) ? step : Step::stop;
        });
    }

    /// Returns whether all that is in a box is drawn, and is in the region.
    [[nodiscard]] bool is_whole(const ScreenBox& screen_box, Overlap overlap) const {
        return overlap == Overlap::inside && screen_box.is_unclipped && area_.contains(screen_box.rect);
    }

    /// Tests a leaf of sprites, or a patch that is wholly in the region, at or below one of the tile's nodes.
    /// For any other subtree it returns `Step::descend`.
    Step test_sprites(std::uint32_t node, const ScreenBox& screen_box) {
        const ObjectView& object = object_of(node);
        const RegionOnTile on{*tile_, *region_, area_, samples_};
        const bool is_all_in_region = is_whole(screen_box, region_->overlap(screen_box.rect));
        const auto test_each = [&](ScreenBox leaf_box) {
            SpriteLeaf<T> leaf(context_, object, leaf_box, clipper_);
            const SpriteVerdicts verdicts = sprites_in_region(context_, on, leaf, is_all_in_region);
            const std::uint32_t target =
                (verdicts.seen | verdicts.undecided) != 0 ? seen.open(node, leaf_box) : node;
            seen.mark({target, verdicts.seen});
            // The region may be too small to hold a sample or the geometry.
            for (const unsigned element : SetBits{verdicts.undecided}) {
                const Sprite sprite = *leaf.sprite(element);
                if (const auto middle = on.middle_of(sprite);
                    middle && !on.area.contains(sprite.rect()) && is_on_tile(*middle)) {
                    queue_.add({{*middle, sprite.z_at(*middle)}, &object}, {target, PartMask{1} << element},
                               [&] { return leaf.is_accepted(element, sprite, *middle); });
                }
            }
            leaf_box.elements = static_cast<std::uint16_t>(verdicts.undecided);
            if (verdicts.undecided != 0) {
                test_leaf(target, object, leaf_box);
            }
        };
        if (is_all_in_region && kind_ == PartKind::elements && object.is_blocker &&
            cell_square_side(object) > 0) {
            cells_.run(on, object, screen_box.child, [&](std::uint32_t leaf, const SpriteVerdicts& verdicts) {
                seen.whole_leaves.push_back({object.index, leaf, verdicts.seen});
                if (verdicts.undecided != 0) {
                    test_each({screen_box.rect, screen_box.nearest, Child::leaf(leaf), true,
                               static_cast<std::uint16_t>(verdicts.undecided)});
                }
            });
        } else if (screen_box.child.is_leaf()) {
            test_each(screen_box);
        } else {
            return Step::descend;
        }
        return Step::skip;
    }

    /// An implicit shape is seen where it wins a sample. In case it or the region is thinner than a pixel, it
    /// is also tried on its centre line, and at the middle of what its screen box shares with the region.
    void test_implicit(std::uint32_t index) {
        const TileNode& node = tile_->nodes[index];
        const ObjectView& object = tile_->objects[node.object];
        const PartRef target{index, 1};
        const auto try_at = [&](const glm::dvec2& point) {
            if (const auto hit = is_on_tile(point) && region_->contains(point)
                                     ? hit_at(context_, point, object)
                                     : std::nullopt) {
                queue_.add({{point, context_.to_screen(glm::dvec3(hit->position)).z}, &object}, target);
            }
        };
        if (const auto screen_box = context_.screen_box_of(object, area_)) {
            try_at(screen_box->rect.within(area_).center());
        }
        const ScreenPolygon center_line = context_.center_line_of(object, area_, clipper_);
        if (const auto middle = center_line.empty() ? std::nullopt : region_->middle_in(center_line)) {
            try_at(*middle);
        }
        if (!seen.is_seen(target) &&
            !each_visible_sample(context_, *tile_, node, samples_, in_region(), stop_at_first)) {
            seen.mark(target);
        }
    }

    /// Returns whether `anywhere_` answers for an object. It has no entries for the leaves of a patch of
    /// sprites.
    [[nodiscard]] bool is_cached(const ObjectView& object) const {
        return !anywhere_.empty() && !object.is_sprite();
    }

    /// A point is tested on the tile that holds it. With no occluders, any tile will do.
    [[nodiscard]] RAYPICK_INLINE bool is_on_tile(const glm::dvec2& point) const {
        return context_.blockers == 0 || tile_->pixels.contains(point);
    }

    RAYPICK_NOINLINE void test_leaf(std::uint32_t node, const ObjectView& object,
                                    const ScreenBox& screen_box) {
        const PartMask wanted = sieve_.wanted(object.shape(), screen_box.child.index());
        const Overlap overlap = wanted != 0 ? region_->overlap(screen_box.rect) : Overlap::outside;
        if (overlap == Overlap::outside) {
            return;
        }
        if (overlap == Overlap::inside && is_cached(object)) {
            seen.mark({node, anywhere_[node]});
            return;
        }

        const ViewLeaf leaf = context_.leaf_of(object, screen_box);
        LeafState state{leaf, screen_box, node, is_whole(screen_box, overlap), test_point_on(context_, leaf)};
        const bool has_faces =
            object.kind == ShapeKind::mesh && kind_ != PartKind::vertices && kind_ != PartKind::edges;
        unsigned elements =
            leaf.used & ~static_cast<unsigned>(kind_ == PartKind::elements ? seen.parts[node] | ~wanted : 0);
        for (const unsigned element :
             SetBits{has_faces || object.rules.cull != Cull::none || object.has_predicate ? elements : 0}) {
            const Side side = state.sides[element] = side_of(context_.projection, leaf, element, clipper_);
            // An edge-on face is never visible, but a query with no occluders still selects it.
            const bool is_left_out =
                has_faces && side == Side::none &&
                (context_.blockers != 0 ||
                 (kind_ == PartKind::objects && !leaf.simplex(leaf.local, element).has_area()));
            elements &= ~(unsigned{is_left_out || is_culled(object.rules.cull, side)} << element);
        }
        if (kind_ == PartKind::vertices || kind_ == PartKind::edges) {
            test_shared_parts(state, parts_of(kind_, elements) & wanted);
            return;
        }
        for (const unsigned element : SetBits{elements}) {
            if (kind_ != PartKind::objects || seen.is_wanted(object)) {
                test_part(state, element, PartMask{1} << element);
            }
        }
    }

    struct LeafState {
        const ViewLeaf& leaf;
        const ScreenBox& screen_box;
        std::uint32_t node;
        bool is_whole;  ///< Whether all of the leaf is drawn, and is in the region.
        TestPoint point;
        /// These are set for faces, and wherever the filter may need them.
        std::array<Side, leaf_capacity> sides{};
    };

    /// Faces share their vertices and edges, and each is tested once for all of them. A predicate may answer
    /// differently for each face, so it is asked for each.
    void test_shared_parts(LeafState& state, PartMask parts) {
        const auto key_of = [&](unsigned bit) {
            const Part part = Part::of(kind_, state.leaf, bit);
            const std::size_t a = state.leaf.vertex(part.element, part.corner(0));
            const std::size_t b = state.leaf.vertex(part.element, part.corner(1));
            return lesser(a, b) * leaf_capacity + greater(a, b);
        };
        std::array<std::uint8_t, 3 * leaf_capacity> keys;  // uninitialised: written before read
        std::size_t count = 0;
        for (const unsigned bit : SetBits{parts}) {
            if (state.leaf.object->has_predicate) {
                test_part(state, bit, PartMask{1} << bit);
                continue;
            }
            const std::size_t key = key_of(bit);
            keys[count] = static_cast<std::uint8_t>(key);
            count += sharers_[key] == 0 ? 1U : 0U;
            sharers_[key] |= PartMask{1} << bit;
        }
        for (std::size_t i = 0; i < count; ++i) {
            const PartMask sharers = std::exchange(sharers_[keys[i]], 0);
            test_part(state, *SetBits{sharers}, sharers);
        }
    }

    /// Tests the part with index `bit`, and applies the result to all of `parts`.
    RAYPICK_INLINE void test_part(LeafState& state, unsigned bit, PartMask parts) {
        const Part part = Part::of(kind_, state.leaf, bit);
        const PartRef target{state.node, parts};
        const bool needs_samples = part.corners == 3 && !state.leaf.object->is_blocker &&
                                   (context_.blockers != 0 || state.leaf.object->has_predicate);
        state.point.side = part.corners == 3 ? state.sides[part.element] : Side::none;
        if (!state.is_whole || state.leaf.object->has_predicate || needs_samples) {
            test_clipped_part(state, part, target, needs_samples);
            return;
        }
        const auto [a, b, c] = part.simplex(state.leaf, state.leaf.screen).corners;
        state.point.screen = part.corners == 3 ? (a + b + c) * (1.0 / 3) : (a + b) * 0.5;
        if (is_on_tile(glm::dvec2(state.point.screen))) {
            queue_.add(state.point, target);
        }
        if (part.corners == 2 && greater(std::abs(a.x - b.x), std::abs(a.y - b.y)) >= 1) {
            add_segment(state, part, target);
        }
    }

    RAYPICK_NOINLINE void test_clipped_part(LeafState& state, const Part& part, const PartRef& target,
                                            bool needs_samples) {
        const ViewLeaf& leaf = state.leaf;
        ScreenPolygon polygon = part.polygon(leaf, clipper_);
        const Rect rect = rect_of(polygon);
        const Overlap overlap = rect.overlaps(tile_area_) ? region_->overlap(rect) : Overlap::outside;
        if (overlap == Overlap::outside) {
            return;
        }
        if (overlap == Overlap::inside && is_cached(*leaf.object)) {
            seen.mark({target.node, target.parts & anywhere_[target.node]});
            return;
        }
        if (!area_.contains(rect)) {
            polygon = clipper_.clip(part.simplex(leaf, leaf.view), leaf.rounding.world, area_);
        }
        const auto middle = polygon.empty() ? std::nullopt : region_->middle_in(polygon);
        if (middle && is_on_tile(*middle)) {
            const ScreenVertex at = point_in(polygon, *middle);
            state.point.screen = at.screen();
            queue_.add(state.point, target, [&] {
                return ElementHits<T>(context_, leaf, part.element, state.sides[part.element])
                    .is_accepted(part.in_element(at.barycentric));
            });
        }
        if (middle && part.corners == 2) {
            add_segment(state, part, target);
        }
        if (middle && needs_samples && !seen.is_seen(target) &&
            !each_visible_sample(context_, *tile_, leaf, part.element, samples_, clipper_, in_region(),
                                 stop_at_first)) {
            seen.mark(target);
        }
    }

    RAYPICK_NOINLINE void add_segment(const LeafState& state, const Part& part, const PartRef& target) {
        if (const ScreenPolygon ends =
                seen.is_seen(target) ? ScreenPolygon{} : part.polygon(state.leaf, clipper_);
            ends.size() == 2) {
            queue_.add(
                {target, state.screen_box, part, state.sides[part.element], ends[0], ends[1], state.point});
        }
    }

    const RenderContext<T>& context_;
    PartKind kind_;

    Rect viewport_;
    PixelBox drawn_;
    PointQueue<T> queue_;
    CellSelection<T> cells_;
    FaceSieve<T> sieve_;
    ScreenClipper clipper_;

    // These describe the current run.
    Tile* tile_ = nullptr;
    const RegionTest* region_ = nullptr;
    std::span<const PartMask> anywhere_;
    Rect area_;         ///< The region's bounds within the viewport.
    Rect tile_area_;    ///< The part of `area_` that is on the tile.
    PixelBox samples_;  ///< The drawn samples in `tile_area_`.

    std::vector<unsigned> unseen_;
    /// For each pair of a leaf's vertices, this holds the parts that join them. It is all zero between
    /// leaves.
    std::array<PartMask, leaf_capacity * leaf_capacity> sharers_{};
};

}  // namespace raypick::detail
