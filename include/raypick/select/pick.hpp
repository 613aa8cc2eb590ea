// Picking with a click: the best object under or near the cursor, all such objects, and cycling through them.
#pragma once

#include <optional>
#include <vector>

#include <raypick/detail/select/entry_points.hpp>
#include <raypick/scene/scene.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

/// The kinds of element, in order of their priority in a pick.
enum class ElementKind { point, line, surface };

/// The result of a pick. On a line, `barycentric.x` says how far along the segment the hit is.
template <Scalar T>
struct Pick : SceneHit<T> {
    ElementKind kind = ElementKind::surface;
    WindowPoint window = {};  ///< Where the hit is in the window.
    double distance = 0;      ///< The distance from the cursor, in cursor units.
};

template <Scalar T>
struct PickOptions {
    /// How far from the cursor to look, in cursor units. Points and lines can be picked only if it is
    /// positive.
    double radius = 0;
    SceneFilter<T> filter = {};
    /// A point or line that dips this far into a surface, in world units, still counts as lying on it.
    /// Rounding is allowed for even at zero.
    double depth_tolerance = 0;
};

/// Returns what a click at `cursor` picks. Within the radius a point wins over a line and a line over a
/// surface, but nothing hidden wins. Among elements of one kind, the nearest to the cursor wins.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Pick<T>> pick(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                          const Scene<T, Policy>& scene, const PickOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::pick(detail_lens(camera), cursor, detail_store(scene), options);
}

/// Returns one pick for each object under the cursor or within the radius, from front to back. Objects that
/// other pickable objects hide are included.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::vector<Pick<T>> pick_all(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                            const Scene<T, Policy>& scene,
                                            const PickOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::pick_all(detail_lens(camera), cursor, detail_store(scene), options);
}

/// Cycles through the objects at the cursor on repeated clicks: first what `pick` gives, then the rest of
/// `pick_all` in turn, and round again. `previous` is the object that the last click gave. If that is not
/// under the cursor, the cycle starts afresh.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Pick<T>> pick_next(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                               const Scene<T, Policy>& scene, ObjectId previous,
                                               const PickOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::pick_next(detail_lens(camera), cursor, detail_store(scene), previous,
                                               options);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/pick_impl.hpp>
#endif
