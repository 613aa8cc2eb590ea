// The scenes and views in which styles are drawn. None has any symmetry.
#pragma once

#include "drivers/styled_frame.hpp"

namespace styled {

/// Every member of every object's style makes a difference to what the first view shows.
std::vector<Stage> stages();

/// A HiDPI perspective view with an offset viewport, a plain perspective view, and an orthographic one.
std::array<View, 3> views_of(const Stage& stage);

}  // namespace styled
