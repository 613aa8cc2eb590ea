// Intersects a ray with an oriented box.
#pragma once

#include <optional>

#include <raypick/detail/math/solid.hpp>
#include <raypick/shapes/aabb.hpp>

namespace raypick {

/// A closed box that extends `half_size` from its centre along three perpendicular axes of unit length.
template <Scalar T>
struct OrientedBox {
    Vec3<T> center{0};
    Vec3<T> half_size{0};
    Vec3<T> x_axis{1, 0, 0};
    Vec3<T> y_axis{0, 1, 0};
    Vec3<T> z_axis{0, 0, 1};
};

/// Returns the ray's first crossing of the surface. For a ray that starts inside, that is its exit, which is
/// not front facing.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> intersect(const Ray<T>& ray, const OrientedBox<T>& box) {
    const glm::dmat3 axes{glm::dvec3(box.x_axis), glm::dvec3(box.y_axis), glm::dvec3(box.z_axis)};
    const glm::dvec3 half_size(box.half_size);
    // A vector on the left takes its dot product with each axis, which puts it in the box's frame.
    const glm::dvec3 origin = (glm::dvec3(ray.origin) - glm::dvec3(box.center)) * axes;
    const glm::dvec3 direction = glm::dvec3(ray.direction) * axes;
    const auto crossing = detail::intersect_line_box(origin, direction, {-half_size, half_size});
    if (!crossing) {
        return std::nullopt;
    }
    return detail::solid_hit(ray, crossing->span, [&](const glm::dvec3&, bool entering) {
        const int axis = entering ? crossing->enter_axis : crossing->exit_axis;
        return (direction[axis] < 0) == entering ? axes[axis] : -axes[axis];
    });
}

}  // namespace raypick
