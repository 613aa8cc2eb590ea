// Implements `triangles_within` and `closest_point` for a scene.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/mesh_tree/sphere_query.hpp>
#include <raypick/detail/scene/closest_on_object.hpp>
#include <raypick/detail/scene/participation.hpp>
#include <raypick/scene/proximity.hpp>

namespace raypick::detail {

/// Calls `take(hit, distance)` with the closest point of each element or implicit shape that is in the sphere
/// and passes the filter. `take` may shrink the sphere's radius. Everything is in world space.
template <Scalar T, class Take>
void for_each_in_sphere(SphereQuery& query, const SceneStore<T>& scene, const SceneFilter<T>& filter,
                        Take take) {
    const std::vector<HalfSpace> sections = kept_sides(filter, 0);
    query.sections = sections;
    const CallbackScope scope = scene.scope_of_query(filter);
    const IgnoredObjects ignored(filter.ignore, scene.object_index_count());
    const auto visit = [&](std::uint32_t index) {
        const AnyShape& shape = scene.shape_of(index);
        if (!takes_part(filter, filter.layers, scene, index, &ignored) || !is_fixed_in_space(scene, index)) {
            return;
        }
        const FragmentRules rules = fragment_rules(filter, scene, index);
        const auto offer = [&](const Hit<double>& world) {
            SceneHit<T> hit = scene.hit_on(index, world);
            rules.orient(hit);
            if (!is_culled(rules.cull, hit.front_facing) &&
                rules.keeps(hit.primitive, rules.on_geometry(world.barycentric)) && accepts(filter, hit)) {
                take(hit, world.t);
            }
        };
        if (shape.has_tree()) {
            shape.with_tree<T>([&](const auto& tree) {
                query.walk(tree, corner_count(shape.kind), scene.placement_of(index).model, offer);
            });
        } else if (const auto found = closest_on_object(scene, index, query.center);
                   found && glm::distance(found->position, query.center) <= query.radius &&
                   is_inside_all(sections, found->position)) {
            offer(query.hit_at(found->position, found->normal));
        }
    };
    if (!query.is_valid()) {
        return;
    }
    const auto distance_to = [&query](const Aabb<double>& world) { return query.distance_to(world); };
    for (const Pass pass : all_passes) {
        const ObjectTree<T>& tree = scene.tree(pass);
        std::for_each(tree.unbounded.begin(), tree.unbounded.end(), visit);
        if (!tree.nodes.empty()) {
            traverse_volume(tree.nodes.view(), distance_to, visit, query.radius);
        }
    }
}

template <Scalar T>
std::vector<ObjectElement> SceneQueries<T>::triangles_within(const Vec3<T>& center, T radius,
                                                             const SceneStore<T>& scene,
                                                             const SceneFilter<T>& filter) {
    std::vector<ObjectElement> found;
    SphereQuery query{.center = glm::dvec3(center), .radius = radius, .includes_degenerate = true};
    for_each_in_sphere(query, scene, filter, [&](const SceneHit<T>& hit, double) {
        const AnyShape& shape = scene.shape_of(hit.object.index);
        if (shape.kind == ShapeKind::mesh) {
            found.push_back({hit.object, hit.primitive});
        }
    });
    std::sort(found.begin(), found.end());
    return found;
}

template <Scalar T>
std::optional<SceneHit<T>> SceneQueries<T>::closest_point(const glm::dvec3& point, T max_distance,
                                                          const SceneStore<T>& scene,
                                                          const SceneFilter<T>& filter) {
    std::optional<SceneHit<T>> best;
    SphereQuery query{point, max_distance};
    for_each_in_sphere(query, scene, filter, [&](const SceneHit<T>& hit, double distance) {
        if (!best || distance < query.radius || comes_before(hit, *best)) {
            best = hit;
            query.radius = distance;
        }
    });
    return best;
}

}  // namespace raypick::detail
