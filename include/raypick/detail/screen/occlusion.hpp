// The one place that decides whether a point is hidden.
//
// A point is hidden if a surface covers it and is in front of it by more than rounding, or if the four
// samples round it are all well in front of it. The points between samples are rasterised exactly, a batch at
// a time, as in Johnson, Lee, Burns and Mark, "The Irregular Z-Buffer" (2005).
#pragma once

#include <optional>
#include <vector>

#include <raypick/detail/screen/implicit.hpp>
#include <raypick/detail/screen/occluders.hpp>
#include <raypick/detail/screen/point_tree.hpp>
#include <raypick/detail/screen/sift.hpp>

namespace raypick::detail {

/// A point to ask about, and what it lies on.
struct TestPoint {
    glm::dvec3 screen;
    const ObjectView* object = nullptr;  ///< Null for a point of no object.
    float local_rounding = 0;            ///< `Rounding::local` of its element.
    /// No more than its own object's `local_tolerance`. Zero is always right, and more is quicker.
    float least_tolerance = 0;
    Side side = Side::none;  ///< For a point inside a face.
    bool is_hidden = false;  ///< The answer.
};

/// What the points of one leaf have in common.
template <Scalar T>
TestPoint test_point_on(const Sight<T>& sight, const ViewLeaf& leaf) {
    return {glm::dvec3(0), leaf.object, saturated<float>(leaf.rounding.local),
            saturated<float>(lesser<double>(unbounded<float>,
                                            sight.depth_tolerance + on_surface_steps * leaf.least_step))};
}

template <Scalar T>
class OcclusionTest {
public:
    explicit OcclusionTest(const Sight<T>& sight) : sight_(sight), outliner_(sight.projection) {}

    /// Whether the samples round a point of a tile hide it. That is quick, so ask it first, and give `run`
    /// only the points that pass.
    RAYPICK_INLINE bool is_behind_samples(Tile& tile, const glm::dvec3& screen) const {
        if (sight_.blockers == 0) {
            return false;
        }
        const Rect point{glm::dvec2(screen), glm::dvec2(screen)};
        // The sample of its own pixel is one of the four, and mostly settles it.
        const glm::ivec2 pixel = tile.canvas.pixels().touched_by(point).first;
        return (tile.canvas.hides(pixel, closed_gap_limit(sight_.projection, screen.z)) &&
                samples_hide(sight_.projection, tile.canvas, point, screen.z)) ||
               (!tile.implicit_contenders.empty() && is_behind_implicit_samples(tile, screen));
    }

    /// Sets `is_hidden` in those of `points` that a surface hides. They are in the tile's pixels, and there
    /// are no more than `PointTree::capacity`.
    void run(Tile& tile, std::span<TestPoint> points) {
        if (points.empty() || sight_.blockers == 0) {
            return;
        }
        points_ = points;
        tree_.build(points.size(), [points](std::size_t i) { return points[i].screen; });
        most_rounding_ = 0;
        for (const TestPoint& point : points) {
            most_rounding_ = greater(most_rounding_, world_rounding(point));
        }
        const Rect area = tree_.rect().padded(most_point_margin);
        const auto may_hide_any = [&](const Footprint& footprint) {
            if (!footprint.rect.meets(area) || footprint.nearest > tree_.farthest()) {
                return false;
            }
            // A long leaf is searched for by its strip, once that is known.
            if (footprint.child.is_leaf() && is_long(footprint.rect)) {
                return true;
            }
            tree_.find_behind(footprint, most_point_margin, found_);
            return !found_.empty();
        };
        tile.each_patch_in(area, [&](std::uint32_t place) {
            const Patch& patch = tile.patches[place];
            const ObjectView& object = tile.objects[patch.object];
            if (!object.is_blocker || !may_hide_any(patch.footprint)) {
                return true;
            }
            if (object.kind == ShapeKind::implicit) {
                hide_behind_implicit(tile, patch);
            } else if (patch.footprint.child.is_leaf()) {
                hide_behind_leaf(object, patch.footprint);
            } else {
                sight_.walk_leaves(object, area, patch.footprint, may_hide_any, [&](const Footprint& leaf) {
                    if (may_hide_any(leaf)) {
                        hide_behind_leaf(object, leaf);
                    }
                    return true;
                });
            }
            return true;
        });
    }

private:
    static double world_rounding(const TestPoint& point) {
        return point.local_rounding + (point.object != nullptr ? point.object->translation_step : 0);
    }

    RAYPICK_NOINLINE bool is_behind_implicit_samples(Tile& tile, const glm::dvec3& screen) const {
        const Rect point{glm::dvec2(screen), glm::dvec2(screen)};
        const PixelBox around = tile.canvas.pixels().surrounding(point);
        const float limit = closed_gap_limit(sight_.projection, screen.z);
        const auto may_hide = [&](std::uint32_t contender) {
            const Patch& patch = tile.contenders[contender].patch;
            return patch.footprint.nearest < limit && patch.footprint.rect.meets(around.rect());
        };
        if (std::none_of(tile.implicit_contenders.begin(), tile.implicit_contenders.end(), may_hide)) {
            return false;
        }
        any_block(around, [&](const glm::ivec2& block) {
            trace_block(sight_, tile, block);
            return false;
        });
        return samples_hide(sight_.projection, tile.canvas, point, screen.z);
    }

    void hide(std::uint32_t index) {
        points_[index].is_hidden = true;
        tree_.remove(index);
    }

    /// How far outside its edges a surface hides a point, in pixels. `rounding` is that of the two in world
    /// units. The further apart they are in z, the further the rounding of the view can swing one past the
    /// other.
    [[nodiscard]] double margin_for(double rounding, double surface_z, double point_z) const {
        const Projection& projection = sight_.projection;
        const double swing = view_angle_rounding * greater(0.0, point_z - surface_z) /
                             (projection.is_perspective ? greater(tiny<double>, -surface_z) : 1);
        return lesser(most_point_margin,
                      projection.pixels_per_unit *
                          (edge_steps * rounding * projection.inverse_w_at(surface_z) + swing));
    }

    /// For the points in `found_`, unless the leaf is long.
    RAYPICK_NOINLINE void hide_behind_leaf(const ObjectView& object, const Footprint& footprint) {
        const ViewLeaf leaf = sight_.leaf_of(object, footprint);
        if (is_long(footprint.rect)) {
            const auto strip =
                leaf.used != 0 && leaf.is_unclipped() ? std::optional(strip_of(leaf)) : std::nullopt;
            tree_.find_behind(footprint, most_point_margin, found_, strip ? &*strip : nullptr);
            if (found_.empty()) {
                return;
            }
        }
        const double margin =
            margin_for(leaf.rounding.world + most_rounding_, footprint.nearest, tree_.farthest());
        Filter filter{*this, leaf, static_cast<float>(margin + least_sample_margin),
                      saturated<float>(object.coincidence(2 * leaf.rounding.local) *
                                       sight_.projection.z_per_unit_at(footprint.nearest))};
        const glm::dvec3 origin = points_[found_[0]].screen;
        occluders_.clear(origin);
        // A clipped face may be several triangles, so one leaf can fill more than one batch.
        const auto add = [&](const std::array<glm::dvec3, 3>& corners, unsigned element) {
            if (occluders_.size() == Occluders::capacity) {
                dispatch<float>(filter);
                occluders_.clear(origin);
            }
            occluders_.add(corners, element);
        };
        for (const unsigned element : SetBits{leaf.used}) {
            if (leaf.is_unclipped(element)) {
                add(leaf.simplex(leaf.screen, element).corners, element);
                continue;
            }
            // Cutting it down to the points' rectangle keeps its coordinates small.
            const Outline outline =
                outliner_.clip(leaf.simplex(leaf.view, element), leaf.rounding.world, tree_.rect().padded(1));
            for (std::size_t i = 2; i < outline.size(); ++i) {
                add({outline[0].screen(), outline[i - 1].screen(), outline[i].screen()}, element);
            }
        }
        dispatch<float>(filter);
    }

    /// One face, made ready for the exact test.
    struct Occluder {
        Facet facet;
        HalfSpace behind;
        bool is_drawn;
    };

    /// Tests the points in `found_` against `occluders_`.
    struct Filter {
        OcclusionTest& test;
        const ViewLeaf& leaf;
        float margin;
        float coincidence;      ///< In z.
        unsigned prepared = 0;  ///< One bit for each element that is ready in `test.faces_`.

        template <class Lanes>
        RAYPICK_INLINE void run() {
            test.occluders_.template prepare<Lanes>(margin, coincidence, leaf.object->is_front_positive);
            const Projection& projection = test.sight_.projection;
            for (const std::uint32_t index : test.found_) {
                const TestPoint& point = test.points_[index];
                const double allowance = point.least_tolerance * projection.z_per_unit_at(point.screen.z) *
                                         projection.least_cosine;
                if (const unsigned lanes = test.occluders_.template may_hide<Lanes>(
                        point.screen, static_cast<float>(allowance), point.side);
                    lanes != 0) {
                    test_exactly(index, lanes);
                }
            }
        }

        RAYPICK_NOINLINE void test_exactly(std::uint32_t index, unsigned lanes) {
            for (const unsigned lane : SetBits{lanes}) {
                const unsigned element = test.occluders_.element(lane);
                if ((prepared >> element & 1U) == 0) {
                    test.faces_[element] = test.prepare(leaf, element);
                    prepared |= 1U << element;
                }
                if (test.hides(leaf, element, test.points_[index])) {
                    test.hide(index);
                    return;
                }
            }
        }
    };

    Occluder prepare(const ViewLeaf& leaf, unsigned element) {
        const Facet facet(sight_.projection, leaf, element);
        const Side side = side_of(sight_.projection, leaf, element, exact_outliner_);
        const bool is_drawn =
            side != Side::none && facet.side != Side::none && !is_culled(leaf.object->cull, side);
        return {facet, is_drawn ? sight_.projection.behind(facet.depths) : HalfSpace(0), is_drawn};
    }

    /// The exact test.
    bool hides(const ViewLeaf& leaf, unsigned element, const TestPoint& point) {
        const auto& [facet, behind, is_drawn] = faces_[element];
        if (!is_drawn) {
            return false;
        }
        const Projection& projection = sight_.projection;
        const glm::dvec2 at(point.screen);
        const glm::dvec3 view = projection.unproject(point.screen);
        // Measuring from the plane, and not along the ray, holds at a grazing view too.
        const double depth = height_over(behind, view);
        const bool is_own = point.object != nullptr && point.object->index == leaf.object->index;
        const double corners = facet.rounding.local + point.local_rounding;
        if (is_own && point.side != Side::none && point.side != facet.side) {
            // No tolerance lets the back of a mesh show through its front, however near its silhouette.
            const double exact = leaf.object->coincidence(corners);
            if (depth <= (point.side == Side::back ? -exact : exact)) {
                return false;
            }
        } else if (depth <= sight_.tolerance_between(point.object, *leaf.object,
                                                     projection.world_to_view.undo(view), corners)) {
            return false;
        }
        const Outline outline = outline_of(leaf, element, exact_outliner_);
        double nearest = point.screen.z;
        for (const ScreenCorner& corner : outline) {
            nearest = lesser(nearest, corner.z);
        }
        const double margin =
            margin_for(is_own ? facet.rounding.local : facet.rounding.world + world_rounding(point),
                       greater(nearest, lesser(point.screen.z, facet.depths.at(at))), point.screen.z);
        for (std::size_t i = 2; i < outline.size(); ++i) {
            if (Coverage({outline[0].point, outline[i - 1].point, outline[i].point}, margin).contains(at)) {
                return !sight_.filter.accept || ElementHits<T>(sight_, leaf, element, facet.side)
                                                    .is_accepted(facet.barycentric_within(projection, at));
            }
        }
        return false;
    }

    /// For the points in `found_`.
    void hide_behind_implicit(Tile& tile, const Patch& patch) {
        const ObjectView& object = tile.objects[patch.object];
        const ImplicitBound bound(sight_.projection, object, patch.footprint);
        for (const std::uint32_t index : found_) {
            const TestPoint& point = points_[index];
            const glm::dvec2 at(point.screen);
            if (!bound.may_reach(at, point.screen.z)) {
                continue;
            }
            const glm::dvec3 world = sight_.to_world(point.screen);
            const double tolerance =
                sight_.tolerance_between(point.object, object, world, point.local_rounding);
            const auto is_hidden_by = [&](const std::optional<SceneHit<T>>& hit) {
                const double height =
                    hit ? glm::dot(glm::dvec3(hit->normal), world - glm::dvec3(hit->position)) : 0;
                return hit && (hit->front_facing ? -height : height) > tolerance &&
                       sight_.to_screen(glm::dvec3(hit->position)).z < point.screen.z;
            };
            const auto hit = sight_.hit_at(at, object.index);
            bool is_hidden = is_hidden_by(hit);
            // A ray that misses beside a sample that the shape wins may be on its silhouette, which is
            // closed.
            if (!is_hidden && wins_a_sample_round(tile, object, at)) {
                const double rounding = object.rounding_within(glm::abs(object.model().undo(world))).world +
                                        world_rounding(point);
                const double margin =
                    margin_for(rounding, !object.is_boundless ? patch.footprint.nearest : point.screen.z,
                               point.screen.z);
                for (const glm::dvec2 corner : {glm::dvec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
                    is_hidden = is_hidden || is_hidden_by(sight_.hit_at(at + margin * corner, object.index));
                }
            }
            if (is_hidden) {
                hide(index);
            }
        }
    }

    bool wins_a_sample_round(Tile& tile, const ObjectView& object, const glm::dvec2& point) const {
        const PixelBox around = tile.canvas.pixels().surrounding({point, point});
        return any_block(around, [&](const glm::ivec2& block) {
            trace_block(sight_, tile, block);
            const SampleBlock* samples = tile.canvas.find(block);
            for (const unsigned i : SetBits{samples != nullptr ? samples_in(block, around) : 0}) {
                if (samples->owner(i) != 0 && &tile.object_of(samples->owner(i)) == &object) {
                    return true;
                }
            }
            return false;
        });
    }

    const Sight<T>& sight_;
    Outliner outliner_;
    /// The exact test runs while an outline of the other is in use.
    Outliner exact_outliner_{sight_.projection};
    std::span<TestPoint> points_;
    double most_rounding_ = 0;  ///< The greatest `world_rounding` of the points.
    PointTree tree_;
    std::vector<std::uint32_t> found_;
    Occluders occluders_;
    std::array<Occluder, leaf_capacity> faces_{};
};

}  // namespace raypick::detail
