// The points of objects that are nearest to the cursor on the screen, within a radius, and not hidden.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <raypick/detail/screen/tiling.hpp>
#include <raypick/detail/select/candidates.hpp>

namespace raypick::detail {

/// It tests points from the cursor outwards, so it stops as soon as one is in view.
template <Scalar T>
class NearbySearch {
public:
    /// It takes an object's index in the scene.
    using IsWanted = std::function<bool(std::uint32_t)>;

    /// `cursor` is in upright pixels, and `radius` in the cursor's units.
    NearbySearch(const Sight<T>& sight, const glm::dvec2& cursor, double radius)
        : sight_(sight),
          aim_{cursor, radius, sight.projection.pixel_in_window, viewport_rect(sight.lens.map())},
          occlusion_(sight),
          outliner_(sight.projection) {
        sight.walk_objects(aim_.area, [this](std::uint32_t index, const Footprint& footprint) {
            objects_.emplace_back(index, footprint.rect);
            return !is_crowded();
        });
    }

    [[nodiscard]] const Aim& aim() const { return aim_; }

    /// The nearest point of each wanted object, in no order, as far as `judge` lets the search go.
    std::vector<ScreenHit<T>> find(Feature feature, const IsWanted& is_wanted,
                                   const typename Findings<T>::Judge& judge) {
        return find_within(aim_.radius, feature, is_wanted, judge);
    }

    /// The nearest point of all the wanted objects.
    std::optional<ScreenHit<T>> nearest(Feature feature, const IsWanted& is_wanted) {
        const auto nearest_within = [&](double distance) {
            return nearest_of(find_within(distance, feature, is_wanted,
                                          [](const ScreenHit<T>&) { return Finding::ends_search; }));
        };
        // Drawing the whole radius of a dense mesh takes thousands of triangles, when the answer is within a
        // pixel. In a crowd, finding the objects costs as much for a few pixels as for all.
        if (const double close = aim_.pixel_diagonal();
            tile_.pixels.empty() && !is_crowded() && aim_.radius > 2 * close) {
            if (auto pick = nearest_within(close); pick && pick->distance + screen_tie <= close) {
                return pick;
            }
        }
        return nearest_within(aim_.radius);
    }

    /// Around the objects near the cursor that are wanted. It errs on the large side.
    [[nodiscard]] Rect area_of(const IsWanted& is_wanted) const {
        if (is_crowded()) {
            return aim_.area;
        }
        Rect area;
        for (const auto& [index, rect] : objects_) {
            area.grow(is_wanted(index) && sight_.is_pickable(index) ? rect : Rect{});
        }
        return area;
    }

    /// Whether a world point of no object is drawn within the radius, and in view.
    bool is_in_view(const glm::dvec3& world) {
        const Projection& projection = sight_.projection;
        const glm::dvec3 view = projection.world_to_view.apply(world);
        if (!projection.keeps(view, section_rounding_steps * epsilon<T> * largest_magnitude(world))) {
            return false;
        }
        std::array points{TestPoint{projection.project(view)}};
        const glm::dvec2 at(points[0].screen);
        if (!aim_.viewport.contains(at) || aim_.distance_to(at) > aim_.radius) {
            return false;
        }
        draw(Tiling(all_pixels().touched_by(aim_.area), all_pixels().touched_by({at, at}))[0]);
        if (occlusion_.is_behind_samples(tile_, points[0].screen)) {
            return false;
        }
        occlusion_.run(tile_, points);
        return !points[0].is_hidden;
    }

private:
    /// With no more objects than this near the cursor, a search that wants none of them draws nothing. In a
    /// crowd, drawing is the quicker way to find out.
    static constexpr std::size_t most_listed_objects = 32;
    /// Points are tested a few at a time, since the first is most often in view, and then ever more.
    static constexpr std::size_t first_batch = 2;

    [[nodiscard]] bool is_crowded() const { return objects_.size() > most_listed_objects; }

    void draw(const PixelBox& pixels) {
        if (tile_.pixels.first != pixels.first || tile_.pixels.last != pixels.last) {
            TilePainter<T>(sight_, tile_, Listing::subtrees).draw(pixels);
        }
    }

    std::vector<ScreenHit<T>> find_within(double distance, Feature feature, const IsWanted& is_wanted,
                                          const typename Findings<T>::Judge& judge) {
        Findings<T> findings(distance, judge);
        const Tiling tiling(all_pixels().touched_by(aim_.area_within(distance)),
                            all_pixels().touched_by(area_of(is_wanted)));
        // The tile under the cursor goes first, and most likely leaves the others out of reach.
        for (const bool is_under_cursor : {true, false}) {
            for (std::uint64_t number = 0; number < tiling.size(); ++number) {
                if (tiling[number].contains(aim_.cursor) == is_under_cursor &&
                    aim_.distance_to(tiling[number].rect()) <= findings.limit() + aim_.pixel_diagonal()) {
                    draw(tiling[number]);
                    search_tile(feature, is_wanted, findings);
                }
            }
        }
        return findings.picks();
    }

    void search_tile(Feature feature, const IsWanted& is_wanted, Findings<T>& findings) {
        findings.move_to(tile_);
        Candidates<T> candidates(sight_, aim_, feature, tile_, occlusion_, findings);
        for (const Patch& patch : tile_.patches) {
            if (const ObjectView& object = tile_.objects[patch.object];
                object.is_pickable && is_wanted(object.index)) {
                candidates.add_box(patch);
            }
        }
        std::vector<std::uint32_t> batch;
        std::vector<TestPoint> points;
        for (std::size_t size = first_batch; size == first_batch || !batch.empty();
             size = lesser(2 * size, PointTree::capacity)) {
            batch.clear();
            points.clear();
            for (std::uint32_t number = 0; batch.size() < size && (number = candidates.next()) != no_index;) {
                batch.push_back(number);
                points.push_back(candidates[number].point);
            }
            occlusion_.run(tile_, points);
            for (std::size_t i = 0; i < batch.size(); ++i) {
                if (points[i].is_hidden || !offer(candidates[batch[i]], findings)) {
                    candidates.add_steps(batch[i]);
                }
            }
        }
    }

    /// Takes a candidate that is in view. False if the filter refuses it.
    bool offer(const typename Candidates<T>::Candidate& candidate, Findings<T>& findings) {
        const ObjectView& object = tile_.objects[candidate.object];
        const glm::dvec2 at(candidate.point.screen);
        if (aim_.distance_to(at) > findings.limit_for(candidate.object)) {
            return true;
        }
        ScreenHit<T> pick{{}, sight_.lens.map().upright_to_window(at), aim_.distance_to(at)};
        if (candidate.hit) {
            static_cast<SceneHit<T>&>(pick) = *candidate.hit;
        } else {
            const ViewLeaf leaf = sight_.leaf_of(object, candidate.leaf);
            ElementHits<T> hits(sight_, leaf, candidate.part.element,
                                side_of(sight_.projection, leaf, candidate.part.element, outliner_));
            static_cast<SceneHit<T>&>(pick) = hits.at(candidate.part.in_element(candidate.barycentric));
            if (!is_finite(pick.position) || !is_finite(pick.normal) || !accepts(sight_.filter, pick)) {
                return false;
            }
        }
        findings.add(candidate.object, pick);
        return true;
    }

    const Sight<T>& sight_;
    Aim aim_;
    OcclusionTest<T> occlusion_;
    Outliner outliner_;
    std::vector<std::pair<std::uint32_t, Rect>> objects_;  ///< Those near the cursor, unless it `is_crowded`.
    Tile tile_;  ///< The last that was drawn. Any ordinary radius has only one, which serves every search.
};

}  // namespace raypick::detail
