// Prefetches the indices of triangles, since a leaf's triangles are scattered over the caller's index buffer.
#pragma once

#include <cstddef>

#include <raypick/detail/simd/simd.hpp>
#include <raypick/mesh/mesh_view.hpp>

namespace raypick::detail {

/// Prefetches the indices of triangle `index_of(element)` for each of `elements`. It does nothing for a mesh
/// with no indices or with strips, whose triangles do not have three indices each.
template <Scalar T, class Elements, class IndexOf>
RAYPICK_INLINE void prefetch_indices(const MeshView<T>& mesh, const Elements& elements, IndexOf index_of) {
    if (mesh.indices().size() >= 3 * mesh.triangle_count()) {
        for (const auto& element : elements) {
            prefetch(detail_address(mesh.indices(), 3 * std::size_t{index_of(element)}));
        }
    }
}

}  // namespace raypick::detail
