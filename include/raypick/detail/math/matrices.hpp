// Applies the vector policy to a caller's matrix, and tests whether the matrix is usable.
#pragma once

#include <raypick/core/matrix.hpp>
#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// Returns `matrix` in the form for column vectors. This is the one place where the vector policy is
/// resolved, and everything after it uses `M * v`, in double.
template <VectorPolicy Policy, Scalar T>
glm::dmat4 for_column_vectors(const Mat4<T>& matrix) {
    return glm::dmat4(std::same_as<Policy, RowVectors> ? glm::transpose(matrix) : matrix);
}

inline glm::dvec4 row(const glm::dmat4& matrix, int index) {
    return {matrix[0][index], matrix[1][index], matrix[2][index], matrix[3][index]};
}

/// Returns whether the last row is (0, 0, 0, w), to within rounding.
inline bool is_affine(const glm::dmat4& matrix) {
    // This is about eight `float` epsilons, to allow for what inverting a `float` matrix leaves in that row.
    // A larger tolerance would take a weak perspective for an affine map.
    constexpr double tolerance = 1e-6;
    return largest_magnitude(glm::dvec3(row(matrix, 3))) <= tolerance * std::abs(matrix[3][3]);
}

/// Returns the sum of the magnitudes of the determinant's terms, to which its rounding error is proportional.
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

/// Returns whether the determinant is lost in its own rounding error. Scaling a row or a column does not
/// change the answer, so a model in nanometres is as invertible as one in kilometres.
template <class Matrix>
bool is_singular(const Matrix& matrix) {
    // This allows for the few roundings that each term of the determinant goes through.
    constexpr double relative_error = 8 * epsilon<double>;
    const double determinant = std::abs(glm::determinant(matrix));
    return !is_finite(determinant) || determinant < tiny<double> ||
           determinant <= relative_error * determinant_scale(matrix);
}

}  // namespace raypick::detail
