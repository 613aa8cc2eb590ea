// The kinds of shape that queries tell apart.
#pragma once

#include <cstdint>

namespace raypick::detail {

enum class ShapeKind : std::uint8_t {
    points,
    lines,
    mesh,
    implicit,  ///< An analytic primitive, a field or a user's shape, which has no BVH of elements.
};

/// Whether rays can hit the shape. Only surfaces have a front and a back.
constexpr bool is_surface(ShapeKind kind) {
    return kind == ShapeKind::mesh || kind == ShapeKind::implicit;
}

/// The number of corners in each element of a shape that has a tree.
constexpr unsigned corner_count(ShapeKind kind) {
    return kind == ShapeKind::points ? 1 : (kind == ShapeKind::lines ? 2 : 3);
}

}  // namespace raypick::detail
