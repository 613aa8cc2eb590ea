// What every screen query works from: one scene, one camera and one filter. It traverses the objects on the
// screen, and casts rays through points of the screen.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/scene/scene_search.hpp>
#include <raypick/detail/screen/object_queue.hpp>
#include <raypick/detail/screen/triangle_setup.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick::detail {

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

private:
    const Aabb<double> bounds_;  ///< The world-space box around every object that has a box.

public:
    const Projection projection;

    /// `blocking_layers` are the layers that occlude. They replace the filter's own.
    RenderContext(const Lens& camera, const SceneStore<T>& data, const SceneFilter<T>& scene_filter,
                  LayerMask blocking_layers, double tolerance)
        : lens(camera),
          scene(data),
          filter(scene_filter),
          blockers(blocking_layers),
          depth_tolerance(is_nan(tolerance) ? 0 : clamped<double>(tolerance, 0, unbounded<float>)),
          bounds_(data.nodes().empty() ? Aabb<double>{} : convert_box<double>(data.nodes()[0].bounds())),
          projection(camera, bounds_.center(), kept_sides(scene_filter, section_rounding_steps),
                     kept_sides(scene_filter, -section_rounding_steps)) {}

    // Objects

    [[nodiscard]] bool is_pickable(std::uint32_t index) const {
        return takes_part(filter, filter.layers, scene, index);
    }

    [[nodiscard]] ObjectView view_of(std::uint32_t index) const {
        const AnyShape& shape = scene.shape_of(index);
        const InvertibleAffine& model = scene.placement_of(index).model;
        ObjectView object{&shape,
                          &scene.placement_of(index),
                          index,
                          shape.kind,
                          cull_of(filter, scene, index),
                          is_pickable(index),
                          is_surface(shape.kind) && takes_part(filter, blockers, scene, index),
                          scene.is_unbounded(index)};
        if (shape.has_tree()) {
            object.front_face = shape.template with_tree<T>([](const auto& tree) { return tree.front_face; });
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

    /// Calls `visit(index, screen_box)` for each object whose box may show in `area`, nearest first, until it
    /// returns false. Subtrees of the scene that fail `is_wanted` are skipped.
    template <class IsWanted, class Visit>
    void walk_objects(const Rect& area, IsWanted is_wanted, Visit visit) const {
        for (const std::uint32_t index : scene.unbounded_objects()) {
            if (!visit(index, ScreenBox{area, -background, Child::node(0)})) {
                return;
            }
        }

        ObjectQueue<T> queue(projection, scene, area);
        for (std::span<const ScreenBox> batch; !(batch = queue.next(is_wanted)).empty();) {
            for (const ScreenBox& next : batch) {
                if (is_wanted(next) &&
                    !visit(next.child.index(),
                           ScreenBox{next.rect, next.nearest, Child::node(0), next.is_unclipped})) {
                    return;
                }
            }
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
        return {projection, object.to_view,
                has_inverse ? object.model().inverse_linear * projection.world_to_view.inverse_linear
                            : glm::dmat3(0),
                object.clip_slack, area};
    }

    /// Projects an object's own bounds, or returns nothing if they miss `area`. The result's `child` is the
    /// root of the object's tree.
    [[nodiscard]] std::optional<ScreenBox> screen_box_of(const ObjectView& object, const Rect& area) const {
        if (object.shape().bounds.empty()) {
            return std::nullopt;
        }
        return !object.is_unbounded ? projector(object, area).project(object.shape().bounds)
                                    : ScreenBox{area, -background, Child::node(0)};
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
            return tree.nodes.empty() || walk_screen(tree, projector(object, area), start, is_wanted, visit);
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

    // Rays

    /// Returns the first hit on one object under a point of the screen, which may be outside the viewport.
    [[nodiscard]] std::optional<SceneHit<T>> hit_at(const glm::dvec2& point, std::uint32_t index) const {
        return cast(point, [&](const Ray<T>& ray, const auto& accept) {
            return closest_hit_on_layers(ray, scene, filter, all_layers, accept, index);
        });
    }

    /// Returns the first pickable hit under a point, on any object or on `only` one. It returns nothing if an
    /// occluder that cannot be picked is in front of that hit.
    [[nodiscard]] std::optional<SceneHit<T>> first_pickable(const glm::dvec2& point,
                                                            std::uint32_t only = no_index) const {
        return cast(point, [&](Ray<T> ray, const auto& accept) {
            ray.t_max = t_max_before_blockers(ray, scene, filter, accept);
            return closest_hit_on_layers(ray, scene, filter, filter.layers, accept, only);
        });
    }

    /// Returns the world ray through a point of the screen, starting at the near plane.
    [[nodiscard]] std::optional<Ray<double>> ray_at(const glm::dvec2& point) const {
        return lens.ray(lens.map().to_ndc(lens.map().upright_to_framebuffer(point)));
    }

    /// Returns whether a point of the screen is in the viewport, and has a ray.
    [[nodiscard]] bool is_drawn(const glm::dvec2& point) const {
        return lens.map().is_drawn(point) && ray_at(point);
    }

    // Points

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
        if (object != nullptr && object->index == other.index) {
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

    /// An orthographic ray starts at the near plane unless that is this many times further from the scene
    /// than the scene is from the origin. Rounding so distant a start to `T` would blur what the ray meets.
    static constexpr double distant_start = 16;

    /// Calls `find(ray, accept)`, and gives hits the `t` that they have from the near plane.
    template <class Find>
    [[nodiscard]] std::optional<SceneHit<T>> cast(const glm::dvec2& point, Find find) const {
        const auto ray = ray_at(point);
        if (!ray) {
            return std::nullopt;
        }
        const double size =
            bounds_.empty() ? 0 : greater(largest_magnitude(bounds_.lo), largest_magnitude(bounds_.hi));
        const double start = glm::dot(bounds_.center() - ray->origin, ray->direction) - 2 * size;
        if (projection.is_perspective || size == 0 || start < distant_start * size) {
            return find(convert_ray<T>(*ray), filter.accept);
        }
        const auto from_near_plane = [start](SceneHit<T> hit) {
            hit.t = saturated<T>(greater(0.0, start + hit.t));
            return hit;
        };
        std::function<bool(const SceneHit<T>&)> accept;
        if (filter.accept) {
            accept = [&](const SceneHit<T>& hit) { return filter.accept(from_near_plane(hit)); };
        }
        const auto hit = find(
            convert_ray<T>(Ray<double>{ray->at(start), ray->direction,
                                       scene.unbounded_objects().empty() ? 0 : -start, ray->t_max - start}),
            accept);
        return hit ? std::optional(from_near_plane(*hit)) : std::nullopt;
    }
};

/// Builds the `SceneHit` for a point of one triangle, segment or point, as a ray from the camera would report
/// it.
template <Scalar T>
class ElementHits {
public:
    /// `side` is the one that a face shows. A line or a point faces the viewer.
    ElementHits(const RenderContext<T>& context, const ViewLeaf& leaf, unsigned element, Side side)
        : context_(context), near_plane_(context.projection.near_plane), eye_(context.lens.eye()) {
        const ObjectView& object = *leaf.object;
        const Simplex local = leaf.simplex(leaf.local, element);
        first_ = object.model().apply(local.corners[0]);
        edges_ = {object.model().linear * (local.corners[1] - local.corners[0]),
                  object.model().linear * (local.corners[2] - local.corners[0])};
        has_normal_ = local.has_area();
        hit_.normal = Vec3<T>((object.front_face == Winding::clockwise ? -1.0 : 1.0) *
                              unit(local.normal() * object.model().inverse_linear));
        hit_.primitive = leaf.primitives[element];
        hit_.front_facing = side != Side::back;
        hit_.object = context.scene.id_of(object.index);
        hit_.user_data = context.scene.user_data_of(object.index);
        eye_height_ = glm::dot(near_plane_, eye_);
    }

    /// The hit is valid until the next call. Its `t` is its distance from the near plane, along its own ray.
    RAYPICK_INLINE const SceneHit<T>& at(const glm::dvec2& barycentric) {
        const glm::dvec3 world = first_ + barycentric.x * edges_[0] + barycentric.y * edges_[1];
        const glm::dvec3 from_eye = eye_.w * world - glm::dvec3(eye_);
        const double height = plane_distance(near_plane_, world);
        const double t = glm::length(from_eye) * height / (eye_.w * height - eye_height_);
        hit_.t = saturated<T>(greater(0.0, t));
        hit_.position = Vec3<T>(world);
        hit_.barycentric = Vec2<T>(barycentric);
        if (!has_normal_) {
            hit_.normal = Vec3<T>(-unit(from_eye));
        }
        return hit_;
    }

    RAYPICK_INLINE bool is_accepted(const glm::dvec2& barycentric) {
        return accepts(context_.filter, at(barycentric));
    }

private:
    const RenderContext<T>& context_;
    HalfSpace near_plane_;
    glm::dvec4 eye_;  ///< The eye in homogeneous world coordinates.
    double eye_height_;
    glm::dvec3 first_;
    std::array<glm::dvec3, 2> edges_;
    bool has_normal_;
    SceneHit<T> hit_;
};

}  // namespace raypick::detail
