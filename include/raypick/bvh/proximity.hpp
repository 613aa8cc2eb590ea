// What is near a point, for brushes: on one mesh here, and on a scene in scene/proximity.hpp.
#pragma once

#include <optional>
#include <vector>

#include <raypick/bvh/bvh.hpp>
#include <raypick/shapes/sphere.hpp>

namespace raypick {

/// The numbers of the triangles that have any point in `sphere`, in rising order.
template <Scalar T>
[[nodiscard]] std::vector<std::uint32_t> triangles_within(const Sphere<T>& sphere, const Bvh<T>& bvh) {
    return detail::MeshProximity<T>::triangles_within(sphere.center, sphere.radius, detail_tree(bvh));
}

template <Scalar T>
struct ClosestPointOptions {
    T max_distance = unbounded<T>;
};

/// The point of the mesh that is closest to `point`. Its `t` is the distance, and it is `front_facing` if
/// `point` is in front of its triangle.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> closest_point(const std::type_identity_t<Vec3<T>>& point,
                                                  const Bvh<T>& bvh,
                                                  const ClosestPointOptions<T>& options = {}) {
    return detail::MeshProximity<T>::closest_point(point, options.max_distance, detail_tree(bvh));
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/mesh_tree/proximity_impl.hpp>
#endif
