// The isosurface of any function. Fixed steps find the first change of sign, and bisection refines it.
#pragma once

#include <type_traits>

#include <raypick/fields/march.hpp>
#include <raypick/shapes/aabb.hpp>

namespace raypick {

/// The surface where a function of `Vec3<T>` equals `iso`. A part of the solid, or a gap in it, that the ray
/// crosses in less than `step` may be missed.
template <class Function, Scalar T>
requires std::is_invocable_r_v<double, const Function&, Vec3<T>>
struct DensityField {
    Function density;
    Aabb<T> box;      ///< Rays are clipped to it, and `density` is never called outside it.
    double step = 0;  ///< Must be positive. In the field's units, whatever the length of the ray's direction.
    double iso = 0;   ///< The density on the surface.
    Inside inside = Inside::below;
    /// The most that the density changes for each unit of distance, which lets steps lengthen far from the
    /// surface. Zero keeps them fixed.
    double max_slope = 0;
    MarchOptions options = {};  ///< Used in a `Scene`, and by a `march` that is given no options.
};

template <class Function, Scalar T>
DensityField(Function, Aabb<T>, double, double = 0, Inside = Inside::below, double = 0, MarchOptions = {})
    -> DensityField<Function, T>;

}  // namespace raypick

#include <raypick/detail/fields/density_traits.hpp>
