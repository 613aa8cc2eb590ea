// The leaves of the trees of meshes, polylines and point clouds.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include <raypick/detail/mesh_tree/packed_numbers.hpp>
#include <raypick/detail/simd/simd.hpp>
#include <raypick/detail/tree/node.hpp>
#include <raypick/shapes/triangle.hpp>

namespace raypick::detail {

/// The most elements, and the most vertices, in a leaf. One 16-byte shuffle can index this many.
inline constexpr unsigned leaf_capacity = 16;

/// The leaf size that the builder aims for, where their numbers allow it. Triangles joined by their edges
/// have at most two more vertices than their number, so this many always share few enough.
inline constexpr unsigned target_leaf_size = leaf_capacity - 2;

template <Scalar T>
struct alignas(64) LeafVertices {
    /// The rows are x, y and z in the shape's space, with a lane for each vertex. Spare lanes repeat the
    /// first vertex.
    std::array<std::array<T, leaf_capacity>, 3> coordinates;

    [[nodiscard]] RAYPICK_INLINE Vec3<T> vertex(std::size_t lane) const {
        return {coordinates[0][lane], coordinates[1][lane], coordinates[2][lane]};
    }

    RAYPICK_INLINE void set_vertex(std::size_t lane, const Vec3<T>& position) {
        coordinates[0][lane] = position.x;
        coordinates[1][lane] = position.y;
        coordinates[2][lane] = position.z;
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

/// The rows are the corners a, b and c, with a lane for each element. Each value is the lane of a vertex.
/// Segments and points repeat their first corner.
using CornerLanes = std::array<std::array<std::uint8_t, leaf_capacity>, 3>;

/// `CornerLanes` in four bits each, with lane 0 the lowest.
struct PackedCorners {
    std::array<std::uint64_t, 3> rows;

    RAYPICK_INLINE static constexpr PackedCorners of(const CornerLanes& corners) {
        PackedCorners packed{};
        for (unsigned lane = 0; lane < leaf_capacity; ++lane) {
            RAYPICK_UNROLL
            for (std::size_t corner = 0; corner < 3; ++corner) {
                packed.rows[corner] |= std::uint64_t{corners[corner][lane]} << 4 * lane;
            }
        }
        return packed;
    }

    [[nodiscard]] RAYPICK_INLINE std::size_t vertex(std::size_t corner, unsigned lane) const {
        return static_cast<std::size_t>(rows[corner] >> 4 * lane & 0xFU);
    }

    RAYPICK_INLINE void unpack(CornerLanes& corners) const {
        RAYPICK_UNROLL
        for (std::size_t corner = 0; corner < 3; ++corner) {
            BaseLanes::Bytes::from_nibbles(rows[corner]).store(corners[corner].data());
        }
    }
};

/// What a leaf of any kind holds besides its vertices. It points into the tree.
struct LeafElements {
    const PackedCorners* corners;
    PackedNumbers primitives;  ///< The caller's index of each element.
    unsigned used;             ///< One bit for each element. They are the first `count()` lanes.

    [[nodiscard]] unsigned count() const { return static_cast<unsigned>(std::bit_width(used)); }
};

/// The bits in which a leaf keeps the primitive numbers of its triangles, which share them equally. So
/// sixteen triangles fit if their numbers are below 2^19, fourteen if they are below 2^22, and eleven always
/// do.
inline constexpr unsigned leaf_number_bits = 312;

/// Returns how many triangles fit in a leaf if none has a number above `highest`.
constexpr unsigned triangles_that_fit(std::uint32_t highest) {
    return lesser(leaf_capacity, leaf_number_bits / static_cast<unsigned>(std::bit_width(highest | 1U)));
}

/// Up to sixteen triangles or segments that share up to sixteen vertices. It takes four cache lines in
/// `float`.
template <Scalar T>
struct TriangleLeaf : LeafVertices<T> {
    PackedCorners corners;
    /// The primitive numbers, and in the top byte of the last word their count.
    std::array<std::uint32_t, 10> numbers;

    [[nodiscard]] RAYPICK_INLINE unsigned count() const { return numbers.back() >> count_shift; }
    [[nodiscard]] RAYPICK_INLINE unsigned used() const { return (1U << count()) - 1; }
    [[nodiscard]] RAYPICK_INLINE PackedNumbers primitives() const {
        return {numbers.data(), widths[count()]};
    }
    [[nodiscard]] RAYPICK_INLINE LeafElements elements() const { return {&corners, primitives(), used()}; }
    /// Makes it hold no elements.
    void clear() { *this = {}; }

    /// There must be no more of them than `triangles_that_fit`.
    RAYPICK_INLINE void set_primitives(std::span<const std::uint32_t> all) {
        numbers = {};
        pack_numbers(all, widths[all.size()], numbers.data());
        numbers.back() |= static_cast<std::uint32_t>(all.size()) << count_shift;
    }

    [[nodiscard]] RAYPICK_INLINE Triangle<T> triangle(unsigned lane) const {
        return {this->vertex(corners.vertex(0, lane)), this->vertex(corners.vertex(1, lane)),
                this->vertex(corners.vertex(2, lane))};
    }

private:
    static constexpr unsigned count_shift = leaf_number_bits % 32;
    /// The bits in a number, for each count. A table is quicker than a division.
    static constexpr auto widths = [] {
        std::array<std::uint8_t, leaf_capacity + 1> table{};
        for (unsigned count = 0; count <= leaf_capacity; ++count) {
            table[count] = static_cast<std::uint8_t>(lesser(32U, leaf_number_bits / greater(count, 1U)));
        }
        return table;
    }();
};

/// The primitive numbers of a leaf, as an array.
struct LeafPrimitives {
    std::array<std::uint32_t, leaf_capacity> numbers;
    unsigned count;

    RAYPICK_INLINE explicit LeafPrimitives(const LeafElements& elements)
        : count(elements.count()) {  // uninitialised: past `count`
        for (unsigned lane = 0; lane < count; ++lane) {
            numbers[lane] = elements.primitives[lane];
        }
    }

    [[nodiscard]] std::span<const std::uint32_t> all() const { return {numbers.data(), count}; }
};

/// The corners of a leaf in which each element is the vertex in its own lane.
inline constexpr PackedCorners own_lanes = [] {
    CornerLanes corners{};
    for (std::uint8_t lane = 0; lane < leaf_capacity; ++lane) {
        corners[0][lane] = corners[1][lane] = corners[2][lane] = lane;
    }
    return PackedCorners::of(corners);
}();

/// Up to sixteen points. A full one takes 16 bytes for each in `float`.
template <Scalar T>
struct PointLeaf : LeafVertices<T> {
    /// In a leaf that is not full, the last lane holds `is_partial` and one bit for each point.
    std::array<std::uint32_t, leaf_capacity> primitives;

    [[nodiscard]] RAYPICK_INLINE LeafElements elements() const {
        constexpr unsigned all = (1U << leaf_capacity) - 1;
        return {
            &own_lanes, {primitives.data()}, primitives.back() >= is_partial ? primitives.back() & all : all};
    }

    /// Makes it hold no elements.
    void clear() { finish(0); }

    /// Completes a leaf whose first `count` lanes are set.
    RAYPICK_INLINE void finish(unsigned count) {
        for (unsigned lane = count; lane < leaf_capacity; ++lane) {
            this->set_vertex(lane, this->vertex(0));
            primitives[lane] = is_partial | ((1U << count) - 1);
        }
    }

private:
    static constexpr std::uint32_t is_partial = 1U << 31U;
};

}  // namespace raypick::detail
