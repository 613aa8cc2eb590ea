// The one place that decides whether a point is hidden.
//
// A point is hidden if a surface covers it and is in front of it by more than rounding, or if the four
// samples around it are all well in front of it. The points between samples are rasterised exactly, a batch
// at a time, as in Johnson, Lee, Burns and Mark, "The Irregular Z-Buffer" (2005).
#pragma once

#include <optional>
#include <vector>

#include <raypick/detail/screen/implicit.hpp>
#include <raypick/detail/screen/leaf_culling.hpp>
#include <raypick/detail/screen/occluders.hpp>
#include <raypick/detail/screen/point_tree.hpp>

namespace raypick::detail {

/// A point to test for occlusion, and what it lies on.
struct TestPoint {
    glm::dvec3 screen;
    const ObjectView* object = nullptr;  ///< This is null for a point that is on no object.
    float local_rounding = 0;            ///< The `Rounding::local` of the point's element.
    /// A lower bound on the point's tolerance against its own object, in world units. Zero is always correct,
    /// and a larger value is quicker.
    float min_tolerance = 0;
    Side side = Side::none;  ///< For a point inside a face, the side that the face shows.
    bool is_hidden = false;  ///< The result of the test.
};

/// Returns a `TestPoint` with the members that all points of one leaf share.
template <Scalar T>
TestPoint test_point_on(const RenderContext<T>& context, const ViewLeaf& leaf) {
    return {glm::dvec3(0), leaf.object, saturated<float>(leaf.rounding.local),
            saturated<float>(lesser<double>(unbounded<float>,
                                            context.depth_tolerance + on_surface_steps * leaf.min_step))};
}

template <Scalar T>
class OcclusionTest {
public:
    explicit OcclusionTest(const RenderContext<T>& context)
        : context_(context), clipper_(context.projection) {}

    /// Returns whether the samples around a point of a tile hide it. This test is quick, so make it first,
    /// and give `run` only the points that are left.
    RAYPICK_INLINE bool is_behind_samples(Tile& tile, const glm::dvec3& screen) const {
        if (context_.blockers == 0) {
            return false;
        }
        const Rect point{glm::dvec2(screen), glm::dvec2(screen)};
        // The sample of the point's own pixel is one of the four, and usually decides.
        const glm::ivec2 pixel = tile.depth_buffer.pixels().touched_by(point).first;
        return (tile.depth_buffer.hides(pixel, closed_gap_limit(context_.projection, screen.z)) &&
                samples_hide(context_.projection, tile.depth_buffer, point, screen.z)) ||
               (!tile.implicit_records.empty() && is_behind_implicit_samples(tile, screen));
    }

    /// Sets `is_hidden` in those of `points` that a surface hides. They must be in the tile's pixels, and
    /// number at most `PointTree::capacity`.
    void run(Tile& tile, std::span<TestPoint> points) {
        if (points.empty() || context_.blockers == 0) {
            return;
        }
        points_ = points;
        tree_.build(points.size(), [points](std::size_t i) { return points[i].screen; });
        max_rounding_ = 0;
        for (const TestPoint& point : points) {
            max_rounding_ = greater(max_rounding_, world_rounding(point));
        }
        const Rect area = tree_.rect().padded(max_point_margin);
        const auto may_hide_any = [&](const ScreenBox& screen_box) {
            if (!screen_box.rect.overlaps(area) || screen_box.nearest > tree_.farthest()) {
                return false;
            }
            // The points behind a long leaf are found later, once its strip is known.
            if (screen_box.child.is_leaf() && is_long(screen_box.rect)) {
                return true;
            }
            tree_.find_behind(screen_box, max_point_margin, found_);
            return !found_.empty();
        };
        tile.each_node_in(area, [&](std::uint32_t node_index) {
            TileNode& node = tile.nodes[node_index];
            const ObjectView& object = tile.objects[node.object];
            if (!object.is_blocker || node.hides_nothing || !may_hide_any(node.screen_box)) {
                return true;
            }
            if (object.kind == ShapeKind::implicit) {
                hide_behind_implicit(tile, node);
            } else if (node.screen_box.child.is_leaf()) {
                node.hides_nothing = !hide_behind_leaf(object, node.screen_box);
            } else {
                context_.walk_leaves(object, area, node.screen_box, may_hide_any, [&](const ScreenBox& leaf) {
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
    /// With more points than this behind a leaf, it pays to rule out its undrawn faces first. A flat mesh
    /// that is seen edge-on has most of its points behind each of its leaves, and hides none of them.
    static constexpr std::size_t many_points = 4 * leaf_capacity;

    static double world_rounding(const TestPoint& point) {
        return point.local_rounding + (point.object != nullptr ? point.object->translation_step : 0);
    }

    RAYPICK_NOINLINE bool is_behind_implicit_samples(Tile& tile, const glm::dvec3& screen) const {
        const Rect point{glm::dvec2(screen), glm::dvec2(screen)};
        const PixelBox around = tile.depth_buffer.pixels().surrounding(point);
        const float limit = closed_gap_limit(context_.projection, screen.z);
        const auto may_hide = [&](std::uint32_t record) {
            const TileNode& node = tile.records[record].node;
            return node.screen_box.nearest < limit && node.screen_box.rect.overlaps(around.rect());
        };
        if (std::none_of(tile.implicit_records.begin(), tile.implicit_records.end(), may_hide)) {
            return false;
        }
        any_block(around, [&](const glm::ivec2& block) {
            trace_block(context_, tile, block);
            return false;
        });
        return samples_hide(context_.projection, tile.depth_buffer, point, screen.z);
    }

    void hide(std::uint32_t index) {
        points_[index].is_hidden = true;
        tree_.remove(index);
    }

    /// Returns how far outside its edges a surface hides a point, in pixels. `rounding` is that of the two
    /// together, in world units. The further apart they are in z, the more parallax the rounding of the
    /// view's direction can cause.
    [[nodiscard]] double margin_for(double rounding, double surface_z, double point_z) const {
        const Projection& projection = context_.projection;
        const double parallax = view_angle_rounding * greater(0.0, point_z - surface_z) /
                                (projection.is_perspective ? greater(tiny<double>, -surface_z) : 1);
        return lesser(max_point_margin,
                      projection.pixels_per_unit *
                          (edge_steps * rounding * projection.inverse_w_at(surface_z) + parallax));
    }

    /// Tests the points in `found_` against a leaf. For a long leaf, it first finds those points itself.
    /// Returns false if it finds that no face of the leaf is drawn.
    RAYPICK_NOINLINE bool hide_behind_leaf(const ObjectView& object, const ScreenBox& screen_box) {
        ViewLeaf leaf = context_.leaf_of(object, screen_box);
        if (is_long(screen_box.rect)) {
            const auto strip =
                leaf.used != 0 && leaf.is_unclipped() ? std::optional(strip_of(leaf)) : std::nullopt;
            tree_.find_behind(screen_box, max_point_margin, found_, strip ? &*strip : nullptr);
            if (found_.empty()) {
                return true;
            }
        }
        if (found_.size() > many_points && !keep_drawn_faces(leaf)) {
            return false;
        }
        const double margin =
            margin_for(leaf.rounding.world + max_rounding_, screen_box.nearest, tree_.farthest());
        Filter filter{*this, leaf, static_cast<float>(margin + min_sample_margin),
                      saturated<float>(object.coincidence(2 * leaf.rounding.local) *
                                       context_.projection.z_per_unit_at(screen_box.nearest))};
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
            // Clipping the face to the points' rectangle keeps its coordinates small.
            const ScreenPolygon polygon =
                clipper_.clip(leaf.simplex(leaf.view, element), leaf.rounding.world, tree_.rect().padded(1));
            for (std::size_t i = 2; i < polygon.size(); ++i) {
                add({polygon[0].screen(), polygon[i - 1].screen(), polygon[i].screen()}, element);
            }
        }
        dispatch<float>(filter);
        return true;
    }

    /// Removes the faces that are edge-on or culled from `leaf.used`, and returns whether any is left.
    bool keep_drawn_faces(ViewLeaf& leaf) {
        for (const unsigned element : SetBits{leaf.used}) {
            const Side side = side_of(context_.projection, leaf, element, clipper_);
            leaf.used &= ~(unsigned{draws_nothing(leaf.object->cull, side)} << element);
        }
        return leaf.used != 0;
    }

    /// One face, made ready for the exact test.
    struct Occluder {
        ViewTriangle triangle;
        HalfSpace behind;
        bool is_drawn;
    };

    /// The SIMD kernel that tests the points in `found_` against `occluders_`.
    struct Filter {
        OcclusionTest& test;
        const ViewLeaf& leaf;
        float margin;
        float coincidence;      ///< `ObjectView::coincidence`, converted to z.
        unsigned prepared = 0;  ///< One bit for each element that is ready in `test.faces_`.

        template <class Lanes>
        RAYPICK_INLINE void run() {
            test.occluders_.template prepare<Lanes>(margin, coincidence, leaf.object->is_front_positive);
            const Projection& projection = test.context_.projection;
            for (const std::uint32_t index : test.found_) {
                const TestPoint& point = test.points_[index];
                const double allowance =
                    point.min_tolerance * projection.z_per_unit_at(point.screen.z) * projection.min_cosine;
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
        const ViewTriangle triangle(context_.projection, leaf, element);
        const Side side = side_of(context_.projection, leaf, element, exact_clipper_);
        const bool is_drawn = triangle.side != Side::none && !draws_nothing(leaf.object->cull, side);
        return {triangle, is_drawn ? context_.projection.behind(triangle.depths) : HalfSpace(0), is_drawn};
    }

    /// Returns whether one face hides a point. This is the exact test.
    bool hides(const ViewLeaf& leaf, unsigned element, const TestPoint& point) {
        const auto& [triangle, behind, is_drawn] = faces_[element];
        if (!is_drawn) {
            return false;
        }
        const Projection& projection = context_.projection;
        const glm::dvec2 at(point.screen);
        const glm::dvec3 view = projection.unproject(point.screen);
        // Measuring from the plane, and not along the ray, holds at a grazing view too.
        const double depth = plane_distance(behind, view);
        const bool is_own = point.object != nullptr && point.object->index == leaf.object->index;
        const double corners = triangle.rounding.local + point.local_rounding;
        if (is_own && point.side != Side::none && point.side != triangle.side) {
            // No tolerance lets the back of a mesh show through its front, however near its silhouette.
            const double exact = leaf.object->coincidence(corners);
            if (depth <= (point.side == Side::back ? -exact : exact)) {
                return false;
            }
        } else if (depth <= context_.tolerance_between(point.object, *leaf.object,
                                                       projection.world_to_view.apply_inverse(view),
                                                       corners)) {
            return false;
        }
        const ScreenPolygon polygon = polygon_of(leaf, element, exact_clipper_);
        double nearest = point.screen.z;
        for (const ScreenVertex& corner : polygon) {
            nearest = lesser(nearest, corner.z);
        }
        const double margin =
            margin_for(is_own ? triangle.rounding.local : triangle.rounding.world + world_rounding(point),
                       greater(nearest, lesser(point.screen.z, triangle.depths.at(at))), point.screen.z);
        for (std::size_t i = 2; i < polygon.size(); ++i) {
            if (Coverage({polygon[0].point, polygon[i - 1].point, polygon[i].point}, margin).contains(at)) {
                return !context_.filter.accept ||
                       ElementHits<T>(context_, leaf, element, triangle.side)
                           .is_accepted(triangle.barycentric_within(projection, at));
            }
        }
        return false;
    }

    /// Tests the points in `found_` against an implicit shape, with rays.
    void hide_behind_implicit(Tile& tile, const TileNode& node) {
        const ObjectView& object = tile.objects[node.object];
        const ImplicitBound bound(context_.projection, object, node.screen_box);
        for (const std::uint32_t index : found_) {
            const TestPoint& point = points_[index];
            const glm::dvec2 at(point.screen);
            if (!bound.may_be_as_near_as(at, point.screen.z)) {
                continue;
            }
            const glm::dvec3 world = context_.to_world(point.screen);
            const double tolerance =
                context_.tolerance_between(point.object, object, world, point.local_rounding);
            const auto is_hidden_by = [&](const std::optional<SceneHit<T>>& hit) {
                const double height =
                    hit ? glm::dot(glm::dvec3(hit->normal), world - glm::dvec3(hit->position)) : 0;
                return hit && (hit->front_facing ? -height : height) > tolerance &&
                       context_.to_screen(glm::dvec3(hit->position)).z < point.screen.z;
            };
            const auto hit = context_.hit_at(at, object.index);
            bool is_hidden = is_hidden_by(hit);
            // A ray that misses next to a sample that the shape wins may be on its silhouette. Boundaries are
            // closed, so four more rays are cast around it.
            if (!is_hidden && wins_a_sample_around(tile, object, at)) {
                const double rounding =
                    object.rounding_within(glm::abs(object.model().apply_inverse(world))).world +
                    world_rounding(point);
                const double margin =
                    margin_for(rounding, !object.is_unbounded ? node.screen_box.nearest : point.screen.z,
                               point.screen.z);
                for (const glm::dvec2 corner : {glm::dvec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
                    is_hidden =
                        is_hidden || is_hidden_by(context_.hit_at(at + margin * corner, object.index));
                }
            }
            if (is_hidden) {
                hide(index);
            }
        }
    }

    bool wins_a_sample_around(Tile& tile, const ObjectView& object, const glm::dvec2& point) const {
        const PixelBox around = tile.depth_buffer.pixels().surrounding({point, point});
        return any_block(around, [&](const glm::ivec2& block) {
            trace_block(context_, tile, block);
            const SampleBlock* samples = tile.depth_buffer.find(block);
            for (const unsigned i : SetBits{samples != nullptr ? samples_in(block, around) : 0}) {
                if (samples->id(i) != 0 && &tile.object_of(samples->id(i)) == &object) {
                    return true;
                }
            }
            return false;
        });
    }

    const RenderContext<T>& context_;
    ScreenClipper clipper_;
    /// The exact test runs while a polygon from `clipper_` is in use, so it needs a clipper of its own.
    ScreenClipper exact_clipper_{context_.projection};
    std::span<TestPoint> points_;
    double max_rounding_ = 0;  ///< The greatest `world_rounding` of the points.
    PointTree tree_;
    std::vector<std::uint32_t> found_;
    Occluders occluders_;
    std::array<Occluder, leaf_capacity> faces_{};
};

}  // namespace raypick::detail
