// Builds the trees of polylines and point clouds.
#pragma once

#include <utility>
#include <vector>

#include <raypick/detail/mesh_tree/entry_points.hpp>
#include <raypick/scene/elements.hpp>

namespace raypick::detail {

/// Stores each segment or point as a degenerate triangle, so that it can use the mesh BVH. `ends(element)`
/// returns its two vertex indices, and `noun` names an element in error messages.
template <Scalar T, class Ends>
Result<MeshTree<T>> build_element_tree(const VertexView<Vec3<T>>& positions, std::size_t count,
                                       const char* noun, Ends ends) {
    if (count > max_triangles) {
        return make_error(ErrorCode::too_large,
                          {"there are ", count, " ", noun, "s, and the limit is ", max_triangles});
    }
    std::vector<std::array<std::uint64_t, 3>> corners(count);
    for (std::size_t element = 0; element < count; ++element) {
        const std::pair<std::uint64_t, std::uint64_t> pair = ends(element);
        if (const std::uint64_t vertex = greater(pair.first, pair.second); vertex >= positions.size()) {
            return index_error(noun, element, static_cast<std::int64_t>(vertex), positions.size());
        }
        corners[element] = {pair.first, pair.second, pair.first};
    }
    return MeshTreeEdits<T>::build(MeshView<T>(positions, corners));
}

template <Scalar T>
Result<MeshTree<T>> ElementTrees<T>::of_lines(const VertexView<Vec3<T>>& positions, const IndexView* indices,
                                              const PolylineOptions& options) {
    const std::size_t ends = indices != nullptr ? indices->size() : positions.size();
    const auto vertex_at = [indices](std::size_t end) {
        return indices != nullptr ? (*indices)[end] : std::uint64_t{end};
    };
    const std::size_t step = options.topology == LineTopology::list ? 2 : 1;
    const std::size_t count = ends < 2 ? 0 : ends / step - (options.topology == LineTopology::strip ? 1 : 0);
    return build_element_tree<T>(positions, count, "segment", [&](std::size_t segment) {
        return std::pair(vertex_at(step * segment), vertex_at((step * segment + 1) % ends));
    });
}

template <Scalar T>
Result<MeshTree<T>> ElementTrees<T>::of_points(const VertexView<Vec3<T>>& positions) {
    return build_element_tree<T>(positions, positions.size(), "point",
                                 [](std::size_t point) { return std::pair(point, point); });
}

}  // namespace raypick::detail
