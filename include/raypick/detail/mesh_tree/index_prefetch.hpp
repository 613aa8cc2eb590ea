// Starts loading the indices of triangles. A leaf's triangles are scattered over the caller's index buffer.
#pragma once

#include <cstddef>

#include <raypick/detail/simd/simd.hpp>
#include <raypick/mesh/mesh_view.hpp>

namespace raypick::detail {

/// Prefetches the indices of triangle `number_of(element)` for each of `elements`. It does nothing for a mesh
/// with no indices or with strips, whose triangles do not have three indices each.
template <Scalar T, class Elements, class NumberOf>
RAYPICK_INLINE void prefetch_indices(const MeshView<T>& mesh, const Elements& elements, NumberOf number_of) {
    if (mesh.indices().size() >= 3 * mesh.triangle_count()) {
        for (const auto& element : elements) {
            prefetch(detail_address(mesh.indices(), 3 * std::size_t{number_of(element)}));
        }
    }
}

}  // namespace raypick::detail
