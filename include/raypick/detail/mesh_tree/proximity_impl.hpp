// Implements `triangles_within` and `closest_point` on one mesh.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/bvh/proximity.hpp>
#include <raypick/detail/mesh_tree/sphere_query.hpp>

namespace raypick::detail {

template <Scalar T>
std::vector<std::uint32_t> MeshProximity<T>::triangles_within(const Vec3<T>& center, T radius,
                                                              const MeshTree<T>& tree) {
    std::vector<std::uint32_t> found;
    if (SphereQuery sphere{.center = glm::dvec3(center), .radius = radius, .includes_degenerate = true};
        sphere.is_valid()) {
        sphere.walk(TreeView<T>(tree), 3, {},
                    [&found](const Hit<double>& hit) { found.push_back(hit.primitive); });
    }
    std::sort(found.begin(), found.end());
    return found;
}

template <Scalar T>
std::optional<Hit<T>> MeshProximity<T>::closest_point(const glm::dvec3& point, T max_distance,
                                                      const MeshTree<T>& tree) {
    std::optional<Hit<double>> best;
    if (SphereQuery sphere{point, max_distance}; sphere.is_valid()) {
        sphere.walk(TreeView<T>(tree), 3, {}, [&](const Hit<double>& hit) {
            if (!best || comes_before(hit, *best)) {
                best = hit;
                sphere.radius = hit.t;
            }
        });
    }
    return best ? std::optional(convert_hit<T>(*best)) : std::nullopt;
}

}  // namespace raypick::detail
