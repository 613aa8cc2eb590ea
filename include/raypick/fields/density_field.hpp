// Any function: steps find the first change of sign, and bisection refines it.
#pragma once

#include <type_traits>

#include <raypick/fields/marcher.hpp>

namespace raypick {

/// The surface where a function of `Vec3<T>` equals `iso`. A part of the solid, or a gap in it, that the ray
/// crosses in less than `step` may be missed.
template <class Function, Scalar T>
requires std::is_invocable_r_v<double, const Function&, Vec3<T>>
struct DensityField {
    Function density;
    Aabb<T> box;
    double step = 0;  ///< In the field's units, whatever the length of the ray's direction.
    double iso = 0;
    Inside inside = Inside::below;
    /// If the density changes by at most this for each unit of distance, steps lengthen far from the surface.
    /// Zero keeps them fixed.
    double max_slope = 0;
    MarchOptions options = {};  ///< For a `Scene`, and for a `march` that is given none.
};

template <class Function, Scalar T>
DensityField(Function, Aabb<T>, double, double = 0, Inside = Inside::below, double = 0, MarchOptions = {})
    -> DensityField<Function, T>;

template <class Function, Scalar T>
struct detail::FieldTraits<DensityField<Function, T>> {
    using Field = DensityField<Function, T>;

    static Aabb<double> bounds(const Field& field) { return box_cast<double>(field.box); }

    static MarchEnd cross(const Field& field, const Ray<double>& ray, double seam, HitSink<Hit<double>>& sink,
                          const std::optional<MarchOptions>& given = {}) {
        if (auto error = check_field_box(field.box)) {
            return {.error = std::move(error)};
        }
        if (!is_positive(field.step) || !is_positive(field.max_slope + tiny<double>)) {
            return {.out_of_steps = true,
                    .error = make_error(ErrorCode::invalid_argument,
                                        {"the step must be positive, and the slope bound not negative"})};
        }
        const auto value = [&field](const Vec3<T>& point) {
            return signed_level(field.density(point), field.iso, field.inside);
        };
        return Marcher<T, decltype(value)>(value, field.box, ray,
                                           {.shortest = field.step, .max_slope = field.max_slope}, sink)
            .run(given.value_or(field.options).max_steps, seam);
    }
};

}  // namespace raypick
