// Rays into an object's local space, and hits back out.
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
    /// Fails if `local_to_world` is not finite, not affine or singular.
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

    /// The ray is not renormalised, so `t` compares across objects.
    [[nodiscard]] Ray<T> to_local(const Ray<T>& world) const {
        return detail::ray_cast<T>(detail::ray_to_local(model_, detail::ray_cast<double>(world)));
    }

    [[nodiscard]] Hit<T> to_world(const Hit<T>& local) const {
        return detail::hit_to_world<T>(model_, local);
    }

private:
    explicit Transform(const detail::InvertibleAffine& model) : model_(model) {}

    detail::InvertibleAffine model_;
};

}  // namespace raypick
