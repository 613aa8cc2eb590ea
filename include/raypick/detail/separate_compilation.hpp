// Gives a link error that names the cause if, under separate compilation, the implementation file is missing
// or lays out raypick's types differently from this file.
#pragma once

#ifdef RAYPICK_SEPARATE_COMPILATION
#include <vector>
#endif

#include <raypick/core/math.hpp>

namespace raypick::detail {

/// <raypick/implementation.hpp> defines this for its own `std::vector<glm::vec3>`. That type's name shows
/// whether GLM's macros have aligned the vector, and whether the container is libstdc++'s debug version.
template <class Vectors>
void include_implementation_hpp_in_one_file_with_the_same_glm_macros();

#if defined(RAYPICK_SEPARATE_COMPILATION) && defined(__GNUC__)
// `retain` keeps the check under the linker's --gc-sections. A toolchain that lacks it warns, and ignores it.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
[[gnu::used, gnu::retain]] inline constexpr auto implementation_check =
    &include_implementation_hpp_in_one_file_with_the_same_glm_macros<std::vector<glm::vec3>>;
#pragma GCC diagnostic pop
#endif

}  // namespace raypick::detail
