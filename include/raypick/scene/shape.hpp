// The requirements for a shape of your own.
#pragma once

#include <concepts>
#include <optional>

#include <raypick/core/aabb.hpp>
#include <raypick/core/hit.hpp>
#include <raypick/core/ray.hpp>

namespace raypick {

/// A shape of your own. Its members work in its local space, with the scalar type `T`:
///   bounds()        A box around all of it.
///   intersect(ray)  The first crossing from `ray.t_min` to `ray.t_max`. The direction may have any length.
/// It may also have `closest_point(point)`, which returns a `Hit` with a position and a normal. The scene's
/// `closest_point` query finds only those shapes of your own that do.
template <class S, class T>
concept Shape = std::move_constructible<S> && requires(const S& shape, const Ray<T>& ray) {
    { shape.bounds() } -> std::convertible_to<Aabb<T>>;
    { shape.intersect(ray) } -> std::same_as<std::optional<Hit<T>>>;
};

}  // namespace raypick
