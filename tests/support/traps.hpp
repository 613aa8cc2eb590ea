// The suites run as an engine's debug build may: an invalid operation or a division by zero ends the program.
#pragma once

#include <cfenv>

namespace test {

inline void unmask_traps() {
#if defined(__GLIBC__)
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
#endif
}

/// Masks them for the rest of a test case whose input is not finite, or overflows.
inline void mask_traps() {
#if defined(__GLIBC__)
    fedisableexcept(FE_ALL_EXCEPT);
#endif
}

}  // namespace test
