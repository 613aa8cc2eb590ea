// The definitions of `pick`, `pick_all` and `pick_next`.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/select/picker.hpp>
#include <raypick/detail/select/ray_lens.hpp>
#include <raypick/select/pick.hpp>

namespace raypick::detail {

/// Answers the three calls, for a cursor in a camera's picture. It borrows all that it is given.
template <Scalar T>
struct Click {
    const Lens& lens;
    Viewer viewer;
    WindowPoint cursor;
    const SceneStore<T>& scene;
    const PickOptions<T>& options;

    [[nodiscard]] std::optional<Pick<T>> best() const {
        const auto hit = Picker<T>(context_for(blockers_of(options.filter)), cursor, options.radius).best();
        return hit ? std::optional(to_pick(*hit)) : std::nullopt;
    }

    [[nodiscard]] std::vector<Pick<T>> all() const {
        // Pickable objects do not hide one another here, so only the other layers occlude.
        const RenderContext<T> context = context_for(blockers_of(options.filter) & ~options.filter.layers);
        std::vector<Pick<T>> picks;
        for (const ScreenHit<T>& hit : Picker<T>(context, cursor, options.radius).all()) {
            picks.push_back(to_pick(hit));
        }
        if (options.listing == Listing::groups) {
            keep_first_of_each_group(picks);
        }
        return picks;
    }

    [[nodiscard]] std::optional<Pick<T>> next(ObjectId previous) const {
        const auto is_with = [this](ObjectId object) {
            return [this, object](const Pick<T>& other) {
                return other.object == object ||
                       (options.listing == Listing::groups && scene.contains(object) &&
                        other.group == scene.group_of(object.index));
            };
        };
        std::vector<Pick<T>> cycle = all();
        if (const auto first = best()) {
            std::erase_if(cycle, is_with(first->object));
            cycle.insert(cycle.begin(), *first);
        }
        if (cycle.empty()) {
            return std::nullopt;
        }
        const auto last = std::find_if(cycle.begin(), cycle.end(), is_with(previous));
        return last == cycle.end() || last + 1 == cycle.end() ? cycle.front() : *(last + 1);
    }

private:
    [[nodiscard]] RenderContext<T> context_for(LayerMask blockers) const {
        return {lens, scene, options.filter, blockers, options.depth_tolerance, viewer};
    }

    [[nodiscard]] Pick<T> to_pick(const ScreenHit<T>& hit) const {
        const ShapeKind shape = scene.shape_of(hit.object.index).kind;
        const ElementKind kind = shape == ShapeKind::points
                                     ? ElementKind::point
                                     : (shape == ShapeKind::lines ? ElementKind::line : ElementKind::surface);
        return {hit, kind, hit.window, hit.distance, scene.group_of(hit.object.index)};
    }

    static void keep_first_of_each_group(std::vector<Pick<T>>& picks) {
        Deferred<std::vector<GroupId>, T> groups(picks.size());
        std::transform(picks.begin(), picks.end(), groups.begin(),
                       [](const Pick<T>& pick) { return pick.group; });
        std::sort(groups.begin(), groups.end());
        Deferred<std::vector<std::uint8_t>, T> is_listed(groups.size());
        std::vector<Pick<T>> firsts;
        for (const Pick<T>& pick : picks) {
            const auto rank = std::lower_bound(groups.begin(), groups.end(), pick.group) - groups.begin();
            if (std::exchange(is_listed[static_cast<std::size_t>(rank)], std::uint8_t{1}) == 0) {
                firsts.push_back(pick);
            }
        }
        picks = std::move(firsts);
    }
};

template <Scalar T>
std::optional<Pick<T>> ScreenQueries<T>::pick(const Lens& lens, WindowPoint cursor,
                                              const SceneStore<T>& scene, const PickOptions<T>& options) {
    return Click<T>{lens, Viewer::camera, cursor, scene, options}.best();
}

template <Scalar T>
std::vector<Pick<T>> ScreenQueries<T>::pick_all(const Lens& lens, WindowPoint cursor,
                                                const SceneStore<T>& scene, const PickOptions<T>& options) {
    return Click<T>{lens, Viewer::camera, cursor, scene, options}.all();
}

template <Scalar T>
std::optional<Pick<T>> ScreenQueries<T>::pick_next(const Lens& lens, WindowPoint cursor,
                                                   const SceneStore<T>& scene, ObjectId previous,
                                                   const PickOptions<T>& options) {
    return Click<T>{lens, Viewer::camera, cursor, scene, options}.next(previous);
}

/// Returns what `ask(click)` gives for the click that stands for a thick ray, in the terms of that ray.
template <class Answer, Scalar T, class Ask>
Answer click_along(const Ray<T>& ray, const SceneStore<T>& scene, const RayPickOptions<T>& options, Ask ask) {
    const auto along = RayLens<T>::create(ray, scene, options);
    if (!along) {
        return {};
    }
    PickOptions<T> in_picture{along->radius, options.filter, options.depth_tolerance, options.listing};
    if (options.filter.accept) {
        in_picture.filter.accept = [&](SceneHit<T> hit) {
            along->put_on_ray(hit);
            return options.filter.accept(hit);
        };
    }
    const WindowPoint middle{RayLens<T>::side / 2, RayLens<T>::side / 2};
    Answer answer = ask(Click<T>{along->lens, Viewer::ray, middle, scene, in_picture});
    if constexpr (std::same_as<Answer, std::vector<Pick<T>>>) {
        for (Pick<T>& pick : answer) {
            along->put_on_ray(pick);
        }
    } else if (answer) {
        along->put_on_ray(*answer);
    }
    return answer;
}

template <Scalar T>
std::optional<Pick<T>> ScreenQueries<T>::pick(const Ray<T>& ray, const SceneStore<T>& scene,
                                              const RayPickOptions<T>& options) {
    return click_along<std::optional<Pick<T>>>(ray, scene, options,
                                               [](const Click<T>& click) { return click.best(); });
}

template <Scalar T>
std::vector<Pick<T>> ScreenQueries<T>::pick_all(const Ray<T>& ray, const SceneStore<T>& scene,
                                                const RayPickOptions<T>& options) {
    return click_along<std::vector<Pick<T>>>(ray, scene, options,
                                             [](const Click<T>& click) { return click.all(); });
}

template <Scalar T>
std::optional<Pick<T>> ScreenQueries<T>::pick_next(const Ray<T>& ray, const SceneStore<T>& scene,
                                                   ObjectId previous, const RayPickOptions<T>& options) {
    return click_along<std::optional<Pick<T>>>(
        ray, scene, options, [previous](const Click<T>& click) { return click.next(previous); });
}

}  // namespace raypick::detail
