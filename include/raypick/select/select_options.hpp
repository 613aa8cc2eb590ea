// What counts as being in a region.
#pragma once

#include <raypick/core/executor.hpp>
#include <raypick/scene/filter.hpp>

namespace raypick {

enum class Containment {
    touching,  ///< Any part of it is in the region.
    enclosed,  ///< All of it is, but for what the near plane, the far plane, the sections and `accept` cut
               ///< away.
    center,    ///< The mean of its corners is, or for an object the centre of its shape's bounds.
};

enum class Visibility {
    visible_only,  ///< Some of what is in the region must be in plain view.
    through,       ///< The same question with nothing in the way.
};

template <Scalar T>
struct SelectOptions {
    Containment containment = Containment::touching;
    Visibility visibility = Visibility::visible_only;
    SceneFilter<T> filter = {};
    /// In world units. What dips this far into a surface still counts as lying on it.
    double depth_tolerance = 0;
    Executor executor = {};  ///< With one, `filter.accept` is called from several threads at once.
};

}  // namespace raypick
