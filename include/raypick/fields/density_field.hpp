// Any function: steps find the first change of sign, and bisection refines it.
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
    Aabb<T> box;
    double step = 0;  ///< In the field's units, whatever the length of the ray's direction.
    double iso = 0;
    Inside inside = Inside::below;
    /// If the density changes by at most this for each unit of distance, steps lengthen far from the surface.
    /// Zero keeps them fixed.
    double max_slope = 0;
    MarchOptions options = {};  ///< For a `Scene`, and for a `march` that is given none.
};

template <class Function, Scalar T>
DensityField(Function, Aabb<T>, double, double = 0, Inside = Inside::below, double = 0, MarchOptions = {})
    -> DensityField<Function, T>;

}  // namespace raypick

#include <raypick/detail/fields/density_traits.hpp>
