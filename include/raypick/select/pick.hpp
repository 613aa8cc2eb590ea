// What a click means: the best thing under the cursor or near it, all such things, and the next of them.
#pragma once

#include <optional>
#include <vector>

#include <raypick/detail/select/entry_points.hpp>
#include <raypick/scene/scene.hpp>
#include <raypick/view/camera.hpp>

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

template <Scalar T>
struct PickOptions {
    /// In the cursor's units. Points and lines can be picked only with one.
    double radius = 0;
    SceneFilter<T> filter = {};
    /// In world units. A point or line that dips this far into a surface still counts as lying on it.
    /// Rounding is allowed for without it.
    double depth_tolerance = 0;
};

/// What a click at `cursor` means. Within the radius a point wins over a line and a line over a surface, but
/// nothing hidden wins. Among equals, the nearest to the cursor does.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Pick<T>> pick(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                          const Scene<T, Policy>& scene, const PickOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::pick(detail_lens(camera), cursor, detail_store(scene), options);
}

/// Each object under the cursor or within the radius, once, from front to back.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::vector<Pick<T>> pick_all(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                            const Scene<T, Policy>& scene,
                                            const PickOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::pick_all(detail_lens(camera), cursor, detail_store(scene), options);
}

/// Click cycling: what `pick` gives, then the rest of `pick_all` in turn, and round again. Pass the object
/// that the last click gave. If that is not under the cursor, the cycle starts afresh.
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
