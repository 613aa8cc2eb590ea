// Chooses an instruction set. Data has one layout for all of them, and all give the same hits.
//
// Define RAYPICK_NO_DISPATCH to use only what the compiler's flags allow, without asking the processor.
// Define RAYPICK_NO_AVX512 to stop at AVX2, or RAYPICK_NO_SIMD to use plain C++.
#pragma once

#include <raypick/detail/simd/avx2.hpp>
#include <raypick/detail/simd/avx512.hpp>
#include <raypick/detail/simd/neon.hpp>
#include <raypick/detail/simd/portable.hpp>
#include <raypick/detail/simd/sse2.hpp>

namespace raypick::detail {

/// Four floats, on the baseline instruction set, which needs no check at run time.
#if defined(RAYPICK_HAS_SSE2)
using BaseLanes = sse2::Lanes;
#elif defined(RAYPICK_HAS_NEON)
using BaseLanes = neon::Lanes;
#else
using BaseLanes = portable::Lanes<float>;
#endif

/// Four lanes of `T`, for one 3D vector.
template <Scalar T>
using Quad = std::conditional_t<std::same_as<T, float>, BaseLanes, portable::Lanes<T>>;

/// Returns the four values of a `Quad`.
template <class Q>
auto values_of(const Q& quad) {
    alignas(32) std::array<std::conditional_t<sizeof(Q) == 16, float, double>, 4>
        values;  // uninitialised: an output
    quad.store(values.data());
    return values;
}

/// `greatest_of` and `least_of` reduce an aligned row of sixteen values.
template <Scalar T>
T greatest_of(const std::array<T, 16>& row) {
    const auto at = [&row](std::size_t first) { return Quad<T>::load(&row[first]); };
    return values_of(greatest(greater(greater(at(0), at(4)), greater(at(8), at(12)))))[0];
}
template <Scalar T>
T least_of(const std::array<T, 16>& row) {
    const auto at = [&row](std::size_t first) { return Quad<T>::load(&row[first]); };
    return -values_of(greatest(Quad<T>::splat(0) - lesser(lesser(at(0), at(4)), lesser(at(8), at(12)))))[0];
}

template <class Lanes, class Kernel>
RAYPICK_NOINLINE void run_with(Kernel& kernel) {
    kernel.template run<Lanes>();
}

// Each way of choosing has a namespace of its own, so that one symbol never stands for two different
// functions.
#if defined(RAYPICK_HAS_AVX512)
#define RAYPICK_DISPATCH_NAMESPACE chosen_up_to_avx512
#elif defined(RAYPICK_DISPATCHES_AVX2)
#define RAYPICK_DISPATCH_NAMESPACE chosen_up_to_avx2
#elif defined(RAYPICK_HAS_AVX2)
#define RAYPICK_DISPATCH_NAMESPACE always_avx2
#else
#define RAYPICK_DISPATCH_NAMESPACE always_base
#endif

inline namespace RAYPICK_DISPATCH_NAMESPACE {

/// Calls `kernel.run<Lanes>()` with the widest lanes of `T` that this processor has, up to eight. `run`, and
/// everything that it calls with `Lanes`, must be RAYPICK_INLINE so that it is compiled for that instruction
/// set.
template <Scalar T, class Kernel>
void dispatch(Kernel&& kernel) {
    if constexpr (std::same_as<T, double>) {
        run_with<portable::Lanes<double>>(kernel);
    } else {
#if defined(RAYPICK_DISPATCHES_AVX2)
        avx2::is_supported() ? avx2::run(kernel) : run_with<BaseLanes>(kernel);
#elif defined(RAYPICK_HAS_AVX2)
        avx2::run(kernel);
#else
        run_with<BaseLanes>(kernel);
#endif
    }
}

/// Does the same for a kernel whose rows all have sixteen lanes, and so can use AVX-512.
template <Scalar T, class Kernel>
RAYPICK_INLINE void dispatch_wide(Kernel&& kernel) {
#if defined(RAYPICK_HAS_AVX512)
    if constexpr (std::same_as<T, float>) {
        if (avx512::is_supported()) {
            avx512::run(kernel);
            return;
        }
    }
#endif
    dispatch<T>(kernel);
}

}  // namespace RAYPICK_DISPATCH_NAMESPACE

#undef RAYPICK_DISPATCH_NAMESPACE

/// The size of a cache line in bytes, on the processors that the layouts are tuned for.
inline constexpr std::size_t cache_line = 64;

/// Starts loading the cache line at `address`, which need not be valid.
RAYPICK_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#elif defined(RAYPICK_HAS_SSE2)
    _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

template <std::size_t Count>
RAYPICK_INLINE void prefetch_lines(const void* address) {
    if constexpr (Count > 0) {
        prefetch_lines<Count - 1>(address);
        prefetch(static_cast<const char*>(address) + cache_line * (Count - 1));
    }
}

}  // namespace raypick::detail
