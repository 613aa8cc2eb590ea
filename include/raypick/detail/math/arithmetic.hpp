// Small operations on scalars and vectors, written so that they survive -ffast-math and the macros of
// windows.h.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include <raypick/core/math.hpp>

namespace raypick::detail {

template <class T>
using Vec4 = glm::vec<4, T>;

template <Scalar T>
inline constexpr T epsilon = std::numeric_limits<T>::epsilon();

/// The smallest positive value that has full precision.
template <Scalar T>
inline constexpr T tiny = (std::numeric_limits<T>::min)();

/// The multiplier of Fibonacci hashing, which is 2^64 divided by the golden ratio.
inline constexpr std::uint64_t fibonacci_multiplier = 0x9E3779B97F4A7C15U;

// `lesser` and `greater` stand in for `min` and `max`, which windows.h defines as macros.
template <class T>
requires std::is_arithmetic_v<T>
constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}
template <class T>
requires std::is_arithmetic_v<T>
constexpr T greater(T a, T b) {
    return a < b ? b : a;
}
template <class T>
Vec2<T> lesser(const Vec2<T>& a, const Vec2<T>& b) {
    return {lesser(a.x, b.x), lesser(a.y, b.y)};
}
template <class T>
Vec2<T> greater(const Vec2<T>& a, const Vec2<T>& b) {
    return {greater(a.x, b.x), greater(a.y, b.y)};
}
template <class T>
Vec3<T> lesser(const Vec3<T>& a, const Vec3<T>& b) {
    return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}
template <class T>
Vec3<T> greater(const Vec3<T>& a, const Vec3<T>& b) {
    return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

template <class V>
V clamped(const V& value, const V& lo, const V& hi) {
    return lesser(greater(value, lo), hi);
}

template <Scalar T>
T largest_magnitude(const Vec3<T>& v) {
    return greater(greater(std::abs(v.x), std::abs(v.y)), std::abs(v.z));
}

/// Returns one of the x, y and z that start at `vector`. GLM's own indexing is a switch, which would be
/// mispredicted.
template <Scalar T>
RAYPICK_INLINE T coordinate(const void* vector, std::size_t axis) {
    T value = 0;
    std::memcpy(&value, static_cast<const char*>(vector) + axis * sizeof(T), sizeof(T));
    return value;
}

/// Returns the axis (0, 1 or 2) along which `v` is longest.
template <Scalar T>
int major_axis(const Vec3<T>& v) {
    const T x = std::abs(v.x);
    const T y = std::abs(v.y);
    const T z = std::abs(v.z);
    const T top = rounded(greater(x, y));
    return greater(static_cast<int>(y > x), 2 * static_cast<int>(z > top));  // with no branch to mispredict
}

/// Returns some vector that is perpendicular to `v`. It is not of unit length, and is zero only if `v` is.
inline glm::dvec3 perpendicular_to(const glm::dvec3& v) {
    return glm::cross(v, major_axis(v) == 0 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0));
}

/// Returns the bits of |value|, which order finite values below infinity and infinity below NaN. -ffast-math
/// folds `std::isnan` and `std::isfinite` to constants, but it cannot see through `rounded`.
template <Scalar T>
auto magnitude_bits(T value) {
    using Bits = std::conditional_t<std::same_as<T, float>, std::uint32_t, std::uint64_t>;
    return std::bit_cast<Bits>(rounded(value)) & (~Bits{0} >> 1);
}

template <Scalar T>
bool is_finite(T value) {
    return magnitude_bits(value) <= std::bit_cast<decltype(magnitude_bits(value))>(unbounded<T>);
}

template <Scalar T>
bool is_nan(T value) {
    return magnitude_bits(value) > std::bit_cast<decltype(magnitude_bits(value))>(unbounded<T>) + 1;
}

template <Scalar T>
bool is_finite(const Vec2<T>& v) {
    return is_finite(v.x) && is_finite(v.y);
}

template <Scalar T>
bool is_finite(const Vec3<T>& v) {
    return is_finite(v.x) && is_finite(v.y) && is_finite(v.z);
}

template <Scalar T>
bool is_finite(const Vec4<T>& v) {
    return is_finite(Vec3<T>(v)) && is_finite(v.w);
}

template <Scalar T>
bool is_finite(const Mat4<T>& m) {
    return is_finite(m[0]) && is_finite(m[1]) && is_finite(m[2]) && is_finite(m[3]);
}

/// Converts `value` to `T`, clamping it to the finite range of `T`.
template <Scalar T>
T saturated(double value) {
    return static_cast<T>(clamped<double>(value, -unbounded<T>, unbounded<T>));
}

/// The slow path of `unit`, for a vector whose squared length might overflow or underflow.
RAYPICK_NOINLINE inline glm::dvec3 unit_at_any_scale(const glm::dvec3& v) {
    const double scale = largest_magnitude(v);
    if (scale < tiny<double>) {
        return glm::dvec3(0);
    }
    return glm::normalize(glm::dvec3(rounded(v.x / scale), rounded(v.y / scale), rounded(v.z / scale)));
}

/// Returns `v` at unit length, or zero if it is zero.
RAYPICK_INLINE glm::dvec3 unit(const glm::dvec3& v) {
    // Squared lengths between these are far from underflow and overflow. The exact limits do not matter.
    constexpr double min_square = 1e-200;
    constexpr double max_square = 1e200;
    const double square = glm::dot(v, v);
    return square > min_square && square < max_square ? v * (1 / std::sqrt(square))
                                                      : unit_at_any_scale(glm::dvec3(v.x, v.y, v.z));
}

/// Stands in for a GLM vector where each coordinate is a SIMD register. The functions below take either, and
/// give the same bits for both.
template <class V>
struct Triple {
    V x;
    V y;
    V z;

    RAYPICK_INLINE friend Triple operator-(const Triple& a, const Triple& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
};

/// Returns a·b − c·d with both products rounded, so that it is exactly zero when they are equal.
template <class V>
RAYPICK_INLINE V difference_of_products(const V& a, const V& b, const V& c, const V& d) {
    return rounded(a * b) - rounded(c * d);
}

/// Returns a cross product that is exactly zero for equal vectors, whatever the compiler may fuse.
template <class Vector>
RAYPICK_INLINE Vector strict_cross(const Vector& a, const Vector& b) {
    return {difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
            difference_of_products(a.x, b.y, a.y, b.x)};
}

/// Returns a dot product in which every step is rounded.
template <class Vector>
RAYPICK_INLINE auto strict_dot(const Vector& a, const Vector& b) {
    return rounded(rounded(rounded(a.x * b.x) + rounded(a.y * b.y)) + rounded(a.z * b.z));
}

}  // namespace raypick::detail
