// Transforms rays into an object's local space, and hits back to world space.
#pragma once

#include <raypick/core/hit.hpp>
#include <raypick/core/matrix.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/core/result.hpp>
#include <raypick/detail/math/affine.hpp>

namespace raypick {

/// A model matrix, checked and inverted once.
template <Scalar T, VectorPolicy Policy = ColumnVectors>
class Transform {
public:
    /// Makes a transform. It fails if `local_to_world` is not finite, is not affine, or is singular.
    [[nodiscard]] static Result<Transform> create(const Mat4<T>& local_to_world) {
        const auto model = detail::to_invertible_affine(detail::for_column_vectors<Policy>(local_to_world),
                                                        "the model matrix");
        if (!model) {
            return model.error();
        }
        return Transform(*model);
    }

    template <detail::NarrowedTo<T> Matrix>
    static detail::UseDoubleOrConvertTheMatrixYourself create(const Matrix&) = delete;

    /// Transforms a ray to local space. Its direction is not renormalised, so values of `t` compare across
    /// objects.
    [[nodiscard]] Ray<T> to_local(const Ray<T>& world) const {
        return detail::convert_ray<T>(detail::ray_to_local(model_, detail::convert_ray<double>(world)));
    }

    /// Transforms a hit's position and normal to world space. Its `t` is unchanged.
    [[nodiscard]] Hit<T> to_world(const Hit<T>& local) const {
        return detail::hit_to_world<T>(model_, local);
    }

private:
    explicit Transform(const detail::InvertibleAffine& model) : model_(model) {}

    detail::InvertibleAffine model_;
};

}  // namespace raypick
