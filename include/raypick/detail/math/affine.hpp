// An affine map in double precision, for view and model matrices.
#pragma once

#include <raypick/detail/errors.hpp>
#include <raypick/detail/math/boxes.hpp>
#include <raypick/detail/math/matrices.hpp>
#include <raypick/detail/math/rays.hpp>

namespace raypick::detail {

/// Maps a point p to `linear * p + translation`.
struct Affine {
    glm::dmat3 linear{1};
    glm::dvec3 translation{0};

    [[nodiscard]] glm::dvec3 apply(const glm::dvec3& point) const { return linear * point + translation; }

    /// Returns the bounds of a transformed box, which must not be empty. Each side is found from a corner,
    /// and not from the centre, so that one far side does not round the others away.
    [[nodiscard]] RAYPICK_INLINE Aabb<double> apply(const Aabb<double>& box) const {
        const auto along = [](const glm::dvec3& column, double lo, double hi) {
            return Aabb<double>{lesser(column * lo, column * hi), greater(column * lo, column * hi)};
        };
        const Aabb<double> x = along(linear[0], box.lo.x, box.hi.x);
        const Aabb<double> y = along(linear[1], box.lo.y, box.hi.y);
        const Aabb<double> z = along(linear[2], box.lo.z, box.hi.z);
        return {x.lo + y.lo + z.lo + translation, x.hi + y.hi + z.hi + translation};
    }

    [[nodiscard]] glm::dmat4 matrix() const {
        glm::dmat4 whole(linear);
        whole[3] = glm::dvec4(translation, 1);
        return whole;
    }
};

/// Converts a matrix that `to_affine` accepts.
inline Affine as_affine(const glm::dmat4& matrix) {
    const Affine affine{glm::dmat3(matrix), glm::dvec3(matrix[3])};
    const double w = matrix[3][3];
    return w == 1 ? affine : Affine{affine.linear / w, affine.translation / w};
}

/// Converts a matrix for column vectors, and fails unless it is finite and affine. `name` says which matrix
/// it is in the error message.
RAYPICK_LAZY
Result<Affine> to_affine(const glm::dmat4& matrix, const char* name) {
    if (!is_finite(matrix)) {
        return make_error(ErrorCode::not_finite, {name, " is not finite: it holds a NaN or an infinity"});
    }
    if (!is_affine(matrix)) {
        return make_error(
            ErrorCode::not_affine,
            {name,
             " is not affine: it is a projection, or transposed, or meant for the other vector policy"});
    }
    if (std::abs(matrix[3][3]) < tiny<float>) {
        return make_error(ErrorCode::singular_matrix, {name, " is singular: its last element is zero"});
    }
    return as_affine(matrix);
}

/// An `Affine` with its inverse.
struct InvertibleAffine : Affine {
    glm::dmat3 inverse_linear{1};

    /// Applies the inverse map. The translation is subtracted first, which keeps the precision of a point
    /// that is far from the origin.
    [[nodiscard]] glm::dvec3 apply_inverse(const glm::dvec3& point) const {
        return inverse_linear * (point - translation);
    }
};

RAYPICK_LAZY
Result<InvertibleAffine> to_invertible_affine(const glm::dmat4& matrix, const char* name) {
    const auto affine = to_affine(matrix, name);
    if (!affine) {
        return affine.error();
    }
    if (is_singular(affine->linear)) {
        return make_error(ErrorCode::singular_matrix, {name, " is singular: it flattens space"});
    }
    return InvertibleAffine{*affine, glm::inverse(affine->linear)};
}

/// Transforms a ray from world space to local space. The direction is not renormalised, so one `t` names the
/// same point in both spaces.
inline Ray<double> ray_to_local(const InvertibleAffine& model, const Ray<double>& world) {
    return {model.apply_inverse(world.origin), model.inverse_linear * world.direction, world.t_min,
            world.t_max};
}

/// Transforms a hit from local space to world space. The normal goes through the inverse transpose, which
/// keeps it on the outside under a mirror, so `front_facing` carries over as it is.
template <Scalar To, Scalar From>
Hit<To> hit_to_world(const InvertibleAffine& model, const Hit<From>& local) {
    return {static_cast<To>(local.t),
            Vec3<To>(model.apply(glm::dvec3(local.position))),
            Vec3<To>(unit(glm::dvec3(local.normal) * model.inverse_linear)),
            Vec2<To>(local.barycentric),
            local.primitive,
            local.front_facing};
}

}  // namespace raypick::detail
