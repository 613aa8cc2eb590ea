// `march`, and what every field has in common.
#pragma once

#include <optional>

#include <raypick/core/result.hpp>
#include <raypick/detail/fields/field_traits.hpp>

namespace raypick {

/// Which side of the iso level is solid.
enum class Inside { below, above };

struct MarchOptions {
    /// The most samples or cells that a march may take, not counting the few dozen that refine a hit.
    int max_steps = 100'000;
    /// For a `DistanceField`: a ray that comes this close to the surface hits it, in the field's units.
    /// Zero means 10⁻⁵ of the box's diagonal.
    double tolerance = 0;
    /// Added to `tolerance` for each unit of distance along the ray, so that the tolerance can follow a
    /// pixel's footprint.
    double tolerance_growth = 0;
};

/// The result of `march`. The ray missed if there is no `hit`, no `error`, and the steps did not run out.
template <Scalar T>
struct March {
    std::optional<Hit<T>> hit = {};
    bool out_of_steps =
        false;  ///< The march stopped short of the ray's end, so there may be a hit further on.
    std::optional<Error> error = {};  ///< The field is unusable, or returned something that is not finite.
};

/// Finds the first crossing of a `DistanceField`, a `DensityField` or a `VoxelField` inside its box. A ray
/// that starts inside the solid hits where it leaves, and that hit is not front facing. `options` replaces
/// the field's own.
template <Scalar T, detail::MarchedField Field>
[[nodiscard]] March<T> march(const Ray<T>& ray, const Field& field, const MarchOptions& options) {
    if (!detail::is_valid(ray)) {
        return {};
    }
    using Wide = detail::Deferred<double, T>;
    const HitOptions<Wide> no_filter;
    detail::BestHit<Hit<Wide>> collector(detail::HitQuery::any, ray.t_max, no_filter.accept);
    March<Wide> end =
        detail::FieldTraits<Field>::trace(field, detail::convert_ray<double>(ray), 0, collector, options);
    return {collector.best ? std::optional(detail::convert_hit<T>(*collector.best)) : std::nullopt,
            end.out_of_steps, std::move(end.error)};
}

/// Marches with the field's own `options`.
template <Scalar T, detail::MarchedField Field>
[[nodiscard]] March<T> march(const Ray<T>& ray, const Field& field) {
    return march(ray, field, field.options);
}

}  // namespace raypick
