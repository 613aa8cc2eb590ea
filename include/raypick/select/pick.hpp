// Picking with a click or a thick ray: the best object that it points at, all of them, and cycling through
// them.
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
    GroupId group = {};       ///< The object's group.
};

/// What `pick_all` lists, and `pick_next` steps through.
enum class Listing {
    objects,
    groups,  ///< A group comes once, with the pick on whichever of its objects is in front.
};

template <Scalar T>
struct PickOptions {
    /// How far from the cursor to look, in cursor units. Points and lines whose style gives them no size
    /// can be picked only if it is positive.
    double radius = 0;
    SceneFilter<T> filter = {};
    /// A point or line that dips this far into a surface, in world units, still counts as lying on it.
    /// Rounding is allowed for even at zero.
    double depth_tolerance = 0;
    Listing listing = Listing::objects;
};

/// The pointer reaches `radius + d * tan(cone_angle)` from its ray, at a distance d along it.
template <Scalar T>
struct RayPickOptions {
    /// This is in world units.
    double radius = 0;
    /// The angle between the ray and the side of the cone, in radians. It is at most 1.4.
    double cone_angle = 0;
    /// The rest are as in `PickOptions`.
    SceneFilter<T> filter = {};
    double depth_tolerance = 0;
    Listing listing = Listing::objects;
};

/// Returns what a click at `cursor` picks. Within the radius a point wins over a line and a line over a
/// surface, but nothing hidden wins. Among elements of one kind, the nearest to the cursor wins. Overlays are
/// tried before everything else.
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

/// These three pick along a world-space ray that has a thickness, such as that of a VR controller, by the
/// same rules. A pick's `t` is where the ray passes it, its `distance` is from the ray in world units, and
/// its `window` is zero. Sizes in pixels count as zero, and objects that follow the camera are left out.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Pick<T>> pick(const Ray<T>& ray, const Scene<T, Policy>& scene,
                                          const RayPickOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::pick(ray, detail_store(scene), options);
}

template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::vector<Pick<T>> pick_all(const Ray<T>& ray, const Scene<T, Policy>& scene,
                                            const RayPickOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::pick_all(ray, detail_store(scene), options);
}

template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Pick<T>> pick_next(const Ray<T>& ray, const Scene<T, Policy>& scene,
                                               ObjectId previous, const RayPickOptions<T>& options = {}) {
    return detail::ScreenQueries<T>::pick_next(ray, detail_store(scene), previous, options);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/pick_impl.hpp>
#endif
