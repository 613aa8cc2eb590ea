// Finds the visible points of objects that are nearest to the cursor on the screen, within a radius.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <raypick/detail/screen/draw.hpp>
#include <raypick/detail/screen/tiling.hpp>
#include <raypick/detail/select/candidates.hpp>

namespace raypick::detail {

/// A point of an outline is shared by a face that shows and by one that is turned the other way behind it.
/// Returns the hit on the one that shows, which rays just inside the outline find.
template <Scalar T>
ScreenHit<T> on_near_side(const RenderContext<T>& context, ScreenHit<T> pick) {
    // The first ray is clear of rounding, and each later one is this many times nearer to the outline.
    constexpr double closer = 8;
    constexpr int max_rays = 4;
    if (pick.inwards == glm::dvec2(0)) {
        return pick;
    }
    const ObjectView object = context.view_of(pick.object.index);
    const glm::dvec2 on_outline = context.lens.map().to_upright(pick.window);
    const bool was_front_facing = pick.front_facing;
    glm::dvec2 step = max_point_margin * pick.inwards;
    for (int ray = 0; ray < max_rays; ++ray, step /= closer) {
        const auto drawn = hit_at(context, on_outline + step, object);
        if (!drawn || (drawn->front_facing == was_front_facing && !drawn->is_cap)) {
            break;
        }
        pick = {*drawn, pick.window, pick.distance};
    }
    return pick;
}

/// The search tests points from the cursor outwards, so it can stop as soon as one is visible.
template <Scalar T>
class RadiusSearch {
public:
    /// The argument is an object's index in the scene.
    using IsWanted = std::function<bool(std::uint32_t)>;

    /// `cursor` is in upright pixels, and `radius` in cursor units.
    RadiusSearch(const RenderContext<T>& context, const glm::dvec2& cursor, double radius)
        : context_(context),
          aperture_{cursor, radius, context.projection.pixel_in_window, viewport_rect(context.lens.map())},
          occlusion_(context),
          clipper_(context.projection) {
        context.walk_objects(aperture_.area, [this](std::uint32_t index, const ScreenBox& screen_box) {
            objects_.emplace_back(index, screen_box.rect);
            return !is_crowded();
        });
    }

    [[nodiscard]] const PickAperture& aperture() const { return aperture_; }

    /// Returns the nearest point of each wanted object, in no particular order, as far out as `classify` lets
    /// the search go.
    std::vector<ScreenHit<T>> find(const Sought& sought, const IsWanted& is_wanted,
                                   const typename NearestHits<T>::Classifier& classify) {
        return find_within(aperture_.radius, sought, is_wanted, classify);
    }

    /// Returns the nearest point on any of the wanted objects that `classify` does not drop.
    std::optional<ScreenHit<T>> nearest(
        const Sought& sought, const IsWanted& is_wanted,
        const typename NearestHits<T>::Classifier& classify = [](const ScreenHit<T>&) {
            return HitAction::keep_and_stop;
        }) {
        const auto nearest_within = [&](double distance) {
            return nearest_of(find_within(distance, sought, is_wanted, classify));
        };
        // A dense mesh has thousands of triangles in the radius, and yet its answer is within a pixel, so
        // that much is searched first. Among many objects this saves nothing, since finding them costs as
        // much for a few pixels as for all.
        if (const double close = aperture_.pixel_diagonal();
            tile_.pixels.empty() && !is_crowded() && aperture_.radius > min_radius_ratio * close) {
            if (auto pick = nearest_within(close); pick && pick->distance + distance_tolerance <= close) {
                return pick;
            }
        }
        return nearest_within(aperture_.radius);
    }

    /// Returns the hit that is nearest to the cursor. Of two that are as near, it is the one drawn in front.
    [[nodiscard]] std::optional<ScreenHit<T>> nearest_of(const std::vector<ScreenHit<T>>& picks) const {
        std::optional<ScreenHit<T>> best;
        for (const ScreenHit<T>& pick : picks) {
            const bool is_as_near = best && std::abs(pick.distance - best->distance) <= distance_tolerance;
            best = !best || (is_as_near ? hit_order().is_drawn_over(pick, *best)
                                        : pick.distance < best->distance)
                       ? pick
                       : best;
        }
        return best ? std::optional(on_near_side(context_, *best)) : std::nullopt;
    }

    /// Returns a conservative rectangle around the wanted objects near the cursor. It leaves out those whose
    /// faces tell that they have no such feature within `distance`.
    [[nodiscard]] Rect area_of(const IsWanted& is_wanted, Feature feature = Feature::anywhere,
                               double distance = 0) const {
        if (is_crowded()) {
            return aperture_.area;
        }
        Rect area;
        for (const auto& [index, rect] : objects_) {
            area.grow(is_wanted(index) && context_.is_pickable(index) && may_have(index, feature, distance)
                          ? rect
                          : Rect{});
        }
        return area;
    }

    /// Draws each tile that has some of `wanted` within `distance` of the cursor, and calls `visit(tile)`.
    /// `limit()` says how far from the cursor the caller is still looking, which may shrink as it goes.
    template <class Limit, class Visit>
    void each_tile(double distance, const Rect& wanted, Limit limit, Visit visit) {
        const Tiling tiling(all_pixels().touched_by(aperture_.area_within(distance)),
                            all_pixels().touched_by(wanted));
        // The tile under the cursor goes first, since a hit there usually rules out the others.
        for (const bool is_under_cursor : {true, false}) {
            for (std::uint64_t number = 0; number < tiling.size(); ++number) {
                if (tiling[number].contains(aperture_.cursor) == is_under_cursor &&
                    aperture_.distance_to(tiling[number].rect()) <= limit() + aperture_.pixel_diagonal()) {
                    draw(tiling[number]);
                    visit(tile_);
                }
            }
        }
    }

    /// Returns whether a point of the tile that `each_tile` is visiting can be seen.
    bool is_visible(const TestPoint& point) {
        if (occlusion_.is_behind_samples(tile_, point.drawn())) {
            return false;
        }
        std::array points{point};
        occlusion_.run(tile_, points);
        return !points[0].is_hidden;
    }

private:
    /// Up to this many objects near the cursor are listed, so that a search that wants none of them draws
    /// nothing. With more, drawing is the quicker way to find out. The value is tuned.
    static constexpr std::size_t max_listed_objects = 32;
    /// The first batch has this many points, since the nearest is usually visible. Each later batch is twice
    /// as large, to share the cost of the occlusion test.
    static constexpr std::size_t first_batch = 2;
    /// The one-pixel search is tried first only if the radius is this many times larger. Otherwise it saves
    /// too little to make up for drawing twice when it fails.
    static constexpr double min_radius_ratio = 2;

    [[nodiscard]] bool is_crowded() const { return objects_.size() > max_listed_objects; }

    [[nodiscard]] bool may_have(std::uint32_t index, Feature feature, double distance) const {
        if (deciding_faces(context_.scene.shape_of(index), feature) == nullptr) {
            return true;
        }
        const ObjectView object = context_.view_of(index);
        const Rect area = aperture_.area_within(distance);
        const auto is_wanted = [&](const ScreenBox& screen_box) {
            return may_offer(context_, object, screen_box, feature) &&
                   aperture_.distance_to(screen_box.rect) <= distance;
        };
        return !context_.walk_leaves(object, area, {{aperture_.cursor, aperture_.cursor}, 0, Child::node(0)},
                                     is_wanted, [](const ScreenBox&) { return false; });
    }

    [[nodiscard]] HitOrder<T> hit_order() const {
        return {*context_.ray_at(aperture_.cursor), context_.scene, context_.depth_tolerance};
    }

    void draw(const PixelBox& pixels) {
        if (tile_.pixels.first != pixels.first || tile_.pixels.last != pixels.last) {
            TileRenderer<T>(context_, tile_, NodeGranularity::subtrees).draw(pixels);
        }
    }

    std::vector<ScreenHit<T>> find_within(double distance, const Sought& sought, const IsWanted& is_wanted,
                                          const typename NearestHits<T>::Classifier& classify) {
        NearestHits<T> nearest_hits(distance, classify);
        each_tile(
            distance, area_of(is_wanted, sought.feature, distance),
            [&nearest_hits] { return nearest_hits.limit(); },
            [&](Tile&) { search_tile(sought, is_wanted, nearest_hits); });
        return nearest_hits.picks();
    }

    void search_tile(const Sought& sought, const IsWanted& is_wanted, NearestHits<T>& nearest_hits) {
        nearest_hits.move_to(tile_);
        Candidates<T> candidates(context_, aperture_, sought, tile_, occlusion_, nearest_hits);
        for (const TileNode& node : tile_.nodes) {
            if (const ObjectView& object = tile_.objects[node.object];
                object.is_pickable && is_wanted(object.index)) {
                candidates.add_box(node);
            }
        }
        std::vector<std::uint32_t> batch;
        std::vector<TestPoint> points;
        std::optional<TestPoint> visible;  // This is the last point that proved visible.
        for (std::size_t size = first_batch; size == first_batch || !batch.empty();
             size = lesser(2 * size, PointTree::capacity)) {
            batch.clear();
            points.clear();
            for (std::uint32_t number = 0; batch.size() < size && (number = candidates.next()) != no_index;) {
                // Each of a fan's thousands of edges offers a point at its hub, and one test serves them all.
                if (!candidates[number].is_visible &&
                    (!visible || !is_same_place(*visible, candidates[number].point))) {
                    batch.push_back(number);
                    points.push_back(candidates[number].point);
                } else if (!offer(candidates[number], nearest_hits)) {
                    candidates.add_steps(number);
                }
            }
            occlusion_.run(tile_, points);
            for (std::size_t i = 0; i < batch.size(); ++i) {
                visible = points[i].is_hidden ? visible : points[i];
                if (points[i].is_hidden || !offer(candidates[batch[i]], nearest_hits)) {
                    candidates.add_steps(batch[i]);
                }
            }
        }
    }

    /// Returns whether two points are drawn alike and coincide, across the screen and in depth, where depth
    /// is measured in pixel widths. The limit is the most that two points within `distance_tolerance` of the
    /// cursor can differ.
    [[nodiscard]] bool is_same_place(const TestPoint& a, const TestPoint& b) const {
        const Projection& projection = context_.projection;
        const double z_per_pixel = projection.pixel_size * projection.inverse_w_at(a.screen.z);
        return a.object->order == b.object->order && a.object->is_overlay == b.object->is_overlay &&
               largest_magnitude((a.screen - b.screen) / glm::dvec3(1, 1, z_per_pixel)) <=
                   2 * distance_tolerance;
    }

    /// Records a candidate that is visible. Returns false if the mask or the filter refuses it.
    bool offer(const typename Candidates<T>::Candidate& candidate, NearestHits<T>& nearest_hits) {
        const ObjectView& object = tile_.objects[candidate.object];
        const glm::dvec2 at(candidate.point.screen);
        if (aperture_.distance_to(at) > nearest_hits.limit_for(candidate.object)) {
            return true;
        }
        const auto hit = candidate.hit ? candidate.hit
                                       : accepted_hit(context_, context_.leaf_of(object, candidate.leaf),
                                                      candidate.element, candidate.barycentric, clipper_);
        if (hit) {
            nearest_hits.add(candidate.object, {*hit, context_.lens.map().upright_to_window(at),
                                                aperture_.distance_to(at), candidate.inwards});
        }
        return hit.has_value();
    }

    const RenderContext<T>& context_;
    PickAperture aperture_;
    OcclusionTest<T> occlusion_;
    ScreenClipper clipper_;
    /// The objects near the cursor. The list is incomplete if `is_crowded`.
    std::vector<std::pair<std::uint32_t, Rect>> objects_;
    /// The tile that was drawn last. An ordinary radius has only one, which serves every search.
    Tile tile_;
};

}  // namespace raypick::detail
