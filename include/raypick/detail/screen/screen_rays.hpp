// Finds what is under one point of the screen without drawing a tile: surfaces by a ray, and sprites at the
// sample of that pixel.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <raypick/detail/scene/drawn_search.hpp>
#include <raypick/detail/screen/sprite_leaf.hpp>

namespace raypick::detail {

/// The ray through a point of the screen, in the scene's scalar. Its hits have a `t` of their own, which
/// `from_near_plane` converts.
template <Scalar T>
class ScreenRay {
public:
    /// The point may be outside the viewport.
    ScreenRay(const RenderContext<T>& context, const glm::dvec2& point) : context_(context), point_(point) {
        std::optional<Ray<double>> exact = context.ray_at(point);
        if (!exact) {
            return;
        }
        if (!context.projection.is_perspective) {
            skip_empty_space(*exact);
        }
        ray_ = convert_ray<T>(*exact);
    }
    ScreenRay(const ScreenRay&) = delete;
    ScreenRay& operator=(const ScreenRay&) = delete;

    /// Returns the first hit on one object.
    [[nodiscard]] std::optional<SceneHit<T>> first_on(const ObjectView& object) const {
        std::optional<SceneHit<T>> hit = is_valid(ray_) ? own_hit_on(object) : std::nullopt;
        if (hit && start_ != 0) {
            hit->t = from_near_plane(hit->t);
        }
        return hit;
    }

    /// Returns the pickable hit that shows, on any object or on `only` one. It returns nothing if an occluder
    /// that cannot be picked is in front of that hit.
    [[nodiscard]] std::optional<SceneHit<T>> first_pickable(std::uint32_t only) const {
        if (!is_valid(ray_) || (only != no_index && !context_.is_pickable(only))) {
            return std::nullopt;
        }
        const SceneFilter<T>& filter = context_.filter;
        const std::vector<SceneHit<T>> from_camera =
            view_dependent_hits(only == no_index ? filter.layers : 0);
        const DrawnSearch<T> search(ray_, context_.scene, filter, accept(), context_.depth_tolerance,
                                    from_camera, &context_.ignored);
        auto hit = only == no_index ? search.first_on(filter.layers) : own_hit_on(context_.view_of(only));
        if (hit && search.is_hidden(*hit, search.first_blocker())) {
            hit.reset();
        } else if (hit) {
            hit->t = from_near_plane(hit->t);
        }
        return hit;
    }

private:
    /// An orthographic ray starts at the near plane unless that is this many times further from the scene
    /// than the scene is from the origin. Rounding so distant a start to `T` would blur what the ray meets.
    static constexpr double distant_start = 16;

    /// Moves the start of an orthographic ray up to the scene, if that is distant.
    void skip_empty_space(Ray<double>& ray) {
        const Aabb<double>& bounds = context_.bounds;
        const double size =
            bounds.empty() ? 0 : greater(largest_magnitude(bounds.lo), largest_magnitude(bounds.hi));
        const double start = glm::dot(bounds.center() - ray.origin, ray.direction) - 2 * size;
        if (size == 0 || start < distant_start * size) {
            return;
        }
        start_ = start;
        ray = {ray.at(start), ray.direction, context_.is_all_in_bounds() ? 0 : -start, ray.t_max - start};
        if (context_.filter.accept) {
            moved_accept_ = [this](SceneHit<T> hit) {
                hit.t = from_near_plane(hit.t);
                return context_.filter.accept(hit);
            };
        }
    }

    [[nodiscard]] const std::function<bool(const SceneHit<T>&)>& accept() const {
        return moved_accept_ ? moved_accept_ : context_.filter.accept;
    }

    [[nodiscard]] T from_near_plane(T t) const {
        return start_ != 0 ? saturated<T>(greater(0.0, start_ + t)) : t;
    }

    [[nodiscard]] std::optional<SceneHit<T>> own_hit_on(const ObjectView& object) const {
        if (!object.is_placed || !is_surface(object.kind)) {
            return object.is_placed && object.is_sprite() ? sprite_hit_on(object) : std::nullopt;
        }
        BestHit<SceneHit<T>> closest(HitQuery::closest, ray_.t_max, accept());
        SceneSearch<T> search(ray_, context_.scene, context_.filter, all_layers, closest, &context_.ignored);
        if (object.is_cap) {
            search.search_caps({object.index, *object.placement}, object.rules.cull);
        } else {
            search.search_placed({object.index, *object.placement});
        }
        return closest.best;
    }

    /// The hit is at the element's own geometry, and its `t` is where this ray meets the sprite.
    [[nodiscard]] std::optional<SceneHit<T>> sprite_hit_on(const ObjectView& object) const {
        const PixelBox pixel = all_pixels().touched_by({point_, point_});
        const glm::dvec2 sample = sample_of(pixel.first);
        const Rect area = Rect{sample, sample}.padded(max_sample_margin);
        std::optional<SceneHit<T>> best;
        float best_z = background_z;
        ScreenClipper clipper(context_.projection);
        const auto may_win = [&](const ScreenBox& screen_box) { return screen_box.nearest <= best_z; };
        context_.walk_tree(
            object, area, {area, 0, Child::node(0)}, may_win, [&](const ScreenBox& screen_box) {
                if (!may_win(screen_box) || !screen_box.child.is_leaf()) {
                    return may_win(screen_box) ? Step::descend : Step::skip;
                }
                SpriteLeaf<T> leaf(context_, object, screen_box, clipper);
                for (const unsigned element : SetBits{leaf.used}) {
                    const std::optional<Sprite> sprite = leaf.sprite(element);
                    const float z = sprite ? saturated<float>(sprite->z_at(sample)) : background_z;
                    if ((z < best_z || (best && z == best_z && leaf.primitive(element) < best->primitive)) &&
                        !sprite->each_span(pixel, [](const glm::ivec2&, int) { return false; }) &&
                        leaf.is_accepted(element, *sprite, sample)) {
                        best_z = z;
                        best = leaf.hit(element, sprite->barycentric_at(sample));
                        best->t = saturated<T>(glm::dot(
                            context_.to_world({point_, sprite->z_at(point_)}) - glm::dvec3(ray_.origin),
                            glm::dvec3(ray_.direction)));
                    }
                }
                return Step::skip;
            });
        return best;
    }

    /// Returns the first hit on each object that a ray alone cannot find, and that may show or hide
    /// something. `pickable` are the layers to search besides those that only block.
    [[nodiscard]] std::vector<SceneHit<T>> view_dependent_hits(LayerMask pickable) const {
        std::vector<SceneHit<T>> hits;
        const SceneStore<T>& scene = context_.scene;
        const LayerMask layers = pickable | (blockers_of(context_.filter) & ~context_.filter.layers);
        if (layers == 0 || (scene.tree(Pass::view_dependent).empty() && scene.tree(Pass::overlay).empty())) {
            return hits;
        }
        double limit = unbounded<double>;  // Beyond this z, nothing can tie with a hit that has been found.
        context_.walk_objects(
            Rect{point_, point_}.padded(1),
            [&limit](const ScreenBox& screen_box) { return screen_box.nearest <= limit; },
            [&](std::uint32_t index, const ScreenBox&) {
                if (!takes_part(context_.filter, layers, scene, index, &context_.ignored) ||
                    (is_fixed_in_space(scene, index) && is_surface(scene.shape_of(index).kind))) {
                    return true;
                }
                const ObjectView object = context_.view_of(index);
                if (const auto hit = own_hit_on(object)) {
                    hits.push_back(*hit);
                    const Ray<double> ray = convert_ray<double>(ray_);
                    const double t =
                        hit->t + HitOrder<T>(ray, scene, context_.depth_tolerance).tie_range(*hit);
                    limit = lesser(limit, object.drawn_z(context_.to_screen(ray.at(t)).z));
                }
                return true;
            },
            Pass::view_dependent);
        return hits;
    }

    const RenderContext<T>& context_;
    glm::dvec2 point_;
    Ray<T> ray_;        ///< It is not valid if the point has no ray.
    double start_ = 0;  ///< How far the ray's origin is from the near plane.
    /// The filter's predicate, for a ray whose `start_` is not zero.
    std::function<bool(const SceneHit<T>&)> moved_accept_;
};

template <Scalar T>
std::optional<SceneHit<T>> hit_at(const RenderContext<T>& context, const glm::dvec2& point,
                                  const ObjectView& object) {
    return ScreenRay<T>(context, point).first_on(object);
}

template <Scalar T>
std::optional<SceneHit<T>> first_pickable(const RenderContext<T>& context, const glm::dvec2& point,
                                          std::uint32_t only = no_index) {
    return ScreenRay<T>(context, point).first_pickable(only);
}

}  // namespace raypick::detail
