// Marches through a DensityField in fixed steps, which lengthen where its slope bound allows.
#pragma once

#include <optional>

#include <raypick/detail/fields/marcher.hpp>
#include <raypick/fields/density_field.hpp>

namespace raypick::detail {

template <class Function, Scalar T>
struct FieldTraits<DensityField<Function, T>> {
    using Field = DensityField<Function, T>;

    static Aabb<double> bounds(const Field& field) { return convert_box<double>(field.box); }

    static MarchStatus trace(const Field& field, const Ray<double>& ray, double seam,
                             HitSink<Hit<double>>& sink,
                             const std::optional<MarchOptions>& override_options = {}) {
        if (auto error = check_field_box(field.box)) {
            return {.error = std::move(error)};
        }
        if (!is_positive(field.step) || !is_positive(field.max_slope + tiny<double>)) {
            return {.out_of_steps = true,
                    .error = make_error(ErrorCode::invalid_argument,
                                        {"the step must be positive, and the slope bound not negative"})};
        }
        const auto value = [&field](const Vec3<T>& point) {
            return signed_value(field.density(point), field.iso, field.inside);
        };
        return Marcher<T, decltype(value)>(value, field.box, ray,
                                           {.base_step = field.step, .max_slope = field.max_slope}, sink)
            .run(override_options.value_or(field.options).max_steps, seam);
    }
};

}  // namespace raypick::detail
