// The two scalar types, and GLM's types under short names.
#pragma once

#include <concepts>
#include <limits>

#include <raypick/detail/compiler.hpp>

// GLM undefines the `min` and `max` of windows.h, which the including program may still want.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#pragma pop_macro("max")
#pragma pop_macro("min")

namespace raypick {

template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
using Vec2 = glm::vec<2, T>;
template <class T>
using Vec3 = glm::vec<3, T>;
template <class T>
using Mat4 = glm::mat<4, 4, T>;

/// The largest finite value. It stands for "no limit", since -ffast-math makes infinity unreliable.
template <Scalar T>
inline constexpr T unbounded = (std::numeric_limits<T>::max)();

}  // namespace raypick
