// The interface through which queries and scenes use a field without including its header.
#pragma once

#include <concepts>

#include <raypick/core/fwd.hpp>
#include <raypick/core/query.hpp>
#include <raypick/detail/math/boxes.hpp>
#include <raypick/detail/math/culling.hpp>

namespace raypick::detail {

/// Specialised by each kind of field, with:
///   bounds(field)                   an `Aabb<double>`
///   trace(field, ray, seam, sink)   offers a `HitSink<Hit<double>>` each crossing of a valid `Ray<double>`
/// `seam` is the width of the gap that rounding may have opened between the field and a neighbouring chunk,
/// in the field's units. A crossing that close outside the field's box still counts, so that no ray slips
/// between the two.
template <class Field>
struct FieldTraits;

/// A field that `march` takes.
template <class Field>
concept MarchedField = requires(const Field& field) {
    FieldTraits<Field>::bounds(field);
    { field.options } -> std::convertible_to<MarchOptions>;
};

/// Gives `closest_hit`, `any_hit` and `all_hits` to a field whose search is exact.
template <Scalar T, class Field>
struct FieldRaySearch {
    using Real = T;
    using HitType = Hit<T>;
    using Options = HitOptions<T>;

    static void each(const Ray<T>& ray, const Field& field, const Options& options, HitSink<Hit<T>>& sink) {
        // The search runs in double over a slightly wider range, and each hit is tested against the ray's
        // range after rounding to `T`. So the `t` that is reported is always in range.
        const auto slack = [](T t) { return epsilon<T> * std::abs(static_cast<double>(t)); };
        Ray<double> wide = convert_ray<double>(ray);
        wide.t_min = saturated<double>(wide.t_min - slack(ray.t_min));
        wide.t_max = saturated<double>(wide.t_max + slack(ray.t_max));
        ForwardingSink forwarder(wide.t_max, sink, [&](const Hit<double>& exact) {
            const Hit<T> hit = convert_hit<T>(exact);
            if (is_culled(options.cull, hit.front_facing) || hit.t < ray.t_min || hit.t > sink.t_max) {
                return false;
            }
            sink.add(hit);
            return sink.query != HitQuery::all && sink.t_max == hit.t;
        });
        FieldTraits<Field>::trace(field, wide, 0, forwarder);
    }
};

}  // namespace raypick::detail
