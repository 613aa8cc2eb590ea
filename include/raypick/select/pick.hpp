// What a click means: the best thing under the cursor or near it, all such things, and the next of them.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/select/picker.hpp>
#include <raypick/select/pick_result.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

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
    return detail::Picker<T>(detail_lens(camera), cursor, options.radius, detail_data(scene), options.filter,
                             detail::blockers_of(options.filter), options.depth_tolerance)
        .best();
}

/// Each object under the cursor or within the radius, once, from front to back.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::vector<Pick<T>> pick_all(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                            const Scene<T, Policy>& scene,
                                            const PickOptions<T>& options = {}) {
    // Only what cannot be picked hides anything.
    const LayerMask blockers = detail::blockers_of(options.filter) & ~options.filter.layers;
    return detail::Picker<T>(detail_lens(camera), cursor, options.radius, detail_data(scene), options.filter,
                             blockers, options.depth_tolerance)
        .all();
}

/// Click cycling: what `pick` gives, then the rest of `pick_all` in turn, and round again. Pass the object
/// that the last click gave. If that is not under the cursor, the cycle starts afresh.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Pick<T>> pick_next(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                               const Scene<T, Policy>& scene, ObjectId previous,
                                               const PickOptions<T>& options = {}) {
    std::vector<Pick<T>> cycle = raypick::pick_all(camera, cursor, scene, options);
    if (const auto best = raypick::pick(camera, cursor, scene, options)) {
        std::erase_if(cycle, [&best](const Pick<T>& other) { return other.object == best->object; });
        cycle.insert(cycle.begin(), *best);
    }
    const auto last = std::find_if(cycle.begin(), cycle.end(),
                                   [previous](const Pick<T>& other) { return other.object == previous; });
    if (cycle.empty()) {
        return std::nullopt;
    }
    return last == cycle.end() || last + 1 == cycle.end() ? cycle.front() : *(last + 1);
}

}  // namespace raypick
