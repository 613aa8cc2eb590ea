// What a click finds.
#pragma once

#include <raypick/scene/filter.hpp>
#include <raypick/view/spaces.hpp>

namespace raypick {

/// In the order that they win a pick.
enum class ElementKind { point, line, surface };

/// On a line, `barycentric.x` says how far along the segment it is.
template <Scalar T>
struct Pick : SceneHit<T> {
    ElementKind kind = ElementKind::surface;
    WindowPoint window = {};  ///< Where it is on the screen.
    double distance = 0;      ///< From the cursor, in the cursor's units.
};

}  // namespace raypick
