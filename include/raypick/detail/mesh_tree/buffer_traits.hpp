// Tells which of the caller's arrays can be borrowed as vertices or as indices.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// A contiguous range that is not a temporary container, which a view would outlive.
template <class Range>
concept BorrowedArray = std::ranges::contiguous_range<Range> && std::ranges::sized_range<Range> &&
    std::ranges::borrowed_range<Range>;

template <class Range>
concept TemporaryBytes = std::ranges::range<Range> && !std::ranges::borrowed_range<Range> &&
                         std::convertible_to<Range, std::span<const std::byte>>;

template <class Range>
using ElementOf = std::ranges::range_value_t<Range>;

/// The bytes that a value takes in a vertex buffer. GLM's aligned `vec3` has four more in C++.
template <class Value>
inline constexpr std::size_t packed_size = sizeof(Value);
template <glm::length_t N, class T, glm::qualifier Q>
inline constexpr std::size_t packed_size<glm::vec<N, T, Q>> = static_cast<std::size_t>(N) * sizeof(T);

#define RAYPICK_HAS_COMPONENT(name, index)                                   \
    (requires {                                                              \
        requires std::is_member_object_pointer_v<decltype(&Stored::name)> && \
            std::is_same_v<decltype(Stored::name), T>;                       \
        requires offsetof(Stored, name)                                      \
        == (index) * sizeof(T);                                              \
    })

/// An engine's own vector, or a vertex that starts with one: its first `N` members are the components, in
/// order, and are named in either case.
template <class Stored, glm::length_t N, class T>
concept StartsWithVector = std::is_class_v<Stored> && std::is_standard_layout_v<Stored> &&
                           (RAYPICK_HAS_COMPONENT(x, 0) || RAYPICK_HAS_COMPONENT(X, 0)) &&
                           (RAYPICK_HAS_COMPONENT(y, 1) || RAYPICK_HAS_COMPONENT(Y, 1)) &&
                           (N < 3 || RAYPICK_HAS_COMPONENT(z, 2) || RAYPICK_HAS_COMPONENT(Z, 2)) &&
                           (N < 4 || RAYPICK_HAS_COMPONENT(w, 3) || RAYPICK_HAS_COMPONENT(W, 3));

#undef RAYPICK_HAS_COMPONENT

/// Whether a `Stored` can be read as a `Value`. It can if it is the same type, a GLM vector that differs only
/// in alignment, an array of the vector's components, or a struct that starts with them.
template <class Stored, class Value>
inline constexpr bool is_stored_as = std::is_same_v<std::remove_cv_t<Stored>, Value>;
template <class Stored, glm::length_t N, class T, glm::qualifier Q>
inline constexpr bool is_stored_as<Stored, glm::vec<N, T, Q>> =
    std::is_same_v<std::remove_cv_t<Stored>, glm::vec<N, T, Q>> || StartsWithVector<Stored, N, T>;
template <glm::length_t M, class U, glm::qualifier P, glm::length_t N, class T, glm::qualifier Q>
inline constexpr bool is_stored_as<glm::vec<M, U, P>, glm::vec<N, T, Q>> = (M == N) && std::is_same_v<U, T>;
template <std::size_t Count, class T, glm::length_t N, glm::qualifier Q>
inline constexpr bool is_stored_as<T[Count], glm::vec<N, T, Q>> = Count == static_cast<std::size_t>(N);
template <std::size_t Count, class T, glm::length_t N, glm::qualifier Q>
inline constexpr bool is_stored_as<std::array<T, Count>, glm::vec<N, T, Q>> = Count ==
                                                                              static_cast<std::size_t>(N);

template <class Value, class Number>
inline constexpr bool is_vector_of = false;
template <glm::length_t N, class T, glm::qualifier Q>
inline constexpr bool is_vector_of<glm::vec<N, T, Q>, T> = true;

/// How many indices one element holds: an integer is one, and a triple of integers is three.
template <class Element>
inline constexpr std::size_t indices_in = std::is_integral_v<Element> ? 1 : 0;
template <std::integral Index>
inline constexpr std::size_t indices_in<std::array<Index, 3>> = 3;
template <std::integral Index, glm::qualifier Q>
inline constexpr std::size_t indices_in<glm::vec<3, Index, Q>> = sizeof(glm::vec<3, Index, Q>) ==
                                                                         3 * sizeof(Index)
                                                                     ? 3
                                                                     : 0;

/// An array of vectors of `float` where `T` is `double`, or the reverse.
template <class Range, class T>
concept ArrayOfOtherScalar = BorrowedArray<Range> && Scalar<typename ElementOf<Range>::value_type> &&
    !std::same_as<typename ElementOf<Range>::value_type, T>;

}  // namespace raypick::detail
