// Row and column vectors, and matrices from raw numbers.
#pragma once

#include <concepts>

#include <raypick/core/math.hpp>

namespace raypick {

/// Points are transformed as `M * v`, and the translation is the last column. This is GLM's convention.
struct ColumnVectors {};
/// Points are transformed as `v * M`, and the translation is the last row. This is DirectXMath's convention.
struct RowVectors {};

template <class Policy>
concept VectorPolicy = std::same_as<Policy, ColumnVectors> || std::same_as<Policy, RowVectors>;

/// How sixteen numbers lie in memory. This is a separate matter from the vector policy.
enum class Storage {
    column_major,  ///< The first four numbers are the first column.
    row_major,     ///< The first four numbers are the first row.
};

/// Reads a matrix from the sixteen values at `numbers`. It changes only the storage order: a matrix that was
/// written for row vectors still is, so use it with `RowVectors`.
template <Scalar T>
Mat4<T> load_matrix(const T* numbers, Storage storage) {
    Mat4<T> matrix(0);
    for (int i = 0; i < 16; ++i) {
        matrix[i / 4][i % 4] = numbers[i];
    }
    return storage == Storage::column_major ? matrix : glm::transpose(matrix);
}

}  // namespace raypick
