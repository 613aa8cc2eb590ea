// Finds what shows along a ray, where blockers, overlays or orders make that more than the nearest hit.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include <raypick/detail/scene/hit_order.hpp>
#include <raypick/detail/scene/scene_search.hpp>

namespace raypick::detail {

/// A sink that passes each hit to a function, and never shortens the ray.
template <Scalar T, class Take>
class EachHit final : public HitSink<SceneHit<T>> {
public:
    EachHit(T limit, Take take) : HitSink<SceneHit<T>>(HitQuery::all, limit), take_(take) {}

    void add(const SceneHit<T>& hit) override { take_(hit); }

private:
    Take take_;
};

/// The search borrows all that it is given, and allocates nothing.
template <Scalar T>
class DrawnSearch {
public:
    using Found = std::optional<SceneHit<T>>;
    using Accept = std::function<bool(const SceneHit<T>&)>;

    /// The ray must be valid. `accept` replaces the filter's own predicate. `from_camera` holds the first hit
    /// on each object that only a camera can place, which `accept` has passed.
    DrawnSearch(const Ray<T>& ray, const SceneStore<T>& scene, const SceneFilter<T>& filter,
                const Accept& accept, double depth_tolerance = 0,
                std::span<const SceneHit<T>> from_camera = {}, const IgnoredObjects* ignored = nullptr)
        : ray_(ray),
          scene_(scene),
          filter_(filter),
          ignored_(ignored),
          accept_(accept),
          from_camera_(from_camera),
          order_(convert_ray<double>(ray), scene, depth_tolerance) {}

    /// Returns the hit that shows among the objects on `layers`. `start` is as for `SceneSearch::search_all`.
    [[nodiscard]] Found first_on(LayerMask layers, const Node<T>* start = nullptr) const {
        if (layers == 0) {
            return std::nullopt;
        }
        Found front;
        const auto keep_if_in_front = [&](const SceneHit<T>& hit) {
            if ((!front || order_.is_in_front(hit, *front)) && is_accepted(hit)) {
                front = hit;
            }
        };
        each_from_camera(layers, keep_if_in_front);
        each_hit(ray_, layers, Pass::overlay, nullptr, keep_if_in_front);
        if (!front || !order_.rank(*front).is_overlay) {
            BestHit<SceneHit<T>> closest(HitQuery::closest, front ? front->t : ray_.t_max, accept_);
            SceneSearch<T>(ray_, scene_, filter_, layers, closest, ignored_)
                .search_all(Pass::ordinary, start);
            front = closest.best && (!front || comes_before(*closest.best, *front)) ? closest.best : front;
        }
        return front ? winner_of_ties(*front, layers) : front;
    }

    /// Returns the first hit on the layers that block but cannot be picked.
    [[nodiscard]] Found first_blocker() const { return first_on(blockers_of(filter_) & ~filter_.layers); }

    [[nodiscard]] bool is_hidden(const SceneHit<T>& hit, const Found& blocker) const {
        return blocker && order_.hides(*blocker, hit);
    }

    /// Offers a sink the pickable hits that no blocker hides, or only the first to show if it wants the
    /// closest.
    void send_to(HitSink<SceneHit<T>>& sink, const Node<T>* start) const {
        const Found blocker = first_blocker();
        if (!needs_draw_order(scene_)) {
            sink.t_max = blocker ? blocker->t : sink.t_max;
            SceneSearch<T>(ray_, scene_, filter_, filter_.layers, sink, ignored_)
                .search_all(Pass::ordinary, start);
        } else if (sink.query == HitQuery::all) {
            for (const Pass pass : {Pass::ordinary, Pass::overlay}) {
                each_hit(ray_, filter_.layers, pass, nullptr, [&](const SceneHit<T>& hit) {
                    if (!is_hidden(hit, blocker)) {
                        sink.add(hit);
                    }
                });
            }
        } else if (const Found hit = first_on(filter_.layers, start); hit && !is_hidden(*hit, blocker)) {
            sink.add(*hit);
        }
    }

private:
    [[nodiscard]] bool is_accepted(const SceneHit<T>& hit) const {
        const bool is_from_camera = !is_fixed_in_space(scene_, hit.object.index) ||
                                    !is_surface(scene_.shape_of(hit.object.index).kind);
        return !accept_ || is_from_camera || accept_(hit);
    }

    template <class Take>
    void each_from_camera(LayerMask layers, const Take& take) const {
        for (const SceneHit<T>& hit : from_camera_) {
            if ((scene_.layers_of(hit.object.index) & layers) != 0) {
                take(hit);
            }
        }
    }

    /// Calls `take(hit)` for each hit in one pass. With a `rival`, only objects that would win a tie with it
    /// count.
    template <class Take>
    void each_hit(const Ray<T>& ray, LayerMask layers, Pass pass, const DrawRank* rival,
                  const Take& take) const {
        if (!scene_.tree(pass).empty()) {
            EachHit<T, const Take&> sink(ray.t_max, take);
            SceneSearch<T> search(ray, scene_, filter_, layers, sink, ignored_);
            if (rival != nullptr) {
                search.keep_to_rivals_of(*rival);
            }
            search.search_all(pass);
        }
    }

    /// Searches the short stretch of the ray around the hit in front, for those that tie with it.
    [[nodiscard]] SceneHit<T> winner_of_ties(const SceneHit<T>& front, LayerMask layers) const {
        SceneHit<T> winner = front;
        const auto keep_if_winner = [&](const SceneHit<T>& hit) {
            if (order_.are_tied(front, hit) && order_.wins_tie(hit, winner) && is_accepted(hit)) {
                winner = hit;
            }
        };
        each_from_camera(layers, keep_if_winner);
        if (const DrawRank rank = order_.rank(front); rank.is_overlay || scene_.has_orders()) {
            const double range = order_.tie_range(front);
            const Ray<T> stretch{ray_.origin, ray_.direction,
                                 greater(ray_.t_min, saturated<T>(front.t - range)),
                                 lesser(ray_.t_max, saturated<T>(front.t + range))};
            each_hit(stretch, layers, rank.is_overlay ? Pass::overlay : Pass::ordinary, &rank,
                     keep_if_winner);
        }
        return winner;
    }

    Ray<T> ray_;
    const SceneStore<T>& scene_;
    const SceneFilter<T>& filter_;
    const IgnoredObjects* ignored_;
    const Accept& accept_;
    std::span<const SceneHit<T>> from_camera_;
    HitOrder<T> order_;
};

}  // namespace raypick::detail
