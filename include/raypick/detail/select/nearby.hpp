// The points of objects that are nearest to the cursor on the screen, within a radius, and not hidden.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/screen/draw.hpp>
#include <raypick/detail/screen/occlusion.hpp>
#include <raypick/detail/screen/shown.hpp>
#include <raypick/detail/screen/tiling.hpp>
#include <raypick/detail/select/part.hpp>
#include <raypick/select/pick_result.hpp>

namespace raypick::detail {

/// Distances from the cursor that differ by less than this, in its units, are equal. The nearer in depth then
/// wins.
inline constexpr double screen_tie = 1e-3;

template <Scalar T>
bool is_nearer(const Pick<T>& a, const Pick<T>& b) {
    return std::abs(a.distance - b.distance) > screen_tie ? a.distance < b.distance : comes_before(a, b);
}

/// The nearest of some picks.
template <Scalar T>
std::optional<Pick<T>> nearest_of(const std::vector<Pick<T>>& picks) {
    std::optional<Pick<T>> nearest;
    for (const Pick<T>& pick : picks) {
        nearest = !nearest || is_nearer(pick, *nearest) ? pick : nearest;
    }
    return nearest;
}

/// The part of an element that a search is for. `anywhere` includes the inside of a face.
enum class Feature { anywhere, edges, corners, midpoints };

/// What the point that is found on an object means for the rest of the search.
enum class Finding {
    ends_search,  ///< Nothing further from the cursor is wanted.
    is_kept,
    is_dropped,
};

/// It goes through the boxes and points within the radius from the cursor outwards, so it stops as soon as a
/// point is in view.
template <Scalar T>
class NearbySearch {
public:
    /// `cursor` is in upright pixels, and `radius` in the cursor's units.
    NearbySearch(const Sight<T>& sight, const glm::dvec2& cursor, double radius)
        : sight_(sight),
          cursor_(cursor),
          radius_(radius),
          scale_(sight.projection.pixel_in_window),
          viewport_(viewport_rect(sight.lens.map())),
          // A sample a pixel outside the radius may show a surface whose boundary is inside it.
          area_(Rect{cursor - radius / scale_, cursor + radius / scale_}.padded(1).within(viewport_)),
          occlusion_(sight),
          outliner_(sight.projection) {
        sight.walk_objects(area_, [this](std::uint32_t index, const Footprint& footprint) {
            objects_.emplace_back(index, footprint.rect);
            return objects_.size() <= most_listed_objects;
        });
    }

    /// The nearest point of each object that `is_wanted(index)`, in no order, as far as `judge(pick)` lets
    /// the search go. That hears of each object once.
    std::vector<Pick<T>> find(Feature feature, const std::function<bool(std::uint32_t)>& is_wanted,
                              const std::function<Finding(const Pick<T>&)>& judge) {
        feature_ = feature;
        judge_ = &judge;
        limit_ = radius_;
        found_.clear();
        const Rect wanted_area = area_of(is_wanted);
        const PixelBox pixels = all_pixels().touched_by(area_);
        const Tiling tiling(pixels, all_pixels().touched_by(wanted_area));
        // The tile under the cursor goes first, and most likely leaves the others out of reach.
        for (const bool is_under_cursor : {true, false}) {
            for (std::uint64_t number = 0; number < tiling.size(); ++number) {
                if (tiling[number].contains(cursor_) == is_under_cursor &&
                    distance_to(tiling[number].rect()) <= limit_ + pixel_diagonal()) {
                    search_tile(tiling[number], is_wanted);
                }
            }
        }
        std::vector<Pick<T>> picks;
        for (const Found& found : found_) {
            if (found.finding != Finding::is_dropped) {
                picks.push_back(found.pick);
            }
        }
        return picks;
    }

    /// The nearest point of all the objects that `is_wanted(index)`.
    std::optional<Pick<T>> nearest(Feature feature, const std::function<bool(std::uint32_t)>& is_wanted) {
        return nearest_of(find(feature, is_wanted, [](const Pick<T>&) { return Finding::ends_search; }));
    }

    /// Around the objects near the cursor that are wanted. It errs on the large side.
    [[nodiscard]] Rect area_of(const std::function<bool(std::uint32_t)>& is_wanted) const {
        if (objects_.size() > most_listed_objects) {
            return area_;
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
        if (!viewport_.contains(at) || distance_to(at) > radius_) {
            return false;
        }
        draw(Tiling(all_pixels().touched_by(area_), all_pixels().touched_by({at, at}))[0]);
        if (occlusion_.is_behind_samples(tile_, points[0].screen)) {
            return false;
        }
        occlusion_.run(tile_, points);
        return !points[0].is_hidden;
    }

    /// From the cursor, in its units.
    [[nodiscard]] double distance_to(const glm::dvec2& point) const {
        return glm::length((point - cursor_) * scale_);
    }

private:
    /// With no more objects than this near the cursor, a search that wants none of them draws nothing. In a
    /// crowd, drawing is the quicker way to find out.
    static constexpr std::size_t most_listed_objects = 32;
    /// Points are tested a few at a time, since the first is most often in view, and then ever more.
    static constexpr std::size_t first_batch = 2;
    /// An edge whose nearest point is hidden is tried at steps of this many of the cursor's units, or for a
    /// large radius at this many steps each way.
    static constexpr double edge_step = 0.5;
    static constexpr int most_edge_steps = 32;
    /// Halving the way from a sample to the cursor this many times finds a boundary to a thousandth of the
    /// radius.
    static constexpr int bisections = 10;

    /// A point that may be the answer.
    struct Candidate {
        std::uint32_t object;  ///< On the tile.
        TestPoint point;
        std::optional<SceneHit<T>> hit = {};  ///< If a ray found it. If not, it is on this part of this leaf:
        Footprint leaf = {};
        Part part = {};
        glm::dvec2 barycentric{0};
        /// If it is the nearest point of an edge: that edge's ends, and how far along it is.
        std::optional<std::array<ScreenCorner, 2>> edge = {};
        double part_of_edge = 0;
    };

    /// A box to open, or a point to test.
    struct Entry {
        double distance;
        std::uint32_t index;  ///< In `boxes_` or `candidates_`.
        bool is_box;

        static bool is_farther(const Entry& a, const Entry& b) { return a.distance > b.distance; }
    };

    struct Found {
        Pick<T> pick;
        Finding finding;
    };

    [[nodiscard]] double distance_to(const Rect& rect) const {
        return distance_to(clamped(cursor_, rect.lo, rect.hi));
    }
    [[nodiscard]] double pixel_diagonal() const { return glm::length(scale_); }

    /// How far from the cursor a point of one of the tile's objects may be and still matter.
    [[nodiscard]] double limit_for(std::uint32_t object) const {
        if (found_on_tile_[object] == no_index) {
            return limit_;
        }
        const Found& found = found_[found_on_tile_[object]];
        return found.finding == Finding::is_dropped ? -1 : lesser(limit_, found.pick.distance + screen_tie);
    }

    void draw(const PixelBox& pixels) {
        if (tile_.pixels.empty() || tile_.pixels.first != pixels.first) {
            TilePainter<T>(sight_, tile_, Listing::subtrees).draw(pixels);
        }
    }

    void search_tile(const PixelBox& pixels, const std::function<bool(std::uint32_t)>& is_wanted) {
        draw(pixels);
        heap_.clear();
        boxes_.clear();
        candidates_.clear();
        found_on_tile_.assign(tile_.objects.size(), no_index);
        for (std::uint32_t object = 0; object < tile_.objects.size() && !found_.empty(); ++object) {
            for (std::uint32_t i = 0; i < found_.size(); ++i) {
                found_on_tile_[object] =
                    found_[i].pick.object.index == tile_.objects[object].index ? i : found_on_tile_[object];
            }
        }
        for (const Patch& patch : tile_.patches) {
            if (const ObjectView& object = tile_.objects[patch.object];
                object.is_pickable && is_wanted(object.index)) {
                add_box(patch);
            }
        }
        for (std::size_t size = first_batch; fill_batch(size); size = lesser(2 * size, PointTree::capacity)) {
            occlusion_.run(tile_, points_);
            for (std::size_t i = 0; i < points_.size(); ++i) {
                if (points_[i].is_hidden || !offer(candidates_[batch_[i]])) {
                    add_steps(batch_[i]);
                }
            }
        }
    }

    /// Takes the next points that the samples round them do not hide. False if there are none.
    bool fill_batch(std::size_t size) {
        batch_.clear();
        points_.clear();
        while (points_.size() < size && !heap_.empty() && heap_.front().distance <= limit_) {
            std::pop_heap(heap_.begin(), heap_.end(), Entry::is_farther);
            const Entry entry = heap_.back();
            heap_.pop_back();
            if (entry.distance >
                limit_for(entry.is_box ? boxes_[entry.index].object : candidates_[entry.index].object)) {
                continue;
            }
            if (entry.is_box) {
                open(Patch(boxes_[entry.index]));
            } else if (may_be_seen(candidates_[entry.index].point.screen)) {
                batch_.push_back(entry.index);
                points_.push_back(candidates_[entry.index].point);
            } else {
                add_steps(entry.index);
            }
        }
        return !points_.empty();
    }

    bool may_be_seen(const glm::dvec3& screen) {
        return tile_.pixels.contains(glm::dvec2(screen)) && !occlusion_.is_behind_samples(tile_, screen);
    }
    bool may_be_seen(const Rect& rect, double nearest) {
        return sight_.blockers == 0 || !samples_hide(sight_.projection, tile_.canvas, rect, nearest);
    }

    void push(const Entry& entry) {
        heap_.push_back(entry);
        std::push_heap(heap_.begin(), heap_.end(), Entry::is_farther);
    }

    void add_box(const Patch& patch) {
        if (const double distance = distance_to(patch.footprint.rect); distance <= limit_) {
            push({distance, static_cast<std::uint32_t>(boxes_.size()), true});
            boxes_.push_back(patch);
        }
    }

    void add(const Candidate& candidate) {
        if (const double distance = distance_to(glm::dvec2(candidate.point.screen)); distance <= limit_) {
            push({distance, static_cast<std::uint32_t>(candidates_.size()), false});
            candidates_.push_back(candidate);
        }
    }

    void open(const Patch& patch) {
        const ObjectView& object = tile_.objects[patch.object];
        if (object.kind == ShapeKind::implicit) {
            open_implicit(patch);
        } else if (patch.footprint.child.is_leaf()) {
            open_leaf(patch);
        } else {
            const auto may_matter = [this](const Footprint& child) {
                return distance_to(child.rect) <= limit_ && may_be_seen(child.rect, child.nearest);
            };
            sight_.walk_tree(object, area_, patch.footprint, may_matter, [&](const Footprint& child) {
                add_box({child, patch.object});
                return Step::skip;
            });
        }
    }

    void open_leaf(const Patch& patch) {
        const ObjectView& object = tile_.objects[patch.object];
        ViewLeaf leaf = sight_.leaf_of(object, patch.footprint);
        if (sight_.blockers != 0 && is_long(patch.footprint.rect)) {
            sift(sight_.projection, tile_.canvas, leaf, outliner_, Sifting::thorough);
        }
        const unsigned corners = corner_count(object.kind);
        Candidate candidate{patch.object, test_point_on(sight_, leaf), std::nullopt, patch.footprint};
        // For each vertex, one bit for each that it has been paired with. A predicate is asked for every
        // face.
        std::array<unsigned, leaf_capacity> tried{};
        for (const unsigned element : SetBits{leaf.used}) {
            candidate.part = {element, 0, corners};
            if (corners == 3 && !may_show(leaf, candidate.part)) {
                continue;
            }
            if (feature_ == Feature::anywhere && corners == 3) {
                open_face(leaf, candidate);
                continue;
            }
            const unsigned size = feature_ == Feature::corners ? 1 : lesser(corners, 2U);
            for (unsigned corner = 0; corner < (size == corners ? 1 : corners); ++corner) {
                candidate.part = {element, corner, size};
                const std::size_t a = leaf.vertex(element, candidate.part.corner(0));
                const std::size_t b = leaf.vertex(element, candidate.part.corner(1));
                if (corners < 3 || sight_.filter.accept || (tried[a] >> b & 1U) == 0) {
                    tried[a] |= 1U << b;
                    tried[b] |= 1U << a;
                    open_part(leaf, candidate);
                }
            }
        }
    }

    bool may_show(const ViewLeaf& leaf, const Part& face) {
        const Side side = side_of(sight_.projection, leaf, face.element, outliner_);
        if (side == Side::none &&
            (feature_ == Feature::anywhere || !leaf.simplex(leaf.local, face.element).has_area())) {
            return false;
        }
        return !is_culled(leaf.object->cull, side);
    }

    /// A vertex, a midpoint or an edge.
    void open_part(const ViewLeaf& leaf, Candidate candidate) {
        Simplex view = candidate.part.simplex(leaf, leaf.view);
        if (feature_ == Feature::midpoints) {
            candidate.barycentric = candidate.part.center();
            view = {{view.at(candidate.barycentric), view.at(candidate.barycentric),
                     view.at(candidate.barycentric)},
                    1};
        }
        const Outline outline = outline_in_viewport(leaf, view);
        if (outline.size() == 1) {
            candidate.point.screen = outline[0].screen();
            add(candidate);
        } else if (outline.size() == 2) {
            add_edge(candidate, outline[0], outline[1]);
        }
    }

    Outline outline_in_viewport(const ViewLeaf& leaf, const Simplex& view) {
        if (leaf.is_unclipped()) {
            const auto& [a, b, c] = view.corners;
            const Projection& projection = sight_.projection;
            const Outline whole = outliner_.whole(
                view, {{projection.project(a), projection.project(b), projection.project(c)}});
            if (viewport_.contains(rect_of(whole))) {
                return whole;
            }
        }
        return outliner_.clip(view, leaf.rounding.world, viewport_);
    }

    /// A face that is not under the cursor is nearest to it on its outline, unless a predicate cuts some of
    /// it away.
    void open_face(const ViewLeaf& leaf, const Candidate& face) {
        const Outline outline = outline_in_viewport(leaf, leaf.simplex(leaf.view, face.part.element));
        for (std::size_t i = 0; i < outline.size(); ++i) {
            add_edge(face, outline[i], outline[(i + 1) % outline.size()]);
        }
        if (!outline.empty() && TilePainter<T>::needs_canvas(sight_) &&
            (sight_.filter.accept || is_large(outline))) {
            add_nearest_sample(face.object, [&](const PixelBox& pixels, auto wanted, auto visit) {
                each_shown_sample(sight_, tile_, leaf, face.part.element, pixels, outliner_, wanted, visit);
            });
        }
    }

    /// Whether a face can have samples that are far from its outline, where something else has stopped hiding
    /// it.
    static bool is_large(Outline outline) { return std::abs(signed_area(outline)) > block_samples; }

    void add_edge(Candidate candidate, const ScreenCorner& from, const ScreenCorner& to) {
        // An edge that points at the eye is a dot, and shows its near end.
        const bool is_dot = glm::length((to.point - from.point) * scale_) < screen_tie;
        candidate.part_of_edge = is_dot
                                     ? (to.z < from.z ? 1 : 0)
                                     : closest_part(cursor_ * scale_, from.point * scale_, to.point * scale_);
        const ScreenCorner nearest = along(from, to, candidate.part_of_edge);
        if (distance_to(nearest.point) > limit_ ||
            !may_be_seen(Rect{lesser(from.point, to.point), greater(from.point, to.point)},
                         lesser(from.z, to.z))) {
            return;
        }
        candidate.point.screen = nearest.screen();
        candidate.barycentric = nearest.barycentric;
        candidate.edge = {from, to};
        add(candidate);
    }

    /// After the nearest point of an edge has failed, adds the points on either side of it.
    void add_steps(std::uint32_t failed) {
        if (!candidates_[failed].edge) {
            return;
        }
        Candidate candidate = candidates_[failed];
        const auto [from, to] = *std::exchange(candidate.edge, std::nullopt);
        const double stride = greater(edge_step, radius_ / most_edge_steps) /
                              greater(glm::length((to.point - from.point) * scale_), screen_tie);
        for (const double step : {stride, -stride}) {
            for (int count = 1; count <= 2 * most_edge_steps; ++count) {
                const double part = candidate.part_of_edge + count * step;
                const ScreenCorner at = along(from, to, clamped(part, 0.0, 1.0));
                if (part < 0 || part > 1 || distance_to(at.point) > limit_for(candidate.object)) {
                    break;
                }
                if (may_be_seen(at.screen())) {
                    candidate.point.screen = at.screen();
                    candidate.barycentric = at.barycentric;
                    add(candidate);
                }
            }
        }
    }

    /// It is found at its samples, and at its centre and along its middle in case it is thinner than a pixel.
    void open_implicit(const Patch& patch) {
        const ObjectView& object = tile_.objects[patch.object];
        if (const glm::dvec3 center = object.to_view.apply(object.shape().bounds.center());
            sight_.projection.keeps(center, 0)) {
            add_by_ray(patch.object, glm::dvec2(sight_.projection.project(center)));
        }
        if (const Outline skeleton = sight_.skeleton_of(object, area_, outliner_); !skeleton.empty()) {
            add_by_ray(patch.object, closest_in(skeleton, cursor_, scale_));
        }
        add_nearest_sample(patch.object, [&](const PixelBox& pixels, auto wanted, auto visit) {
            each_shown_sample(sight_, tile_, patch, pixels, wanted, visit);
        });
    }

    /// `search(pixels, wanted, visit)` is a call of `each_shown_sample`. The surface's boundary is somewhere
    /// between the nearest of its samples and the cursor.
    template <class Search>
    void add_nearest_sample(std::uint32_t object, Search search) {
        std::optional<glm::dvec2> nearest;
        double reach = limit_for(object) + pixel_diagonal();
        const auto wanted = [&](const glm::ivec2& block) {
            return distance_to(PixelBox{block, block + block_side - 1}.rect()) <= reach ? all_samples : 0;
        };
        search(tile_.pixels.within(drawn_pixels(sight_.lens.map())), wanted, [&](const glm::dvec2& point) {
            if (distance_to(point) < reach) {
                reach = distance_to(point);
                nearest = point;
            }
            return true;
        });
        if (!nearest) {
            return;
        }
        add_by_ray(object, *nearest);
        glm::dvec2 outside = cursor_;
        for (int i = 0; i < bisections; ++i) {
            const glm::dvec2 middle = (*nearest + outside) / 2.0;
            (sight_.hit_at(middle, tile_.objects[object].index) ? *nearest : outside) = middle;
        }
        add_by_ray(object, *nearest);
    }

    void add_by_ray(std::uint32_t object, const glm::dvec2& point) {
        const ObjectView& view = tile_.objects[object];
        if (const auto hit = distance_to(point) <= limit_ && viewport_.contains(point)
                                 ? sight_.hit_at(point, view.index)
                                 : std::nullopt) {
            add({object, {{point, sight_.to_screen(glm::dvec3(hit->position)).z}, &view}, hit});
        }
    }

    /// Takes a candidate that is in view. False if the filter refuses it.
    bool offer(const Candidate& candidate) {
        const ObjectView& object = tile_.objects[candidate.object];
        const glm::dvec2 at(candidate.point.screen);
        if (distance_to(at) > limit_for(candidate.object)) {
            return true;
        }
        Pick<T> pick{{}, element_kind(object.kind), sight_.lens.map().upright_to_window(at), distance_to(at)};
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
        std::uint32_t& place = found_on_tile_[candidate.object];
        if (place == no_index) {
            place = static_cast<std::uint32_t>(found_.size());
            found_.push_back({pick, (*judge_)(pick)});
        } else if (is_nearer(pick, found_[place].pick)) {
            found_[place].pick = pick;
        }
        if (found_[place].finding == Finding::ends_search) {
            limit_ = lesser(limit_, pick.distance + screen_tie);
        }
        return true;
    }

    static ElementKind element_kind(ShapeKind kind) {
        return kind == ShapeKind::points
                   ? ElementKind::point
                   : (kind == ShapeKind::lines ? ElementKind::line : ElementKind::surface);
    }

    const Sight<T>& sight_;
    glm::dvec2 cursor_;
    double radius_;
    glm::dvec2 scale_;  ///< From pixels to the cursor's units.
    Rect viewport_;
    Rect area_;
    OcclusionTest<T> occlusion_;
    Outliner outliner_;
    std::vector<std::pair<std::uint32_t, Rect>> objects_;
    Tile tile_;  ///< The last that was drawn. Any ordinary radius has only one, which serves every search.

    // Of the current search.
    Feature feature_ = Feature::anywhere;
    const std::function<Finding(const Pick<T>&)>* judge_ = nullptr;
    double limit_ = 0;
    std::vector<Found> found_;
    std::vector<std::uint32_t> found_on_tile_;  ///< For each of the tile's objects, its place in `found_`.
    std::vector<Entry> heap_;
    std::vector<Patch> boxes_;
    std::vector<Candidate> candidates_;
    std::vector<std::uint32_t> batch_;  ///< Places in `candidates_`, one for each of `points_`.
    std::vector<TestPoint> points_;
};

}  // namespace raypick::detail
