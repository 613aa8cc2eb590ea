// Finds what is near a point on one mesh, as a brush needs. scene/proximity.hpp does the same for a scene.
#pragma once

#include <optional>
#include <vector>

#include <raypick/bvh/bvh.hpp>
#include <raypick/shapes/sphere.hpp>

namespace raypick {

/// Returns the indices of the triangles that have any point in `sphere`, in ascending order. The sphere is in
/// the mesh's space.
template <Scalar T>
[[nodiscard]] std::vector<std::uint32_t> triangles_within(const Sphere<T>& sphere, const Bvh<T>& bvh) {
    return detail::MeshProximity<T>::triangles_within(sphere.center, sphere.radius, detail_tree(bvh));
}

template <Scalar T>
struct ClosestPointOptions {
    T max_distance = unbounded<T>;  ///< Points farther away than this, in the mesh's units, are ignored.
};

/// Returns the point of the mesh that is closest to `point`, in the mesh's space. The hit's `t` is the
/// distance, and it is `front_facing` if `point` is in front of its triangle.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> closest_point(const std::type_identity_t<Vec3<T>>& point,
                                                  const Bvh<T>& bvh,
                                                  const ClosestPointOptions<T>& options = {}) {
    return detail::MeshProximity<T>::closest_point(glm::dvec3(point), options.max_distance, detail_tree(bvh));
}

/// A point of doubles keeps its digits, which GLM would otherwise drop silently.
template <std::same_as<glm::dvec3> Point>
[[nodiscard]] std::optional<Hit<float>> closest_point(const Point& point, const Bvh<float>& bvh,
                                                      const ClosestPointOptions<float>& options = {}) {
    return detail::MeshProximity<detail::Deferred<float, Point>>::closest_point(point, options.max_distance,
                                                                                detail_tree(bvh));
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/mesh_tree/proximity_impl.hpp>
#endif
