// Intersects a ray with an axis-aligned box.
#pragma once

#include <optional>

#include <raypick/core/aabb.hpp>
#include <raypick/core/hit.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/detail/math/slabs.hpp>

namespace raypick {

/// Returns the part of `ray` that lies in `box`. The box is closed, so a ray along a face, or through a flat
/// box, hits.
template <Scalar T>
[[nodiscard]] std::optional<Interval<T>> intersect(const Ray<T>& ray, const Aabb<T>& box) {
    const auto crossing = detail::is_valid(ray)
                              ? detail::intersect_line_box(glm::dvec3(ray.origin), glm::dvec3(ray.direction),
                                                           {glm::dvec3(box.lo), glm::dvec3(box.hi)})
                              : std::nullopt;
    if (!crossing) {
        return std::nullopt;
    }
    const Interval<T> inside{detail::greater(detail::saturated<T>(crossing->span.enter), ray.t_min),
                             detail::lesser(detail::saturated<T>(crossing->span.exit), ray.t_max)};
    return inside.enter <= inside.exit ? std::optional(inside) : std::nullopt;
}

}  // namespace raypick
