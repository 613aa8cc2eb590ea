// A triangle mesh in the buffers that the engine already has.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <raypick/core/query.hpp>
#include <raypick/core/result.hpp>
#include <raypick/detail/errors.hpp>
#include <raypick/detail/mesh_tree/entry_points.hpp>
#include <raypick/mesh/index_view.hpp>
#include <raypick/mesh/mesh_options.hpp>
#include <raypick/shapes/triangle.hpp>

namespace raypick {

/// The most triangles that one mesh may have.
inline constexpr std::size_t max_triangles = std::size_t{1} << 28;

/// Borrows positions and indices, and never writes to them. Indices left over at the end draw nothing.
/// With `primitive_restart` the view notes where the strips start, so make a new one when that changes.
template <Scalar T>
class MeshView {
public:
    /// Makes an empty mesh.
    MeshView() = default;

    MeshView(VertexView<Vec3<T>> positions, IndexView indices, const MeshOptions& options = {})
        : positions_(positions),
          indices_(indices),
          options_(options),
          triangle_count_(triangles_in(indices.size())) {
        if (options.primitive_restart) {
            find_runs();
        }
    }

    /// Makes a mesh with no indices, which takes the vertices in order.
    explicit MeshView(VertexView<Vec3<T>> positions, const MeshOptions& options = {})
        : positions_(positions), options_(options) {
        const auto first = static_cast<std::size_t>(detail::greater(options.base_vertex, 0));
        triangle_count_ = triangles_in(positions.size() - detail::lesser(first, positions.size()));
    }

    template <detail::ArrayOfOtherScalar<T> Positions>
    MeshView(Positions&& positions_must_have_the_scalar_type_of_the_view, IndexView = {},
             const MeshOptions& = {}) = delete;

    [[nodiscard]] std::size_t triangle_count() const { return triangle_count_; }
    [[nodiscard]] const VertexView<Vec3<T>>& positions() const { return positions_; }
    /// The view is empty for a mesh with no indices.
    [[nodiscard]] const IndexView& indices() const { return indices_; }
    [[nodiscard]] const MeshOptions& options() const { return options_; }

    /// Returns the vertex indices of a triangle's corners, in the order that `Hit::barycentric` refers to.
    /// The result is empty if there is no such triangle, or if it has an index out of range.
    [[nodiscard]] RAYPICK_INLINE std::optional<std::array<std::size_t, 3>> vertices(
        std::size_t primitive) const {
        if (primitive >= triangle_count_) {
            return std::nullopt;
        }
        const auto [a, b, c] = unchecked_vertices(primitive);
        if (detail::greater(a, detail::greater(b, c)) >= positions_.size()) {
            return std::nullopt;
        }
        return std::array{static_cast<std::size_t>(a), static_cast<std::size_t>(b),
                          static_cast<std::size_t>(c)};
    }

    /// Returns the positions of a triangle's corners. The result is empty whenever that of `vertices` is.
    [[nodiscard]] RAYPICK_INLINE std::optional<Triangle<T>> triangle(std::size_t primitive) const {
        const auto corners = vertices(primitive);
        if (!corners) {
            return std::nullopt;
        }
        return Triangle<T>{positions_[(*corners)[0]], positions_[(*corners)[1]], positions_[(*corners)[2]]};
    }

    /// Interpolates a vertex attribute, such as a texture coordinate, a normal or a colour, at a hit on this
    /// mesh. The result is empty if the hit's triangle or its vertices are out of range.
    template <class Value>
    [[nodiscard]] std::optional<Value> interpolate(const Hit<T>& hit,
                                                   const VertexView<Value>& attribute) const {
        const auto corners = vertices(hit.primitive);
        if (!corners || *std::max_element(corners->begin(), corners->end()) >= attribute.size()) {
            return std::nullopt;
        }
        const auto part = [&](std::size_t corner, T weight) {
            return weighted(attribute[(*corners)[corner]], weight);
        };
        const Vec2<T>& uv = hit.barycentric;
        return part(0, 1 - uv.x - uv.y) + part(1, uv.x) + part(2, uv.y);
    }

    template <detail::BorrowedArray Range>
    [[nodiscard]] auto interpolate(const Hit<T>& hit, Range&& attribute) const {
        return interpolate(hit, VertexView(attribute));
    }

    /// Checks the mesh. It fails if there are more than `max_triangles`, or if an index is out of range, and
    /// then names the triangle. Queries on a view silently skip such triangles, so validate a mesh that comes
    /// from a file.
    [[nodiscard]] Result<void> validate() const {
        if (triangle_count_ > max_triangles) {
            return detail::make_error(ErrorCode::too_large, {"the mesh has ", triangle_count_,
                                                             " triangles, and the limit is ", max_triangles});
        }
        for (std::size_t primitive = 0; primitive < triangle_count_; ++primitive) {
            if (!vertices(primitive)) {
                return out_of_range(primitive);
            }
        }
        return {};
    }

private:
    /// A stretch of indices between restarts that draws at least one triangle.
    struct Run {
        std::size_t first_primitive = 0;
        std::size_t first_index = 0;
    };

    template <class Value>
    static Value weighted(const Value& value, T weight) {
        if constexpr (std::is_arithmetic_v<Value>) {
            static_assert(std::is_floating_point_v<Value>,
                          "convert integer attributes before interpolating them");
            return value * static_cast<Value>(weight);
        } else if constexpr (requires { typename Value::value_type; }) {
            return value * weighted(typename Value::value_type{1}, weight);
        } else {
            return value * weight;
        }
    }

    [[nodiscard]] bool is_list() const { return options_.topology == Topology::triangle_list; }

    [[nodiscard]] std::size_t triangles_in(std::size_t corners) const {
        return is_list() ? corners / 3 : corners - detail::lesser<std::size_t>(corners, 2);
    }

    void find_runs() {
        triangle_count_ = 0;
        std::size_t start = 0;
        for (std::size_t end = 0; end <= indices_.size() && triangle_count_ <= max_triangles; ++end) {
            if (end == indices_.size() || indices_[end] == detail_restart_index(indices_)) {
                if (const std::size_t count = triangles_in(end - start); count > 0) {
                    runs_.push_back({triangle_count_, start});
                    triangle_count_ += count;
                }
                start = end + 1;
            }
        }
    }

    [[nodiscard]] Run run_of(std::size_t primitive) const {
        return *std::prev(std::upper_bound(
            runs_.begin(), runs_.end(), primitive,
            [](std::size_t wanted, const Run& run) { return wanted < run.first_primitive; }));
    }

    /// Returns a triangle's indices plus the base vertex. A negative sum wraps round to a number that is out
    /// of range.
    [[nodiscard]] RAYPICK_INLINE std::array<std::uint64_t, 3> unchecked_vertices(
        std::size_t primitive) const {
        const Run run = runs_.empty() ? Run{} : run_of(primitive);
        const std::size_t nth = primitive - run.first_primitive;
        const std::size_t first = run.first_index + (is_list() ? 3 * nth : nth);
        const auto [a, b, c] = indices_.size() > 0
                                   ? detail_triple(indices_, first)
                                   : std::array<std::uint64_t, 3>{first, first + 1, first + 2};
        const auto base = static_cast<std::uint64_t>(std::int64_t{options_.base_vertex});
        if (is_list()) {
            return {a + base, b + base, c + base};
        }
        // The corners of fans and strips are in the order of glTF and Vulkan.
        if (options_.topology == Topology::triangle_fan) {
            return {b + base, c + base, (indices_.size() > 0 ? indices_[run.first_index] : 0) + base};
        }
        // Every other triangle of a strip runs backwards. Swapping two corners makes them all face one way.
        return {a + base, (nth % 2 == 1 ? c : b) + base, (nth % 2 == 1 ? b : c) + base};
    }

    [[nodiscard]] RAYPICK_COLD Error out_of_range(std::size_t primitive) const {
        const auto corners = unchecked_vertices(primitive);
        const auto vertex = static_cast<std::int64_t>(*std::max_element(corners.begin(), corners.end()));
        return detail::index_error("triangle", primitive, vertex, positions_.size());
    }

    VertexView<Vec3<T>> positions_;
    IndexView indices_;
    MeshOptions options_;
    std::size_t triangle_count_ = 0;
    std::vector<Run> runs_;
};

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/mesh_tree/linear_search_impl.hpp>
#endif
