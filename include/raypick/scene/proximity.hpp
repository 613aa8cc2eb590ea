// What is near a point of a scene, in world units whatever the objects' transforms.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/bvh/proximity.hpp>
#include <raypick/scene/scene.hpp>

namespace raypick {

/// A triangle, segment or point of one object.
struct ObjectElement {
    ObjectId object;
    std::uint32_t primitive = 0;

    friend constexpr auto operator<=>(const ObjectElement&, const ObjectElement&) = default;
};

template <Scalar T>
struct SceneClosestPointOptions {
    T max_distance = unbounded<T>;
    SceneFilter<T> filter = {};
};

namespace detail {

/// From `best`, descends along a shape's surface towards the world point `target`, with momentum: Beck and
/// Teboulle, "A Fast Iterative Shrinkage-Thresholding Algorithm" (2009). `stiffness` bounds the square of the
/// stretch.
RAYPICK_LAZY
SurfacePoint descend(const ObjectRecord& object, const glm::dvec3& target, double stiffness,
                     SurfacePoint best) {
    const Affine& model = object.placement.model;
    const auto distance = [&](const glm::dvec3& local) { return glm::distance(model.apply(local), target); };
    glm::dvec3 ahead = best.position;
    for (int step = 0, run = 0; step < 2000; ++step) {
        const SurfacePoint next =
            *object.shape->closest(ahead - (model.apply(ahead) - target) * model.linear / stiffness);
        if (is_finite(next.position) && distance(next.position) < distance(best.position)) {
            ++run;
            ahead = next.position + (next.position - best.position) * (run / (run + 3.0));
            best = next;
        } else if (std::exchange(run, 0) == 0) {
            break;
        } else {
            ahead = best.position;  // the momentum overshot
        }
    }
    return best;
}

/// The world point of a shape with no tree that is closest to `target`. A shape knows its closest point only
/// by its own lengths, which is the answer unless the transform is uneven. Then a point inside it has several
/// local answers, so the descent starts from each side.
RAYPICK_LAZY
std::optional<SurfacePoint> closest_on_object(const ObjectRecord& object, const glm::dvec3& target) {
    const InvertibleAffine& model = object.placement.model;
    auto best = object.shape->closest(model.undo(target));
    if (!best || !is_finite(best->position)) {
        return std::nullopt;
    }
    const glm::dmat3 metric = glm::transpose(model.linear) * model.linear;
    const double stiffness =
        largest_magnitude(glm::abs(metric[0]) + glm::abs(metric[1]) + glm::abs(metric[2]));
    const auto distance = [&](const SurfacePoint& local) {
        return glm::distance(model.apply(local.position), target);
    };
    best = descend(object, target, stiffness, *best);
    const Aabb<double>& bounds = object.shape->bounds;
    const bool is_even = lesser(metric[0][0], lesser(metric[1][1], metric[2][2])) > 0.9999 * stiffness;
    for (int side = 0; side < 6 && !is_even && SceneData<double>::world_box(object); ++side) {
        glm::dvec3 seed = bounds.center() + 0.01 * bounds.size();
        seed[side / 2] = (side % 2 == 0 ? bounds.lo : bounds.hi)[side / 2];
        const SurfacePoint found = descend(object, target, stiffness, *object.shape->closest(seed));
        best = distance(found) < distance(*best) ? found : *best;
    }
    return SurfacePoint{model.apply(best->position), best->normal * model.inverse_linear};
}

/// Calls `take(hit, distance)` with the closest point of each element and shape in the ball that the filter
/// allows.
template <Scalar T, class Take>
void walk_ball(Ball& ball, const SceneData<T>& scene, const SceneFilter<T>& filter, Take take) {
    const std::vector<HalfSpace> sections = kept_sides(filter, 0);
    ball.sections = sections;
    const auto visit = [&](std::uint32_t index) {
        const ObjectRecord& object = scene.objects[index];
        const auto offer = [&](const Hit<double>& world) {
            const SceneHit<T> hit = on_object(world, scene, index);
            if (!is_culled(cull_of(filter, object), hit.front_facing) && accepts(filter, hit)) {
                take(hit, world.t);
            }
        };
        if (!takes_part(filter, filter.layers, scene, index)) {
            return;
        }
        if (object.shape->has_tree()) {
            object.shape->template with_tree<T>([&](const auto& tree) {
                ball.walk(tree, corner_count(object.shape->kind), object.placement.model, offer);
            });
        } else if (const auto found = closest_on_object(object, ball.center);
                   found && glm::distance(found->position, ball.center) <= ball.radius &&
                   is_kept(sections, found->position)) {
            offer(ball.hit_at(found->position, found->normal));
        }
    };
    if (ball.is_valid()) {
        scene.walk_objects([&ball](const Aabb<double>& world) { return ball.distance_to(world); }, visit,
                           ball.radius);
    }
}

}  // namespace detail

/// The triangles of meshes that have any point in `sphere`, sorted.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::vector<ObjectElement> triangles_within(const Sphere<T>& sphere,
                                                          const Scene<T, Policy>& scene,
                                                          const SceneFilter<T>& filter = {}) {
    std::vector<ObjectElement> found;
    detail::Ball ball{.center = glm::dvec3(sphere.center), .radius = sphere.radius, .takes_degenerate = true};
    detail::walk_ball(ball, detail_data(scene), filter, [&](const SceneHit<T>& hit, double) {
        const detail::AnyShape& shape = *detail_data(scene).objects[hit.object.index].shape;
        if (shape.kind == detail::ShapeKind::mesh) {
            found.push_back({hit.object, hit.primitive});
        }
    });
    std::sort(found.begin(), found.end());
    return found;
}

/// The point of the scene that is closest to `point`, lines and points included. Its `t` is the distance.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<SceneHit<T>> closest_point(const std::type_identity_t<Vec3<T>>& point,
                                                       const Scene<T, Policy>& scene,
                                                       const SceneClosestPointOptions<T>& options = {}) {
    std::optional<SceneHit<T>> best;
    detail::Ball ball{glm::dvec3(point), options.max_distance};
    detail::walk_ball(ball, detail_data(scene), options.filter, [&](const SceneHit<T>& hit, double distance) {
        if (!best || distance < ball.radius || detail::comes_before(hit, *best)) {
            best = hit;
            ball.radius = distance;
        }
    });
    return best;
}

}  // namespace raypick
