// A surface that is given by a signed distance function.
#pragma once

#include <type_traits>

#include <raypick/detail/fields/slope_check.hpp>
#include <raypick/fields/march.hpp>
#include <raypick/shapes/aabb.hpp>

namespace raypick {

/// A function of `Vec3<T>` that is zero on the surface and negative inside, for sphere tracing. For a
/// function with no bound on its slope, see `DensityField`.
template <class Function, Scalar T>
requires std::is_invocable_r_v<double, const Function&, Vec3<T>>
struct DistanceField {
    Function distance;
    Aabb<T> box;  ///< Rays are clipped to it, and `distance` is never called outside it.
    /// The Lipschitz bound: the most that the function changes for each unit of distance. It must be
    /// positive, and is 1 for a true signed distance.
    double max_slope = 1;
    MarchOptions options = {};  ///< Used in a `Scene`, and by a `march` that is given no options.
};

template <class Function, Scalar T>
DistanceField(Function, Aabb<T>, double = 1, MarchOptions = {}) -> DistanceField<Function, T>;

/// The result of `check_distance_bound`.
template <Scalar T>
struct DistanceCheck {
    bool holds = true;    ///< Whether every value was finite, and every slope found was within `max_slope`.
    double steepest = 0;  ///< The greatest slope found. `max_slope` must be at least this.
    Vec3<T> where{0};     ///< The point with that slope, or with a value that was not finite.
};

struct DistanceCheckOptions {
    int samples = 4096;  ///< The number of points at which the slope is measured.
};

/// Samples a field's slope all over its box. It can prove a bound wrong, but never right.
template <class Function, Scalar T>
[[nodiscard]] DistanceCheck<T> check_distance_bound(const DistanceField<Function, T>& field,
                                                    const DistanceCheckOptions& options = {}) {
    return detail::check_slope<T>(field, options.samples);
}

}  // namespace raypick

#include <raypick/detail/fields/distance_traits.hpp>
