// What `snap` is asked for, and what it answers.
#pragma once

#include <optional>
#include <vector>

#include <raypick/scene/scene.hpp>

namespace raypick {

/// The kinds of snap target. Edges are those of triangles and polylines, and vertices include the points of
/// clouds. For a shape that has faces, they are the boundaries and the corners of those.
enum class SnapTo {
    vertex,
    midpoint,
    edge,
    grid,
    face,
    intersection,   ///< A point at which two edges cross in space.
    perpendicular,  ///< The foot on an edge of the perpendicular from `SnapOptions::perpendicular_from`.
    face_center,
    circle_center,  ///< The centre of an edge that is a circle or an arc. The shape must have faces.
};

/// A grid of the world points `origin + i * u + j * v`, for whole numbers i and j.
template <Scalar T>
struct SnapGrid {
    Vec3<T> origin{0};
    Vec3<T> u{1, 0, 0};
    Vec3<T> v{0, 0, 1};
};

template <Scalar T>
struct SnapOptions {
    double radius = 10;  ///< How far from the cursor to look, in cursor units.
    /// The first of these kinds that has a visible target within the radius wins. Leave out those that you do
    /// not want.
    std::vector<SnapTo> priority = {SnapTo::vertex, SnapTo::midpoint, SnapTo::edge, SnapTo::grid,
                                    SnapTo::face};
    std::optional<SnapGrid<T>> grid = {};
    /// Put what is being dragged in `filter.ignore`.
    SceneFilter<T> filter = {};
    /// This is as in `PickOptions`. It is also how far apart two edges may pass, and still cross.
    double depth_tolerance = 0;
    /// The world point that `SnapTo::perpendicular` needs, such as the start of the line that is being drawn.
    std::optional<Vec3<T>> perpendicular_from = {};
};

template <Scalar T>
struct Snap {
    SnapTo kind = SnapTo::face;
    Vec3<T> position{0};
    double distance = 0;  ///< The distance from the cursor, in cursor units.
    /// The hit on the object that was snapped to. It is empty for the grid. For a centre that is not on the
    /// object, it is a place on the edge or the face whose centre that is.
    std::optional<SceneHit<T>> hit = {};
};

}  // namespace raypick
