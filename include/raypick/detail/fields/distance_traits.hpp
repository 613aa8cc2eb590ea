// Marches through a DistanceField: Hart, "Sphere Tracing: A Geometric Method for the Antialiased Ray Tracing
// of Implicit Surfaces" (1996).
#pragma once

#include <optional>

#include <raypick/detail/fields/marcher.hpp>
#include <raypick/fields/distance_field.hpp>

namespace raypick::detail {

template <class Function, Scalar T>
struct FieldTraits<DistanceField<Function, T>> {
    using Field = DistanceField<Function, T>;

    /// The default of `MarchOptions::tolerance`, as a fraction of the box's diagonal.
    static constexpr double default_tolerance = 1e-5;

    static Aabb<double> bounds(const Field& field) { return convert_box<double>(field.box); }

    static MarchStatus trace(const Field& field, const Ray<double>& ray, double seam,
                             HitSink<Hit<double>>& sink,
                             const std::optional<MarchOptions>& override_options = {}) {
        const MarchOptions options = override_options.value_or(field.options);
        if (auto error = check_field_box(field.box)) {
            return {.error = std::move(error)};
        }
        const double tolerance =
            options.tolerance != 0 ? options.tolerance
                                   : default_tolerance * glm::length(glm::dvec3(field.box.size())) + tiny<T>;
        if (!is_positive(field.max_slope) || !is_positive(tolerance) ||
            !is_positive(options.tolerance_growth + tiny<double>)) {
            return {.error =
                        make_error(ErrorCode::invalid_argument,
                                   {"the slope bound must be positive, and the tolerance not negative"})};
        }
        const auto value = [&field](const Vec3<T>& point) {
            return static_cast<double>(field.distance(point));
        };
        return Marcher<T, decltype(value)>(value, field.box, ray,
                                           {tolerance, options.tolerance_growth, field.max_slope, true}, sink)
            .run(options.max_steps, seam);
    }
};

}  // namespace raypick::detail
