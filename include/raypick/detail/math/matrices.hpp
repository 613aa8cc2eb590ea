// Applies the vector policy to a caller's matrix, and tests whether the matrix is usable.
#pragma once

#include <raypick/core/matrix.hpp>
#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// The one place where the vector policy is resolved. Everything after it uses `M * v`, in double.
template <VectorPolicy Policy, Scalar T>
glm::dmat4 for_column_vectors(const Mat4<T>& matrix) {
    return glm::dmat4(std::same_as<Policy, RowVectors> ? glm::transpose(matrix) : matrix);
}

inline glm::dvec4 row(const glm::dmat4& matrix, int index) {
    return {matrix[0][index], matrix[1][index], matrix[2][index], matrix[3][index]};
}

/// Whether the last row is (0, 0, 0, w), give or take what inverting a float matrix leaves there.
inline bool is_affine(const glm::dmat4& matrix) {
    return largest_magnitude(glm::dvec3(row(matrix, 3))) <= 1e-6 * std::abs(matrix[3][3]);
}

/// The determinant's products added up without their signs.
inline double determinant_scale(const glm::dmat3& m) {
    const glm::dvec3 b = glm::abs(m[1]);
    const glm::dvec3 c = glm::abs(m[2]);
    return glm::dot(glm::abs(m[0]),
                    glm::dvec3(b.y * c.z + b.z * c.y, b.z * c.x + b.x * c.z, b.x * c.y + b.y * c.x));
}

inline double determinant_scale(const glm::dmat4& m) {
    double sum = 0;
    for (int i = 0; i < 4; ++i) {
        const glm::dmat3 rest{glm::dvec3(m[(i + 1) % 4]), glm::dvec3(m[(i + 2) % 4]),
                              glm::dvec3(m[(i + 3) % 4])};
        sum += std::abs(m[i][3]) * determinant_scale(rest);
    }
    return sum;
}

/// Whether the determinant is lost in its own rounding error. Scaling a row or a column changes nothing
/// here, so a model in nanometres is as invertible as one in kilometres.
template <class Matrix>
bool is_singular(const Matrix& matrix) {
    const double determinant = std::abs(glm::determinant(matrix));
    return !is_finite(determinant) || determinant < tiny<double> ||
           determinant <= 8 * epsilon<double> * determinant_scale(matrix);
}

}  // namespace raypick::detail
