// The geometry that a `Region` holds.
#pragma once

#include <cstddef>
#include <vector>

#include <raypick/view/spaces.hpp>

namespace raypick::detail {

/// The points and the radius are in cursor units.
struct RegionShape {
    enum class Kind { rectangle, circle, lasso };

    /// This is `max_lasso_points`. It bounds the memory of a lasso's grid, and is far more than any stroke
    /// has.
    static constexpr std::size_t max_points = 65'536;

    Kind kind = Kind::rectangle;
    std::vector<WindowPoint> points;  ///< The corners, or the centre of a circle.
    double radius = 0;
};

}  // namespace raypick::detail
