// How much rounding the queries on a scene allow for. Each allowance is a number of rounding steps, where a
// step is one unit in the last place (ULP) of the coordinates that are compared.
#pragma once

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// A point lies on a surface if it is within this many steps of it. That covers the few operations by which a
/// modeller puts one thing on another.
inline constexpr double on_surface_steps = 16;

/// The two elements' corners add this many steps at their own size, since their rounding tilts the elements.
inline constexpr double corner_steps = 2;

/// A triangle covers what is within this many steps outside its edges. That closes its boundary, and the
/// cracks between objects that touch.
inline constexpr double edge_steps = 4;

/// These limit that margin at a sample, in pixels. The minimum exceeds the rounding of the SIMD edge test,
/// and the maximum is the subpixel grid that graphics hardware snaps vertices to.
inline constexpr double min_sample_margin = 1.0 / 16384;
inline constexpr double max_sample_margin = 1.0 / 256;

/// This limits that margin at any other point, in pixels. Only a view so close that rounding is visible
/// reaches it.
inline constexpr double max_point_margin = 1.0 / 16;

/// The angle in radians by which the rounding of `float` matrices can turn a view.
inline constexpr double view_angle_rounding = 8 * static_cast<double>(epsilon<float>);

/// A triangle that is no wider than its margin is edge-on if it is also within this angle of the line of
/// sight. At a greater angle it is merely small.
inline constexpr double edge_on_angle = 1e-3;

/// Two faces of one object come from the same coordinates, so only the rasteriser's own arithmetic is in
/// doubt between them. That is this many steps of a `double`.
inline constexpr double arithmetic_steps = 256;

/// A gap that shows at no sample counts as closed to what lies further behind it than this many pixels'
/// widths. That is what lets a hierarchy of depths skip hidden geometry. What is less deep is tested exactly.
inline constexpr double closed_gap_depth = 4;

/// How far rounding may have moved the corners of some elements, in world units.
struct Rounding {
    double local = 0;  ///< Relative to one another, it is one step of their own coordinates.
    double world = 0;  ///< Relative to other objects, it also has one step of their object's translation.
};

}  // namespace raypick::detail
