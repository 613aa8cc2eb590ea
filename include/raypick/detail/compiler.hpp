// What the library needs from a compiler beyond standard C++.
#pragma once

// GCC and Clang carry on after #error, and bury it under hundreds of others. A missing header stops them.
#if __cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#if defined(__GNUC__) || defined(__clang__)
#include "raypick needs C++20 (-std=c++20). For C++17, paste in docs/tutorial/picking.hpp. Stopping here"
#else
#error raypick needs C++20 (/std:c++20). For C++17, paste in the tutorial header, docs/tutorial/picking.hpp
#endif
#endif

// Use RAYPICK_COLD only on functions that report errors. GCC optimises for size any code that always calls a
// cold function, and that would include the user's own.
#if defined(__GNUC__) || defined(__clang__)
#define RAYPICK_INLINE __attribute__((always_inline)) inline
#define RAYPICK_NOINLINE __attribute__((noinline))
#define RAYPICK_COLD __attribute__((cold, noinline))
#define RAYPICK_UNROLL _Pragma("GCC unroll 4")
#else
#define RAYPICK_INLINE __forceinline
#define RAYPICK_NOINLINE __declspec(noinline)
#define RAYPICK_COLD __declspec(noinline)
#define RAYPICK_UNROLL
#endif

#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define RAYPICK_HIDDEN __attribute__((visibility("hidden")))
#else
#define RAYPICK_HIDDEN
#endif

// RAYPICK_BORROWED marks a parameter, or a member function's object, that the result refers to. Clang then
// warns if the result outlives a temporary.
#if defined(__clang__)
#define RAYPICK_BORROWED [[clang::lifetimebound]]
#else
#define RAYPICK_BORROWED
#endif

// RAYPICK_LAZY makes a function a template, so that what it calls is compiled only in a file that uses it.
#define RAYPICK_LAZY template <class Lazy = void>

namespace raypick::detail {

template <class Type, class Parameter>
struct DependentType {
    using type = Type;
};

/// This is `Type`, spelt so that it depends on a template's `Parameter`. Compilers check whatever does not
/// depend on one as soon as they parse it, and for a standard container that takes milliseconds in every
/// file.
template <class Type, class Parameter>
using Deferred = typename DependentType<Type, Parameter>::type;

/// Returns `value` as an expression that depends on `Parameter`, for the same reason as `Deferred`.
template <class Parameter, class Type>
RAYPICK_INLINE Type& deferred(Type& value) {
    return value;
}

/// Returns `value` after hiding where it came from, so that the operation that made it is rounded on its
/// own: it cannot be fused into a multiply-add or regrouped by -ffast-math. The headers are compiled with
/// the user's flags, and GCC ignores the contraction pragmas. It costs no instruction on x86-64 and AArch64.
template <class T>
RAYPICK_INLINE T rounded(T value) {
#if defined(__GNUC__) && defined(__SSE2_MATH__)
    __asm__("" : "+x"(value));
    return value;
#elif defined(__GNUC__) && defined(__aarch64__)
    __asm__("" : "+w"(value));
    return value;
#else
    const volatile T stored = value;
    return stored;
#endif
}

/// Returns a / b, correctly rounded. -ffast-math would turn two divisions by one number into multiplications
/// by its reciprocal, so the divisor is hidden in a way that differs for each dividend.
template <class T>
RAYPICK_INLINE T quotient(T a, T b) {
#if defined(__GNUC__) && defined(__SSE2_MATH__)
    __asm__("" : "+x"(b) : "x"(a));
#elif defined(__GNUC__) && defined(__aarch64__)
    __asm__("" : "+w"(b) : "w"(a));
#else
    b = rounded(b);
#endif
    return rounded(a / b);
}

}  // namespace raypick::detail
