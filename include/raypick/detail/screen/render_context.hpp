// What every screen query works from: one scene, one camera and one filter. It traverses the objects on the
// screen.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/screen/object_queue.hpp>
#include <raypick/detail/screen/pose.hpp>
#include <raypick/detail/screen/triangle_setup.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick::detail {

/// What a query looks through. A ray has no pixels for a size to be measured in, and no screen for a
/// billboard to face.
enum class Viewer { camera, ray };

/// Returns the world-space box around every object that has a box.
template <Scalar T>
Aabb<double> bounds_of_trees(const SceneStore<T>& scene) {
    Aabb<double> all;
    for (const Pass pass : all_passes) {
        if (const ObjectTree<T>& tree = scene.tree(pass); !tree.nodes.empty()) {
            all.grow(convert_box<double>(tree.nodes[0].bounds()));
        }
    }
    return all;
}

/// A context borrows the scene and the filter, and is safe to share between threads.
template <Scalar T>
class RenderContext {
public:
    const Lens lens;
    const SceneStore<T>& scene;
    const SceneFilter<T>& filter;
    const LayerMask blockers;
    /// What lies less than this behind a surface, in world units, is not hidden by it.
    const double depth_tolerance;
    const Aabb<double> bounds;  ///< The world-space box around every object that has a box.
    const Projection projection;
    const Viewer viewer;
    const IgnoredObjects ignored;
    const CallbackScope callback_scope;

    /// `blocking_layers` are the layers that occlude. They replace the filter's own.
    RenderContext(const Lens& camera, const SceneStore<T>& data, const SceneFilter<T>& scene_filter,
                  LayerMask blocking_layers, double tolerance, Viewer seen_by = Viewer::camera)
        : lens(camera),
          scene(data),
          filter(scene_filter),
          blockers(blocking_layers),
          depth_tolerance(is_nan(tolerance) ? 0 : clamped<double>(tolerance, 0, unbounded<float>)),
          bounds(bounds_of_trees(data)),
          projection(camera, bounds, kept_sides(scene_filter, section_rounding_steps),
                     kept_sides(scene_filter, -section_rounding_steps)),
          viewer(seen_by),
          ignored(scene_filter.ignore, data.object_index_count()),
          callback_scope(data.scope_of_query(scene_filter)) {}

    // Objects

    [[nodiscard]] bool is_pickable(std::uint32_t index) const {
        return takes_part(filter, filter.layers, scene, index, &ignored);
    }

    /// Returns whether nothing is drawn outside `bounds`.
    [[nodiscard]] bool is_all_in_bounds() const {
        return std::all_of(all_passes.begin(), all_passes.end(), [this](Pass pass) {
            return scene.tree(pass).unbounded.empty() && scene.tree(pass).reach.pixels() == 0;
        });
    }

    [[nodiscard]] ObjectView view_of(std::uint32_t index) const {
        const AnyShape& shape = scene.shape_of(index);
        ObjectView object{&shape, &scene.placement_of(index), index, shape.kind};
        if (const DrawStyle* style = scene.style_of(index)) {
            apply_style(*style, object);
        }
        const InvertibleAffine& model = object.model();
        object.rules = fragment_rules(filter, shape, scene.style_of(index), *object.placement);
        object.has_predicate = filter.accept || object.rules.mask != nullptr;
        object.is_pickable = object.is_placed && is_pickable(index);
        object.is_blocker = object.is_placed && (is_surface(shape.kind) || object.is_sprite()) &&
                            takes_part(filter, blockers, scene, index, &ignored);
        object.is_unbounded = scene.is_unbounded(index);
        if (shape.has_tree()) {
            object.front_face =
                shape.template with_tree<T>([](const auto& tree) { return tree.front_face(); });
        }
        if (object.rules.swaps_front) {
            object.front_face =
                object.front_face == Winding::clockwise ? Winding::counter_clockwise : Winding::clockwise;
        }
        // Facing is decided in local space, so a mirror in the transform makes no difference to it.
        const bool is_mirrored = projection.is_mirrored != (glm::determinant(model.inverse_linear) < 0);
        object.is_front_positive = is_mirrored == (object.front_face == Winding::counter_clockwise);
        object.to_view = {projection.world_to_view.linear * model.linear,
                          projection.world_to_view.apply(model.translation)};
        object.translation_step = epsilon<T> * largest_magnitude(model.translation);
        object.clip_slack = section_rounding_steps * object.rounding_within(shape.bounds).world;
        return object;
    }

    /// Calls `visit(index, screen_box)` for each object whose box may show in `area`, until it returns false.
    /// Overlays come first, from the top down, and then the rest from near to far. Subtrees of the scene that
    /// fail `is_wanted` are skipped, and so are the passes before `first_pass`.
    template <class IsWanted, class Visit>
    void walk_objects(const Rect& area, IsWanted is_wanted, Visit visit,
                      Pass first_pass = Pass::ordinary) const {
        const auto visit_leaf = [&](const ScreenBox& leaf) {
            return !is_wanted(leaf) ||
                   visit(leaf.child.index(),
                         ScreenBox{leaf.rect, leaf.nearest, Child::node(0), leaf.is_unclipped});
        };
        std::vector<ScreenBox> leading;
        if (!scene.tree(Pass::overlay).empty()) {
            leading = overlays_in(area);
        }
        ObjectQueue<T> queue(projection, scene, area);
        for (const Pass pass : {Pass::ordinary, Pass::view_dependent}) {
            if (pass >= first_pass) {
                queue.add(pass);
                add_unbounded(pass, area, leading);
            }
        }
        for (std::span<const ScreenBox> batch = leading;
             std::all_of(batch.begin(), batch.end(), visit_leaf) &&
             !(batch = queue.next(is_wanted)).empty();) {
        }
    }

    /// This overload skips nothing.
    template <class Visit>
    void walk_objects(const Rect& area, Visit visit) const {
        walk_objects(
            area, [](const ScreenBox&) { return true; }, visit);
    }

    [[nodiscard]] BoxProjector projector(const ObjectView& object, const Rect& area) const {
        const bool has_inverse =
            object.placement->extent == Extent::solid && !object.placement->is_nearly_flat;
        return {projection,
                object.to_view,
                has_inverse ? object.model().inverse_linear * projection.world_to_view.inverse_linear
                            : glm::dmat3(0),
                object.clip_slack,
                area,
                object.margin(projection),
                object.is_overlay ? std::optional(object.overlay_z) : std::nullopt};
    }

    /// Projects an object's own bounds, or returns nothing if they miss `area`. The result's `child` is the
    /// root of the object's tree.
    [[nodiscard]] std::optional<ScreenBox> screen_box_of(const ObjectView& object, const Rect& area) const {
        if (object.shape().bounds.empty()) {
            return std::nullopt;
        }
        return !object.is_unbounded
                   ? projector(object, area).project(object.shape().bounds)
                   : ScreenBox{area, static_cast<float>(object.drawn_z(-background)), Child::node(0)};
    }

    /// Returns the longest part that any centre line of an implicit shape has in `area`. It is empty for an
    /// unbounded shape.
    [[nodiscard]] ScreenPolygon center_line_of(const ObjectView& object, const Rect& area,
                                               ScreenClipper& clipper) const {
        if (object.is_unbounded) {
            return {};
        }
        std::optional<Simplex> longest;
        double max_length = -1;
        for (const auto& [from, to] : object.shape().center_lines()) {
            const glm::dvec3 start = object.to_view.apply(from);
            const Simplex line{{start, object.to_view.apply(to), start}, 2};
            const ScreenPolygon part = clipper.clip(line, 0, area);
            if (const double length =
                    part.empty() ? -1 : glm::distance(part.front().point, part.back().point);
                length > max_length) {
                max_length = length;
                longest = line;
            }
        }
        return longest ? clipper.clip(*longest, 0, area) : ScreenPolygon{};
    }

    /// Runs `walk_screen` below the node at `start`. The object must have a tree.
    template <class IsWanted, class Visit>
    bool walk_tree(const ObjectView& object, const Rect& area, const ScreenBox& start, IsWanted is_wanted,
                   Visit visit) const {
        return object.shape().template with_tree<T>([&](const auto& tree) {
            return tree.stored_nodes().empty() ||
                   walk_screen(tree, projector(object, area), start, is_wanted, visit);
        });
    }

    /// Calls `visit(screen_box)` for each leaf at or below `start` that passes `is_wanted`, until it returns
    /// false.
    template <class IsWanted, class Visit>
    bool walk_leaves(const ObjectView& object, const Rect& area, const ScreenBox& start, IsWanted is_wanted,
                     Visit visit) const {
        if (start.child.is_leaf()) {
            return !is_wanted(start) || visit(start);
        }
        return walk_tree(object, area, start, is_wanted, [&visit](const ScreenBox& screen_box) {
            return !screen_box.child.is_leaf() || visit(screen_box) ? Step::descend : Step::stop;
        });
    }

    [[nodiscard]] ViewLeaf leaf_of(const ObjectView& object, const ScreenBox& screen_box) const {
        return object.shape().template with_tree<T>(
            [&](const auto& tree) { return ViewLeaf(projection, object, tree, screen_box); });
    }

    // Points

    /// Returns the world ray through a point of the screen, starting at the near plane.
    [[nodiscard]] std::optional<Ray<double>> ray_at(const glm::dvec2& point) const {
        return lens.ray(lens.map().to_ndc(lens.map().upright_to_framebuffer(point)));
    }

    /// Returns whether a point of the screen is in the viewport, and has a ray.
    [[nodiscard]] bool is_drawn(const glm::dvec2& point) const {
        return lens.map().is_drawn(point) && ray_at(point);
    }

    [[nodiscard]] glm::dvec3 to_screen(const glm::dvec3& world) const {
        return projection.project(projection.world_to_view.apply(world));
    }
    [[nodiscard]] glm::dvec3 to_world(const glm::dvec3& screen) const {
        return projection.world_to_view.apply_inverse(projection.unproject(screen));
    }

    /// Returns how far behind a surface a world point may be and still lie on it, allowing only for the
    /// rounding of one object's own coordinates. The result is in world units.
    [[nodiscard]] static double local_tolerance(const ObjectView& object, const glm::dvec3& world) {
        return on_surface_steps * object.shape().precision *
               largest_magnitude(world - object.model().translation);
    }

    /// Returns the whole tolerance for a point of `object` against a surface of `other`. `object` is null for
    /// a point that is on no object. `corners` is the sum of the two elements' `Rounding::local`.
    [[nodiscard]] double tolerance_between(const ObjectView* object, const ObjectView& other,
                                           const glm::dvec3& world, double corners) const {
        const double shared = depth_tolerance + local_tolerance(other, world) + corner_steps * corners;
        // An implicit shape or a cap is found by a ray, whose hit is rounded in world space.
        if (object != nullptr && object->index == other.index && object->kind != ShapeKind::implicit &&
            other.kind != ShapeKind::implicit) {
            return shared;
        }
        return shared + on_surface_steps * epsilon<T> * largest_magnitude(world) +
               (object != nullptr ? local_tolerance(*object, world) : 0);
    }

    /// Returns an upper bound on what elements with this rounding contribute to `tolerance_between`, at any
    /// of their points.
    [[nodiscard]] double max_tolerance(const Rounding& rounding) const {
        return depth_tolerance + (2 * on_surface_steps + corner_steps) * rounding.world;
    }

private:
    static constexpr float background = unbounded<float>;

    RAYPICK_NOINLINE void apply_style(const DrawStyle& style, ObjectView& object) const {
        object.sprite = SpriteSize(style, object.kind);
        object.order = style.order;
        object.is_overlay = is_overlay(style);
        object.overlay_z = overlay_z_of(style.order);
        if (viewer == Viewer::ray) {
            object.sprite = object.sprite.units == SizeUnits::world ? object.sprite : SpriteSize{};
            object.is_placed = !follows_camera(style);
        } else if (follows_camera(style)) {
            const std::optional<Placement> posed = posed_for(projection, object.model(), style);
            object.is_placed = posed && (posed->extent != Extent::collapsed || !is_surface(object.kind));
            object.posed = Owned<Placement>(new Placement(posed.value_or(*object.placement)));
            object.placement = object.posed.get();
        }
    }

    /// Adds a screen box, whose `child` holds the object's index, for each object that is too large for a
    /// tree.
    void add_unbounded(Pass pass, const Rect& area, std::vector<ScreenBox>& leaves) const {
        for (const std::uint32_t index : scene.tree(pass).unbounded) {
            leaves.push_back({area, -background, Child::leaf(index)});
        }
    }

    /// Returns such a box for each overlay that may show in `area`, from the top down.
    [[nodiscard]] RAYPICK_NOINLINE std::vector<ScreenBox> overlays_in(const Rect& area) const {
        std::vector<ScreenBox> overlays;
        add_unbounded(Pass::overlay, area, overlays);
        ObjectQueue<T> queue(projection, scene, area);
        queue.add(Pass::overlay);
        const auto wants_all = [](const ScreenBox&) { return true; };
        for (std::span<const ScreenBox> batch; !(batch = queue.next(wants_all)).empty();) {
            overlays.insert(overlays.end(), batch.begin(), batch.end());
        }
        for (ScreenBox& overlay : overlays) {
            overlay.nearest = overlay_z_of(rank_of(scene, overlay.child.index()).order);
        }
        std::stable_sort(overlays.begin(), overlays.end(),
                         [](const ScreenBox& a, const ScreenBox& b) { return a.nearest < b.nearest; });
        return overlays;
    }
};

}  // namespace raypick::detail
