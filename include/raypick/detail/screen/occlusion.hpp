// The one place that decides whether a point is hidden.
//
// A point is hidden if a surface or a sprite covers it and is in front of it by more than rounding, or if the
// four samples around it are all well in front of it. The points between samples are rasterised exactly, a
// batch at a time, as in Johnson, Lee, Burns and Mark, "The Irregular Z-Buffer" (2005).
#pragma once

#include <optional>
#include <vector>

#include <raypick/detail/screen/leaf_culling.hpp>
#include <raypick/detail/screen/occluders.hpp>
#include <raypick/detail/screen/other_occluders.hpp>
#include <raypick/detail/screen/point_tree.hpp>

namespace raypick::detail {

template <Scalar T>
class OcclusionTest {
public:
    explicit OcclusionTest(const RenderContext<T>& context)
        : context_(context), clipper_(context.projection) {}

    /// Returns whether the samples around a point of a tile hide it. This test is quick, so make it first,
    /// and give `run` only the points that are left. `screen` has the z that a depth buffer would hold.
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
        tree_.build(points.size(), [points](std::size_t i) { return points[i].drawn(); });
        max_rounding_ = 0;
        int least_order = points[0].rank().order;
        const ObjectView* level_sprites =
            points[0].object;  // This stays set if all points are on such sprites.
        for (const TestPoint& point : points) {
            max_rounding_ = greater(max_rounding_, point.world_rounding());
            least_order = lesser(least_order, point.rank().order);
            if (level_sprites != nullptr &&
                (point.object == nullptr || !are_level_sprites(*level_sprites, *point.object))) {
                level_sprites = nullptr;
            }
        }
        const Rect area = tree_.rect().padded(max_point_margin);
        const auto may_hide_any = [&](ScreenBox screen_box) {
            screen_box.nearest = reach_of(screen_box.nearest);
            if (!screen_box.rect.overlaps(area) || screen_box.nearest > tree_.farthest()) {
                return false;
            }
            // The points behind a long leaf are found later, once its strip is known.
            if (screen_box.child.is_leaf() && is_long(screen_box.rect) && !occluder_->is_sprite()) {
                return true;
            }
            tree_.find_behind(screen_box, max_point_margin, found_);
            return !found_.empty();
        };
        tile.each_node_in(area, [&](std::uint32_t node_index) {
            TileNode& node = tile.nodes[node_index];
            const ObjectView& object = tile.objects[node.object];
            occluder_ = &object;
            outranks_some_ = object.order > least_order;
            if (!object.is_blocker || node.hides_nothing ||
                (level_sprites != nullptr && are_level_sprites(*level_sprites, object)) ||
                !may_hide_any(node.screen_box)) {
                return true;
            }
            if (object.kind == ShapeKind::implicit) {
                hide_behind_implicit(tile, node);
            } else if (node.screen_box.child.is_leaf() && !object.is_sprite()) {
                node.hides_nothing = !hide_behind_leaf(object, node.screen_box);
            } else {
                context_.walk_leaves(object, area, node.screen_box, may_hide_any, [&](const ScreenBox& leaf) {
                    if (may_hide_any(leaf)) {
                        object.is_sprite() ? hide_behind_sprites(leaf)
                                           : static_cast<void>(hide_behind_leaf(object, leaf));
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

    /// Returns the least z at which `occluder_` may hide a point, given its own. With a higher order, it
    /// hides what is just in front of it too.
    [[nodiscard]] RAYPICK_INLINE float reach_of(float nearest) const {
        if (!outranks_some_ || occluder_->is_overlay) {
            return nearest;
        }
        const Rounding own =
            occluder_->is_unbounded ? Rounding{} : occluder_->rounding_within(occluder_->shape().bounds);
        return saturated<float>(nearest - context_.max_tolerance({0, own.world + max_rounding_}) *
                                              context_.projection.z_per_unit_at(nearest));
    }

    void hide(std::uint32_t index) {
        points_[index].is_hidden = true;
        tree_.remove(index);
    }

    /// Tests the points in `found_` against a leaf. For a long leaf, it first finds those points itself.
    /// Returns false if it finds that no face of the leaf is drawn.
    RAYPICK_NOINLINE bool hide_behind_leaf(const ObjectView& object, const ScreenBox& screen_box) {
        ViewLeaf leaf = context_.leaf_of(object, screen_box);
        if (is_long(screen_box.rect)) {
            const auto strip =
                leaf.used != 0 && leaf.is_unclipped() ? std::optional(strip_of(leaf)) : std::nullopt;
            tree_.find_behind({screen_box.rect, reach_of(screen_box.nearest)}, max_point_margin, found_,
                              strip ? &*strip : nullptr);
            if (found_.empty()) {
                return true;
            }
        }
        if (found_.size() > many_points && !keep_drawn_faces(leaf)) {
            return false;
        }
        const double margin = margin_for(context_.projection, leaf.rounding.world + max_rounding_,
                                         screen_box.nearest, tree_.farthest());
        Filter filter{*this, leaf, static_cast<float>(margin + min_sample_margin), std::nullopt};
        if (!outranks_some_ && !object.is_overlay) {
            filter.coincidence = saturated<float>(object.coincidence(2 * leaf.rounding.local) *
                                                  context_.projection.z_per_unit_at(screen_box.nearest));
        }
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
            leaf.used &= ~(unsigned{draws_nothing(leaf.object->rules.cull, side)} << element);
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
        /// `ObjectView::coincidence`, converted to z. It is empty if the leaf may hide what is not behind it.
        std::optional<float> coincidence;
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
        const bool is_drawn = triangle.side != Side::none && !draws_nothing(leaf.object->rules.cull, side);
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
        } else if (!is_hidden_at_depth(
                       point, *leaf.object, depth,
                       context_.tolerance_between(point.object, *leaf.object,
                                                  projection.world_to_view.apply_inverse(view), corners))) {
            return false;
        }
        const ScreenPolygon polygon = polygon_of(leaf, element, exact_clipper_);
        double nearest = point.screen.z;
        for (const ScreenVertex& corner : polygon) {
            nearest = lesser(nearest, corner.z);
        }
        const double margin =
            margin_for(context_.projection,
                       is_own ? triangle.rounding.local : triangle.rounding.world + point.world_rounding(),
                       greater(nearest, lesser(point.screen.z, triangle.depths.at(at))), point.screen.z);
        for (std::size_t i = 2; i < polygon.size(); ++i) {
            if (Coverage({polygon[0].point, polygon[i - 1].point, polygon[i].point}, margin).contains(at)) {
                return !leaf.object->has_predicate ||
                       ElementHits<T>(context_, leaf, element, triangle.side)
                           .is_accepted(triangle.barycentric_within(projection, at));
            }
        }
        return false;
    }

    /// Tests the points in `found_` against an implicit shape or a cap.
    void hide_behind_implicit(Tile& tile, const TileNode& node) {
        const ImplicitBound bound(context_.projection, *occluder_, node.screen_box);
        for (const std::uint32_t index : found_) {
            const glm::dvec3 drawn = points_[index].drawn();
            if ((outranks_some_ ||
                 bound.may_be_as_near_as(glm::dvec2(drawn),
                                         occluder_->is_overlay ? unbounded<double> : drawn.z)) &&
                implicit_hides(context_, tile, node, points_[index])) {
                hide(index);
            }
        }
    }

    /// Tests the points in `found_` against a leaf of sprites.
    RAYPICK_NOINLINE void hide_behind_sprites(const ScreenBox& screen_box) {
        SpriteLeaf<T> leaf(context_, *occluder_, screen_box, clipper_);
        for (const unsigned element : SetBits{leaf.used}) {
            const std::optional<Sprite> sprite = leaf.sprite(element);
            for (const std::uint32_t index : found_) {
                if (sprite && !points_[index].is_hidden &&
                    sprite_hides(context_, leaf, element, *sprite, points_[index])) {
                    hide(index);
                }
            }
        }
    }

    const RenderContext<T>& context_;
    ScreenClipper clipper_;
    /// The exact test runs while a polygon from `clipper_` is in use, so it needs a clipper of its own.
    ScreenClipper exact_clipper_{context_.projection};
    std::span<TestPoint> points_;
    double max_rounding_ = 0;               ///< The greatest `world_rounding` of the points.
    const ObjectView* occluder_ = nullptr;  ///< The object that the points are being tested against.
    bool outranks_some_ = false;            ///< Whether its order is higher than that of some point.
    PointTree tree_;
    std::vector<std::uint32_t> found_;
    Occluders occluders_;
    std::array<Occluder, leaf_capacity> faces_{};
};

}  // namespace raypick::detail
