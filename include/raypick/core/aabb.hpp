// The axis-aligned box.
#pragma once

#include <raypick/core/math.hpp>
#include <raypick/detail/math/arithmetic.hpp>

namespace raypick {

/// A closed axis-aligned box. It may be flat. It is empty by default, and whenever `lo > hi` on an axis.
template <Scalar T>
struct Aabb {
    Vec3<T> lo{unbounded<T>};
    Vec3<T> hi{-unbounded<T>};

    [[nodiscard]] bool empty() const { return lo.x > hi.x || lo.y > hi.y || lo.z > hi.z; }
    [[nodiscard]] Vec3<T> center() const { return lo / T(2) + hi / T(2); }
    [[nodiscard]] Vec3<T> size() const { return empty() ? Vec3<T>(0) : hi - lo; }

    /// Enlarges the box to contain a point, or another box.
    void grow(const Vec3<T>& point) { grow(Aabb{point, point}); }
    void grow(const Aabb& box) {
        lo = detail::lesser(lo, box.lo);
        hi = detail::greater(hi, box.hi);
    }

    friend bool operator==(const Aabb&, const Aabb&) = default;
};

}  // namespace raypick
