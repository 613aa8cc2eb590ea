// What the 2D points of every space have in common.
#pragma once

#include <type_traits>

#include <raypick/detail/compiler.hpp>

namespace raypick::detail {

/// Toolkits report sizes and cursors as int, float or double. All of them fit a double.
template <class T>
concept Number = std::is_arithmetic_v<T>;

// In a namespace of its own, so that argument-dependent lookup on a point does not reach all of `detail`.
namespace point {

template <class Space>
struct Point2 {
    double x = 0;
    double y = 0;

    constexpr Point2() = default;
    constexpr Point2(Number auto across, Number auto down)
        : x(static_cast<double>(across)), y(static_cast<double>(down)) {}

    friend constexpr bool operator==(const Point2&, const Point2&) = default;
};

}  // namespace point

using point::Point2;

}  // namespace raypick::detail
