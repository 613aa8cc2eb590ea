// Intersects a ray with a disc.
#pragma once

#include <optional>

#include <raypick/shapes/plane.hpp>

namespace raypick {

/// A filled circle, rim included, whose front is the side that `normal` points to.
template <Scalar T>
struct Disc {
    Vec3<T> center{0};
    Vec3<T> normal{0};
    T radius = 0;
};

/// Returns the ray's hit on either face of the disc. A ray that is parallel to the disc misses.
template <Scalar T>
[[nodiscard]] std::optional<Hit<T>> intersect(const Ray<T>& ray, const Disc<T>& disc) {
    const auto hit = intersect(ray, Plane<T>{disc.center, disc.normal});
    if (!hit || detail::is_nan(disc.radius) || disc.radius <= 0 ||
        glm::distance(glm::dvec3(hit->position), glm::dvec3(disc.center)) >
            static_cast<double>(disc.radius)) {
        return std::nullopt;
    }
    return hit;
}

}  // namespace raypick
