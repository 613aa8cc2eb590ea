// A box of grid cells, in double precision.
#pragma once

#include <raypick/core/fwd.hpp>
#include <raypick/detail/errors.hpp>
#include <raypick/detail/math/boxes.hpp>

namespace raypick::detail {

/// The cells from `first` to `last`, both included. Cell (0, 0, 0) spans `origin` to `origin + size`.
struct CellRange {
    glm::dvec3 origin;
    glm::dvec3 size;
    glm::ivec3 first;
    glm::ivec3 last;
    /// How far the first and the last cells are extended outwards, to cover a seam. In the units of `size`.
    glm::dvec3 pad_lo{0};
    glm::dvec3 pad_hi{0};

    [[nodiscard]] Aabb<double> box() const {
        return {origin + glm::dvec3(first) * size - pad_lo,
                origin + (glm::dvec3(last) + 1.0) * size + pad_hi};
    }
};

/// Returns a grid's cells, clamped to `max_cell`. Fails unless the grid is finite and its cell size positive.
template <Scalar T>
Result<CellRange> cell_range(const VoxelGrid<T>& grid) {
    const Vec3<T>& size = grid.cell_size;
    if (!is_finite(grid.origin) || !is_finite(size) || lesser(size.x, lesser(size.y, size.z)) <= 0) {
        return make_error(ErrorCode::invalid_argument,
                          {"the grid must be finite, and its cell size positive"});
    }
    const glm::ivec3 limit(VoxelGrid<T>::max_cell);
    return CellRange{glm::dvec3(grid.origin), glm::dvec3(size), greater(grid.cells.first, -limit),
                     lesser(grid.cells.last, limit)};
}

inline bool is_empty(const CellRange& range) {
    return lesser(range.first, range.last) != range.first;
}

}  // namespace raypick::detail
