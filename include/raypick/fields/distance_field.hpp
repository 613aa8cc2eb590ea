// A surface that is given by a signed distance function.
#pragma once

#include <type_traits>

#include <raypick/detail/fields/slope_check.hpp>
#include <raypick/fields/march.hpp>
#include <raypick/shapes/aabb.hpp>

namespace raypick {

/// A function of `Vec3<T>` that is zero on the surface, negative inside, and changes by at most `max_slope`
/// for each unit of distance. A true signed distance has a bound of 1. For any other function, see
/// `DensityField`.
template <class Function, Scalar T>
requires std::is_invocable_r_v<double, const Function&, Vec3<T>>
struct DistanceField {
    Function distance;
    Aabb<T> box;
    double max_slope = 1;
    MarchOptions options = {};  ///< For a `Scene`, and for a `march` that is given none.
};

template <class Function, Scalar T>
DistanceField(Function, Aabb<T>, double = 1, MarchOptions = {}) -> DistanceField<Function, T>;

template <Scalar T>
struct DistanceCheck {
    bool holds = true;    ///< No slope that was found is over the field's bound, and every value was finite.
    double steepest = 0;  ///< The greatest slope found. The bound must be at least this.
    Vec3<T> where{0};     ///< Where that was, or where a value was not finite.
};

struct DistanceCheckOptions {
    int samples = 4096;
};

/// Samples a field's slope all over its box. It can prove a bound wrong, but never right.
template <class Function, Scalar T>
[[nodiscard]] DistanceCheck<T> check_distance_bound(const DistanceField<Function, T>& field,
                                                    const DistanceCheckOptions& options = {}) {
    return detail::check_slope<T>(field, options.samples);
}

}  // namespace raypick

#include <raypick/detail/fields/distance_traits.hpp>
