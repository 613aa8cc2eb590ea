// Conversions and measures of an Aabb.
#pragma once

#include <raypick/core/aabb.hpp>

namespace raypick::detail {

template <Scalar To, Scalar From>
Aabb<To> convert_box(const Aabb<From>& box) {
    return {Vec3<To>(box.lo), Vec3<To>(box.hi)};
}

/// Returns half the surface area, to which the chance that a random line meets the box is proportional.
template <Scalar T>
double half_area(const Aabb<T>& box) {
    const glm::dvec3 size = greater(glm::dvec3(box.hi), glm::dvec3(box.lo)) - glm::dvec3(box.lo);
    return size.x * (size.y + size.z) + size.y * size.z;
}

}  // namespace raypick::detail
