// Finds what is near a point in a scene. Distances are in world units, whatever the objects' transforms.
#pragma once

#include <compare>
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

/// Returns the mesh triangles that have any point in `sphere`, sorted by object and then by triangle.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::vector<ObjectElement> triangles_within(const Sphere<T>& sphere,
                                                          const Scene<T, Policy>& scene,
                                                          const SceneFilter<T>& filter = {}) {
    return detail::SceneQueries<T>::triangles_within(sphere.center, sphere.radius, detail_store(scene),
                                                     filter);
}

/// Returns the point of the scene that is closest to `point`, counting lines and points too, or nothing if
/// there is none within `max_distance`. The hit's `t` is the distance.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<SceneHit<T>> closest_point(const std::type_identity_t<Vec3<T>>& point,
                                                       const Scene<T, Policy>& scene,
                                                       const SceneClosestPointOptions<T>& options = {}) {
    return detail::SceneQueries<T>::closest_point(glm::dvec3(point), options.max_distance,
                                                  detail_store(scene), options.filter);
}

/// A point of doubles keeps its digits, which GLM would otherwise drop silently.
template <std::same_as<glm::dvec3> Point, VectorPolicy Policy>
[[nodiscard]] std::optional<SceneHit<float>> closest_point(
    const Point& point, const Scene<float, Policy>& scene,
    const SceneClosestPointOptions<float>& options = {}) {
    return detail::SceneQueries<detail::Deferred<float, Point>>::closest_point(
        point, options.max_distance, detail_store(scene), options.filter);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/scene/proximity_impl.hpp>
#endif
