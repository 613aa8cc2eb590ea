// The base class of the 2D point types in view/spaces.hpp.
#pragma once

#include <type_traits>

#include <raypick/detail/compiler.hpp>

namespace raypick::detail {

/// Toolkits report sizes and cursors as int, float or double. All of them fit a double.
template <class T>
concept Number = std::is_arithmetic_v<T>;

// Point2 has its own namespace, so that argument-dependent lookup on a point does not reach all of `detail`.
namespace point {

/// `Space` is the derived type, which keeps points of different spaces from being compared.
template <class Space>
struct Point2 {
    double x = 0;
    double y = 0;

    constexpr Point2() = default;
    constexpr Point2(Number auto x_value, Number auto y_value)
        : x(static_cast<double>(x_value)), y(static_cast<double>(y_value)) {}

    friend constexpr bool operator==(const Point2&, const Point2&) = default;
};

}  // namespace point

using point::Point2;

}  // namespace raypick::detail
