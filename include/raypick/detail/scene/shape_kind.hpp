// The kinds of shape that queries tell apart.
#pragma once

namespace raypick::detail {

enum class ShapeKind {
    points,
    lines,
    mesh,
    implicit,  ///< Known only through rays: an analytic primitive, a field, or a shape of the user's own.
};

/// Whether rays meet the shape. Only surfaces have a front and a back, and only they hide anything.
constexpr bool is_surface(ShapeKind kind) {
    return kind == ShapeKind::mesh || kind == ShapeKind::implicit;
}

/// The number of corners in each element of a shape that has a tree.
constexpr unsigned corner_count(ShapeKind kind) {
    return kind == ShapeKind::points ? 1 : (kind == ShapeKind::lines ? 2 : 3);
}

}  // namespace raypick::detail
