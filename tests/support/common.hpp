// Small things that most tests use.
#pragma once

#include <algorithm>
#include <cstring>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <raypick/core/ray.hpp>
#include <raypick/core/result.hpp>

#include "support/catch.hpp"
#include "support/traps.hpp"

namespace rp = raypick;

namespace test {

/// Made from bits that the compiler cannot see, so that they survive -ffast-math. A test case that uses such
/// a value runs on with its traps masked.
inline float from_bits(std::uint32_t bits) {
    mask_traps();
    const volatile std::uint32_t hidden = bits;
    const std::uint32_t copy = hidden;
    float value = 0;
    std::memcpy(&value, &copy, sizeof(value));
    return value;
}
inline float nan() {
    return from_bits(0x7FC00000);
}
inline float infinity() {
    return from_bits(0x7F800000);
}

/// The distance between two vectors.
inline double gap(const glm::dvec3& a, const glm::dvec3& b) {
    return glm::distance(a, b);
}

/// The distance between a point of any 2D space and (x, y).
template <class Point>
double gap(const Point& point, double x, double y) {
    return std::hypot(static_cast<double>(point.x) - x, static_cast<double>(point.y) - y);
}

/// Whether `result` failed with `code` and a message that holds `words`.
template <class Value>
bool fails(const rp::Result<Value>& result, rp::ErrorCode code, const std::string& words) {
    if (result) {
        return false;
    }
    UNSCOPED_INFO(result.error().message);
    return result.error().code == code && result.error().message.find(words) != std::string::npos;
}

/// From `origin` along -z.
template <class T = float>
rp::Ray<T> down_from(double x, double y, double z) {
    return {rp::Vec3<T>(x, y, z), {0, 0, -1}};
}

/// A triangle about the z axis, at `z`, that faces +z.
template <class T = float>
std::vector<rp::Vec3<T>> facing_triangle(double z) {
    return {rp::Vec3<T>(-1, -1, z), rp::Vec3<T>(1, -1, z), rp::Vec3<T>(0, 1, z)};
}

template <class Element>
std::vector<Element> joined(std::vector<Element> first, const std::vector<Element>& second) {
    std::copy(second.begin(), second.end(), std::back_inserter(first));
    return first;
}

/// Seeded, and the same with every standard library.
class Random {
public:
    explicit Random(std::uint32_t seed) : engine_(seed) {}

    double between(double lo, double hi) {
        return lo + (hi - lo) * (static_cast<double>(engine_()) / 0x1p32);
    }
    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
    bool chance(double probability) { return between(0, 1) < probability; }

    /// In a cube that reaches `reach` from the origin.
    template <class T = double>
    rp::Vec3<T> point(double reach) {
        return rp::Vec3<T>(
            glm::dvec3{between(-reach, reach), between(-reach, reach), between(-reach, reach)});
    }
    glm::dvec3 direction() { return glm::normalize(point(1)); }

    /// From a cube of `reach`, through a point in one of `target`. Its direction is not of unit length.
    template <class T>
    rp::Ray<T> ray(double reach, double target) {
        const glm::dvec3 origin = point(reach);
        const glm::dvec3 toward = point(target) - origin;
        return {rp::Vec3<T>(origin), rp::Vec3<T>(toward * between(0.1, 3))};
    }

private:
    std::mt19937 engine_;
};

}  // namespace test
