// Gives short compile errors for common mistakes. Each mistake matches a deleted overload, whose return type
// is the message.
#pragma once

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

struct TheRayAndItsTargetMustBothBeFloatOrBothBeDouble {};
struct NameTheSpaceAsInWindowPoint {};
struct UseDoubleOrConvertTheMatrixYourself {};

/// Matches a matrix of doubles where `T` is `float`.
template <class Matrix, class T>
concept NarrowedTo = std::same_as<T, float> && std::same_as<typename Matrix::value_type, double>;

}  // namespace raypick::detail
