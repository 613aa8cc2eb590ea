// An affine map in double precision, for view and model matrices.
#pragma once

#include <raypick/core/aabb.hpp>
#include <raypick/core/matrix.hpp>
#include <raypick/core/result.hpp>

namespace raypick::detail {

/// p ↦ linear * p + translation.
struct Affine {
    glm::dmat3 linear{1};
    glm::dvec3 translation{0};

    [[nodiscard]] glm::dvec3 apply(const glm::dvec3& point) const { return linear * point + translation; }

    /// The box around the image of a box that is not empty.
    [[nodiscard]] RAYPICK_INLINE Aabb<double> apply(const Aabb<double>& box) const {
        const glm::dvec3 center = apply(box.center());
        const glm::dvec3 half = glm::dmat3{glm::abs(linear[0]), glm::abs(linear[1]), glm::abs(linear[2])} *
                                (box.hi - box.center());
        return {center - half, center + half};
    }

    [[nodiscard]] glm::dmat4 matrix() const {
        glm::dmat4 whole(linear);
        whole[3] = glm::dvec4(translation, 1);
        return whole;
    }
};

/// Checks a column-vector matrix. `name` says which matrix it is, for the error.
inline Result<Affine> to_affine(const glm::dmat4& matrix, const char* name) {
    if (!is_finite(matrix)) {
        return make_error(ErrorCode::not_finite, {name, " is not finite: it holds a NaN or an infinity"});
    }
    if (!is_affine(matrix)) {
        return Error{
            ErrorCode::not_affine,
            std::string(name) +
                " is not affine: it is a projection, or transposed, or meant for the other vector policy"};
    }
    const double w = matrix[3][3];
    if (std::abs(w) < tiny<float>) {
        return make_error(ErrorCode::singular_matrix, {name, " is singular: its last element is zero"});
    }
    return Affine{glm::dmat3(matrix) / w, glm::dvec3(matrix[3]) / w};
}

/// An `Affine` with its inverse.
struct InvertibleAffine : Affine {
    glm::dmat3 inverse_linear{1};

    /// The translation comes off first, which keeps the digits of a point that is far from the origin.
    [[nodiscard]] glm::dvec3 undo(const glm::dvec3& point) const {
        return inverse_linear * (point - translation);
    }
};

inline Result<InvertibleAffine> to_invertible_affine(const glm::dmat4& matrix, const char* name) {
    const auto affine = to_affine(matrix, name);
    if (!affine) {
        return affine.error();
    }
    if (is_singular(affine->linear)) {
        return make_error(ErrorCode::singular_matrix, {name, " is singular: it flattens space"});
    }
    return InvertibleAffine{*affine, glm::inverse(affine->linear)};
}

}  // namespace raypick::detail
