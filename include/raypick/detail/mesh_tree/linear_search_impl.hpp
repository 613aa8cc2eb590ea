// Answers ray queries on a bare MeshView by testing every triangle in turn, with nothing to build.
#pragma once

#include <raypick/detail/mesh_tree/winding.hpp>
#include <raypick/mesh/mesh_view.hpp>

namespace raypick::detail {

/// Returns the first triangle from `primitive` up to `end` whose vertex indices are in range and pass `test`.
/// Returns `end` if there is none.
template <Scalar T, class Test>
RAYPICK_NOINLINE std::uint32_t find_triangle(const MeshView<T>& mesh, std::uint32_t primitive,
                                             std::uint32_t end, const Test test) {
    const MeshOptions& options = mesh.options();
    if (options.topology == Topology::triangle_list && !options.primitive_restart &&
        options.base_vertex == 0 && mesh.indices().size() > 0) {
        // This is the common case, so the options are tested once and not for each triangle.
        const IndexView indices = mesh.indices();
        for (const std::size_t vertex_count = mesh.positions().size(); primitive < end; ++primitive) {
            const auto corners = detail_triple(indices, 3 * std::size_t{primitive});
            if (corners[0] < vertex_count && corners[1] < vertex_count && corners[2] < vertex_count &&
                test(corners)) {
                break;
            }
        }
        return primitive;
    }
    for (; primitive < end; ++primitive) {
        if (const auto corners = mesh.vertices(primitive); corners && test(*corners)) {
            break;
        }
    }
    return primitive;
}

/// Returns whether a triangle lies wholly left or right of the ray. Nearly all do, and one sheared coordinate
/// is enough to show it.
template <Scalar T>
RAYPICK_INLINE bool is_to_one_side(const Shear<T>& shear, const VertexView<Vec3<T>>& positions,
                                   const auto& corners) {
    const auto sheared_x = [&](auto vertex) {
        const std::byte* position = detail_address(positions, static_cast<std::size_t>(vertex));
        return sheared(coordinate<T>(position, shear.x_axis), shear.origin.x, shear.slope.x,
                       rounded(coordinate<T>(position, shear.z_axis) - shear.origin.z));
    };
    const T a = sheared_x(corners[0]);
    const T b = sheared_x(corners[1]);
    const T c = sheared_x(corners[2]);
    // Both sides are tested with one branch, since the side that a triangle is on is hard to predict.
    return greater(lesser(a, lesser(b, c)), -greater(a, greater(b, c))) > 0;
}

template <Scalar T>
void RaySearch<MeshView<T>>::each(const Ray<T>& ray, const MeshView<T>& mesh, const Options& options,
                                  HitSink<Hit<T>>& sink) {
    const Shear<T> shear(ray);
    const auto count = static_cast<std::uint32_t>(lesser<std::size_t>(mesh.triangle_count(), UINT32_MAX));
    for (std::uint32_t primitive = 0; !sink.finished; ++primitive) {
        // The quick test reads the buffer directly, so packed positions go without it.
        primitive = detail_is_native(mesh.positions())
                        ? find_triangle(mesh, primitive, count,
                                        [shear, positions = mesh.positions()](const auto& corners) {
                                            return !is_to_one_side(shear, positions, corners);
                                        })
                        : find_triangle(mesh, primitive, count, [](const auto&) { return true; });
        if (primitive == count) {
            return;
        }
        if (auto hit = intersect_sheared(shear, {ray.t_min, sink.t_max}, *mesh.triangle(primitive))) {
            to_mesh_hit(*hit, primitive, mesh.options().front_face);
            if (!is_culled(options.cull, hit->front_facing)) {
                sink.add(*hit);
            }
        }
    }
}

}  // namespace raypick::detail
