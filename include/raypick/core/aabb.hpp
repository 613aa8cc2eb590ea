#pragma once

#include <raypick/core/math.hpp>

namespace raypick {

/// A closed axis-aligned box. It may be flat. It is empty by default, and whenever `lo > hi` on an axis.
template <Scalar T>
struct Aabb {
    Vec3<T> lo{unbounded<T>};
    Vec3<T> hi{-unbounded<T>};

    [[nodiscard]] bool empty() const { return lo.x > hi.x || lo.y > hi.y || lo.z > hi.z; }
    [[nodiscard]] Vec3<T> center() const { return lo / T(2) + hi / T(2); }
    [[nodiscard]] Vec3<T> size() const { return empty() ? Vec3<T>(0) : hi - lo; }

    void grow(const Vec3<T>& point) { grow(Aabb{point, point}); }
    void grow(const Aabb& box) {
        lo = detail::lesser(lo, box.lo);
        hi = detail::greater(hi, box.hi);
    }

    friend bool operator==(const Aabb&, const Aabb&) = default;
};

namespace detail {

template <Scalar To, Scalar From>
Aabb<To> box_cast(const Aabb<From>& box) {
    return {Vec3<To>(box.lo), Vec3<To>(box.hi)};
}

/// Half the surface area, in proportion to which random lines meet a box.
template <Scalar T>
double half_area(const Aabb<T>& box) {
    const glm::dvec3 size = greater(glm::dvec3(box.hi), glm::dvec3(box.lo)) - glm::dvec3(box.lo);
    return size.x * (size.y + size.z) + size.y * size.z;
}

}  // namespace detail
}  // namespace raypick
