// Marches through a DensityField in steps of the length that it asks for.
#pragma once

#include <optional>

#include <raypick/detail/fields/marcher.hpp>
#include <raypick/fields/density_field.hpp>

namespace raypick::detail {

template <class Function, Scalar T>
struct FieldTraits<DensityField<Function, T>> {
    using Field = DensityField<Function, T>;

    static Aabb<double> bounds(const Field& field) { return box_cast<double>(field.box); }

    static MarchEnd trace(const Field& field, const Ray<double>& ray, double seam, HitSink<Hit<double>>& sink,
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

}  // namespace raypick::detail
