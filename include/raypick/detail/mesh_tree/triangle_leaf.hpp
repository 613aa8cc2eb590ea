// A leaf of a mesh's tree: up to sixteen triangles that share up to sixteen vertices.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <raypick/detail/simd/simd.hpp>
#include <raypick/detail/tree/node.hpp>
#include <raypick/shapes/triangle.hpp>

namespace raypick::detail {

/// The most triangles, and the most vertices, in a leaf. One 16-byte shuffle can index this many.
inline constexpr unsigned leaf_capacity = 16;

/// The leaf size that the builder aims for. Triangles joined by their edges have at most two more vertices
/// than their number, so this many always fit.
inline constexpr unsigned target_leaf_size = leaf_capacity - 2;

/// A leaf takes five cache lines in `float`. Only a hit reads the last.
template <Scalar T>
struct alignas(64) TriangleLeaf {
    /// The rows are x, y and z in the mesh's space, with a lane for each vertex. Spare lanes repeat the first
    /// vertex.
    std::array<std::array<T, leaf_capacity>, 3> coordinates;
    /// The rows are the corners a, b and c, with a lane for each triangle. Each value is the lane of a
    /// vertex.
    std::array<std::array<std::uint8_t, leaf_capacity>, 3> corners;
    std::uint32_t used;                  ///< One bit for each triangle. They are the first `count()` lanes.
    std::array<std::uint32_t, 3> spare;  ///< Padding, which is zeroed since leaves are exported whole.
    /// The index of each triangle in the caller's mesh.
    alignas(64) std::array<std::uint32_t, leaf_capacity> primitives;

    [[nodiscard]] unsigned count() const { return static_cast<unsigned>(std::bit_width(used)); }

    [[nodiscard]] RAYPICK_INLINE Vec3<T> vertex(std::size_t lane) const {
        return {coordinates[0][lane], coordinates[1][lane], coordinates[2][lane]};
    }

    RAYPICK_INLINE void set_vertex(std::size_t lane, const Vec3<T>& position) {
        coordinates[0][lane] = position.x;
        coordinates[1][lane] = position.y;
        coordinates[2][lane] = position.z;
    }

    [[nodiscard]] RAYPICK_INLINE Triangle<T> triangle(unsigned lane) const {
        return {vertex(corners[0][lane]), vertex(corners[1][lane]), vertex(corners[2][lane])};
    }

    [[nodiscard]] Aabb<T> bounds() const {
        return {{least_of(coordinates[0]), least_of(coordinates[1]), least_of(coordinates[2])},
                {greatest_of(coordinates[0]), greatest_of(coordinates[1]), greatest_of(coordinates[2])}};
    }

    /// Returns whether every coordinate is finite. It is also false if they are so large that their sum
    /// overflows.
    [[nodiscard]] bool is_finite() const {
        Quad<T> sum = Quad<T>::splat(0);
        for (const auto& row : coordinates) {
            sum = sum + ((Quad<T>::load(&row[0]) + Quad<T>::load(&row[4])) +
                         (Quad<T>::load(&row[8]) + Quad<T>::load(&row[12])));
        }
        const std::array<T, 4> out = values_of(sum);
        return detail::is_finite(out[0] + out[1] + out[2] + out[3]);
    }
};

}  // namespace raypick::detail
