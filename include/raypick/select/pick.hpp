// What a click means: the best thing under the cursor or near it, all such things, and the next of them.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/select/nearby.hpp>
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

namespace detail {

template <Scalar T>
class Picker {
public:
    Picker(const Lens& lens, WindowPoint cursor, const SceneData<T>& scene, const PickOptions<T>& options)
        : sight_(lens, scene, options.filter, options.depth_tolerance),
          filter_(options.filter),
          cursor_(to_vec(cursor)),
          radius_(usable_radius(options.radius)),
          ray_(sight_.ray_at(cursor_)) {}

    [[nodiscard]] std::optional<Pick<T>> best() const {
        if (!ray_) {
            return std::nullopt;
        }
        const auto first = first_pickable(*ray_, sight_.scene, filter_);
        const auto direct = first ? std::optional(under_cursor(*first)) : std::nullopt;
        if (radius_ == 0) {
            return direct;
        }

        NearbySearch<T> search(sight_, cursor_, radius_, blockers_of(filter_));
        const std::vector<std::uint32_t> objects = search.objects();
        for (const ElementKind kind : {ElementKind::point, ElementKind::line, ElementKind::surface}) {
            std::optional<Pick<T>> nearest;
            for (const std::uint32_t index : objects) {
                if (kind_at(index) != kind || (first && index == first->object.index)) {
                    continue;
                }
                // A surface under the cursor wins over its neighbours, or the radius would steal clicks along
                // every edge. The exception is something too thin to aim at.
                const auto found = search.nearest_on(index, nearest);
                if (found && found->object.index == index &&
                    (kind != ElementKind::surface || !first || is_thin(*found))) {
                    nearest = found;
                }
            }
            if (nearest) {
                return nearest;
            }
        }
        return direct;
    }

    /// One for each object. Only what cannot be picked hides anything.
    [[nodiscard]] std::vector<Pick<T>> all() const {
        std::vector<Pick<T>> picks;
        if (!ray_) {
            return picks;
        }
        const LayerMask blockers = blockers_of(filter_) & ~filter_.layers;
        Ray<T> ray = *ray_;
        ray.t_max = reach_before_blockers(ray, sight_.scene, filter_);
        // The smallest radius keeps the objects whose boxes the cursor is just on.
        NearbySearch<T> search(sight_, cursor_, greater(radius_, screen_tie), blockers);
        for (const std::uint32_t index : search.objects()) {
            if (const auto hit =
                    find_on_layers(ray, sight_.scene, filter_, filter_.layers, Wanted::closest, index)) {
                picks.push_back(under_cursor(*hit));
            } else if (const auto nearby = radius_ > 0 ? search.nearest_on(index) : std::nullopt) {
                picks.push_back(*nearby);
            }
        }
        std::sort(picks.begin(), picks.end(),
                  [](const Pick<T>& a, const Pick<T>& b) { return comes_before(a, b); });
        return picks;
    }

private:
    [[nodiscard]] ElementKind kind_at(std::uint32_t index) const {
        return kind_of(*sight_.scene.objects[index].shape);
    }

    [[nodiscard]] Pick<T> under_cursor(const SceneHit<T>& hit) const {
        return {hit, ElementKind::surface, {cursor_.x, cursor_.y}, 0};
    }

    /// Whether the object covers at most an eighth of a ring round the point, as a wire or a speck does. A
    /// corner of something large covers more.
    [[nodiscard]] bool is_thin(const Pick<T>& pick) const {
        constexpr int spokes = 32;
        int covered = 0;
        for (int spoke = 0; spoke < spokes; ++spoke) {
            const glm::dvec2 window = on_circle(to_vec(pick.window), 2 * radius_, (spoke + 0.5) / spokes);
            covered += sight_.hit_at(window, filter_.layers, pick.object.index) ? 1 : 0;
        }
        return covered <= spokes / 8;
    }

    Sight<T> sight_;
    const SceneFilter<T>& filter_;
    glm::dvec2 cursor_;
    double radius_;
    std::optional<Ray<T>> ray_;
};

}  // namespace detail

/// What a click at `cursor` means. Within the radius a point wins over a line and a line over a surface, but
/// nothing hidden wins. Among equals, the nearest to the cursor does.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Pick<T>> pick(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                          const Scene<T, Policy>& scene, const PickOptions<T>& options = {}) {
    return detail::Picker<T>(detail_lens(camera), cursor, detail_data(scene), options).best();
}

/// Each object under the cursor or within the radius, once, from front to back.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::vector<Pick<T>> pick_all(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                            const Scene<T, Policy>& scene,
                                            const PickOptions<T>& options = {}) {
    return detail::Picker<T>(detail_lens(camera), cursor, detail_data(scene), options).all();
}

/// Click cycling: what `pick` gives, then the rest of `pick_all` in turn, and round again. Pass the object
/// that the last click gave. If that is not under the cursor, the cycle starts afresh.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<Pick<T>> pick_next(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                               const Scene<T, Policy>& scene, ObjectId previous,
                                               const PickOptions<T>& options = {}) {
    const detail::Picker<T> picker(detail_lens(camera), cursor, detail_data(scene), options);
    std::vector<Pick<T>> cycle = picker.all();
    if (const auto best = picker.best()) {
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
