// Builds and refits a polyline's tree, which holds each segment as a triangle with a repeated corner.
#pragma once

#include <array>
#include <vector>

#include <raypick/detail/mesh_tree/entry_points.hpp>
#include <raypick/scene/elements.hpp>

namespace raypick::detail {

using SegmentCorners = std::vector<std::array<std::uint64_t, 3>>;

/// Returns the vertices of each segment in the order drawn. With null `indices`, it takes the vertices in
/// order.
RAYPICK_LAZY
Result<SegmentCorners> segments_of(std::size_t vertex_count, const IndexView* indices,
                                   const PolylineOptions& options) {
    const std::size_t size = indices != nullptr ? indices->size() : vertex_count;
    const auto vertex_at = [indices](std::size_t i) {
        return indices != nullptr ? (*indices)[i] : std::uint64_t{i};
    };
    const bool restarts = options.primitive_restart && indices != nullptr;
    const std::size_t step = options.topology == LineTopology::list ? 2 : 1;
    Deferred<SegmentCorners, Lazy> segments;
    for (std::size_t first = 0, end = 0; first < size; first = ++end) {
        for (end = restarts ? end : size; end < size && vertex_at(end) != detail_restart_index(*indices);) {
            ++end;
        }
        const std::size_t run = end - first;
        const std::size_t count =
            run < 2 ? 0 : run / step - (options.topology == LineTopology::strip ? 1 : 0);
        if (segments.size() + count > max_triangles) {
            return make_error(ErrorCode::too_large,
                              {"there are more than the limit of ", max_triangles, " segments"});
        }
        make_room(segments, segments.size() + count);
        for (std::size_t nth = 0; nth < count; ++nth) {
            const std::uint64_t from = vertex_at(first + step * nth);
            const std::uint64_t to = vertex_at(first + (step * nth + 1) % run);
            if (greater(from, to) >= vertex_count) {
                return index_error("segment", segments.size(), static_cast<std::int64_t>(greater(from, to)),
                                   vertex_count);
            }
            segments.push_back({from, to, from});
        }
    }
    return segments;
}

template <Scalar T>
Result<MeshTree<T>> PolylineEdits<T>::build(const VertexView<Vec3<T>>& positions, const IndexView* indices,
                                            const PolylineOptions& options) {
    const Result<SegmentCorners> segments = segments_of<T>(positions.size(), indices, options);
    return segments ? MeshTreeEdits<T>::build(MeshView<T>(positions, *segments), options.allocator)
                    : segments.error();
}

template <Scalar T>
Result<Refit> PolylineEdits<T>::refit(MeshTree<T>& tree, const VertexView<Vec3<T>>& positions,
                                      const IndexView* indices, const PolylineOptions& options) {
    const Result<SegmentCorners> segments = segments_of<T>(positions.size(), indices, options);
    if (!segments) {
        return segments.error();
    }
    if (segments->size() != tree.size()) {
        return make_error(ErrorCode::invalid_argument,
                          {"these make ", segments->size(), " segments but the polyline has ", tree.size(),
                           ": build a new one"});
    }
    return MeshTreeEdits<T>::refit(tree, MeshView<T>(positions, *segments));
}

}  // namespace raypick::detail
