// Ray queries on a bare MeshView: every triangle in turn, with nothing to build.
#pragma once

#include <cstring>

#include <raypick/core/query.hpp>
#include <raypick/mesh/mesh_view.hpp>

namespace raypick::detail {

/// Gives a lone triangle's hit its place in a mesh.
template <Scalar T>
RAYPICK_INLINE Hit<T> on_mesh(Hit<T> hit, std::uint32_t primitive, Winding front_face) {
    hit.primitive = primitive;
    if (front_face == Winding::clockwise) {
        hit.normal = -hit.normal;
        hit.front_facing = !hit.front_facing;
    }
    return hit;
}

template <Scalar T>
struct RaySearch<MeshView<T>> {
    using Real = T;
    using HitType = Hit<T>;
    using Options = HitOptions<T>;

    template <class Collector>
    static void run(const Ray<T>& ray, const MeshView<T>& mesh, const Options& options, Collector& collector) {
        FilteredCollector<T, Collector> filtered{options, collector};
        const Shear<T> shear(ray);
        const auto count = static_cast<std::uint32_t>(lesser<std::size_t>(mesh.triangle_count(), UINT32_MAX));
        for (std::uint32_t primitive = 0; primitive < count && !filtered.finished(); ++primitive) {
            const auto corners = mesh.vertices(primitive);
            if (!corners || is_to_one_side(shear, mesh.positions(), *corners)) {
                continue;
            }
            if (const auto hit = intersect_sheared(shear, {ray.t_min, filtered.reach()}, *mesh.triangle(primitive))) {
                filtered.add(on_mesh(*hit, primitive, mesh.options().front_face));
            }
        }
    }

private:
    /// Nearly every triangle lies wholly left or right of the ray, which one sheared coordinate shows.
    RAYPICK_INLINE static bool is_to_one_side(const Shear<T>& shear, const VertexView<Vec3<T>>& positions,
                                              const std::array<std::size_t, 3>& corners) {
        const auto sheared_x = [&](std::size_t vertex) {
            T x = 0;
            T z = 0;
            std::memcpy(&x, positions.address(vertex) + shear.x_axis * sizeof(T), sizeof(T));
            std::memcpy(&z, positions.address(vertex) + shear.z_axis * sizeof(T), sizeof(T));
            return sheared(x, shear.origin.x, shear.slope.x, rounded(z - shear.origin.z));
        };
        const T a = sheared_x(corners[0]);
        const T b = sheared_x(corners[1]);
        const T c = sheared_x(corners[2]);
        // One branch, not two: which side a triangle is on is hard to predict.
        return greater(lesser(a, lesser(b, c)), -greater(a, greater(b, c))) > 0;
    }
};

}  // namespace raypick::detail
