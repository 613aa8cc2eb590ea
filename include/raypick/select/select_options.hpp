// The options of a region selection, which say what counts as being in the region.
#pragma once

#include <raypick/core/executor.hpp>
#include <raypick/scene/filter.hpp>

namespace raypick {

/// How much of an object or an element must be in the region.
enum class Containment {
    touching,  ///< Any part of it is enough.
    /// All of it must be inside, except what the near and far planes, the sections and `accept` cut away.
    enclosed,
    /// The mean of an element's corners must be inside, or for an object the centre of its shape's bounds.
    center,
};

enum class Visibility {
    visible_only,  ///< Some of its part in the region must be visible.
    through,       ///< Hidden things are selected too, as in an X-ray mode.
};

template <Scalar T>
struct SelectOptions {
    Containment containment = Containment::touching;
    Visibility visibility = Visibility::visible_only;
    SceneFilter<T> filter = {};
    /// What dips this far into a surface, in world units, still counts as lying on it.
    double depth_tolerance = 0;
    Executor executor = {};  ///< With an executor, `filter.accept` is called from several threads at once.
};

}  // namespace raypick
