// The definitions of `pick`, `pick_all` and `pick_next`.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/select/picker.hpp>
#include <raypick/select/pick.hpp>

namespace raypick::detail {

template <Scalar T>
Pick<T> to_pick(const ScreenHit<T>& hit, const SceneStore<T>& scene) {
    const ShapeKind shape = scene.shape_of(hit.object.index).kind;
    const ElementKind kind = shape == ShapeKind::points
                                 ? ElementKind::point
                                 : (shape == ShapeKind::lines ? ElementKind::line : ElementKind::surface);
    return {hit, kind, hit.window, hit.distance};
}

template <Scalar T>
std::optional<Pick<T>> ScreenQueries<T>::pick(const Lens& lens, WindowPoint cursor,
                                              const SceneStore<T>& scene, const PickOptions<T>& options) {
    const auto best = Picker<T>(lens, cursor, options.radius, scene, options.filter,
                                blockers_of(options.filter), options.depth_tolerance)
                          .best();
    return best ? std::optional(to_pick(*best, scene)) : std::nullopt;
}

template <Scalar T>
std::vector<Pick<T>> ScreenQueries<T>::pick_all(const Lens& lens, WindowPoint cursor,
                                                const SceneStore<T>& scene, const PickOptions<T>& options) {
    // Pickable objects do not hide one another here, so only the other layers occlude.
    const LayerMask blockers = blockers_of(options.filter) & ~options.filter.layers;
    std::vector<Pick<T>> picks;
    for (const ScreenHit<T>& hit :
         Picker<T>(lens, cursor, options.radius, scene, options.filter, blockers, options.depth_tolerance)
             .all()) {
        picks.push_back(to_pick(hit, scene));
    }
    return picks;
}

template <Scalar T>
std::optional<Pick<T>> ScreenQueries<T>::pick_next(const Lens& lens, WindowPoint cursor,
                                                   const SceneStore<T>& scene, ObjectId previous,
                                                   const PickOptions<T>& options) {
    std::vector<Pick<T>> cycle = pick_all(lens, cursor, scene, options);
    if (const auto best = pick(lens, cursor, scene, options)) {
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

}  // namespace raypick::detail
