// Turns the two ways of setting up separate compilation wrongly into a link error that names the cause.
#pragma once

#include <raypick/core/math.hpp>

namespace raypick::detail {

/// <raypick/implementation.hpp> defines this for its own `glm::vec3`. That type's name shows whether GLM's
/// macros have aligned it, which changes the layout of nearly every type in raypick.
template <class Vector>
void include_implementation_hpp_in_one_file_with_the_same_glm_macros();

#if defined(RAYPICK_SEPARATE_COMPILATION) && defined(__GNUC__)
[[gnu::used]] inline constexpr auto implementation_check =
    &include_implementation_hpp_in_one_file_with_the_same_glm_macros<glm::vec3>;
#endif

}  // namespace raypick::detail
