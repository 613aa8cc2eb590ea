// The rules by which one of the things near the cursor wins a click.
#pragma once

#include <algorithm>
#include <numbers>
#include <optional>
#include <vector>

#include <raypick/detail/select/nearby.hpp>

namespace raypick::detail {

template <Scalar T>
class Picker {
public:
    /// `radius` is in the cursor's units, and `blockers` are the layers that hide things from it.
    Picker(const Lens& lens, WindowPoint cursor, double radius, const SceneStore<T>& scene,
           const SceneFilter<T>& filter, LayerMask blockers, double depth_tolerance)
        : sight_(lens, scene, filter, blockers, depth_tolerance),
          window_(cursor),
          cursor_(lens.map().to_upright(cursor)),
          radius_(usable_radius(radius)) {}

    [[nodiscard]] std::optional<ScreenHit<T>> best() const {
        if (!sight_.is_drawn(cursor_)) {
            return std::nullopt;
        }
        const auto direct = under_cursor(no_index);
        if (radius_ == 0) {
            return direct;
        }
        NearbySearch<T> search(sight_, cursor_, radius_);
        for (const ShapeKind kind : {ShapeKind::points, ShapeKind::lines}) {
            if (auto nearest = search.nearest(Feature::anywhere,
                                              [&](std::uint32_t index) { return kind_at(index) == kind; })) {
                return nearest;
            }
        }
        const auto is_other_surface = [&](std::uint32_t index) {
            return is_surface(kind_at(index)) && (!direct || index != direct->object.index);
        };
        if (!direct) {
            return search.nearest(Feature::anywhere, is_other_surface);
        }
        // A surface under the cursor wins over its neighbours, or the radius would steal clicks along every
        // edge. The exception is a neighbour that is too thin to aim at, unless what is under the cursor is
        // thin too.
        if (search.area_of(is_other_surface).empty() ||
            !covers_more_than(most_spokes_when_aimed_at, *direct)) {
            return direct;
        }
        const auto judge = [this](const ScreenHit<T>& found) {
            return covers_more_than(most_spokes_when_thin, found) ? Finding::is_dropped
                                                                  : Finding::ends_search;
        };
        const auto thin = nearest_of(search.find(Feature::anywhere, is_other_surface, judge));
        return thin ? thin : direct;
    }

    /// One for each object, from front to back.
    [[nodiscard]] std::vector<ScreenHit<T>> all() const {
        std::vector<ScreenHit<T>> picks;
        if (!sight_.is_drawn(cursor_)) {
            return picks;
        }
        std::vector<std::uint32_t> under;
        sight_.walk_objects(Rect{cursor_, cursor_}.padded(1), [&](std::uint32_t index, const Footprint&) {
            if (const auto direct = under_cursor(index)) {
                picks.push_back(*direct);
                under.push_back(index);
            }
            return true;
        });
        if (radius_ > 0) {
            std::sort(under.begin(), under.end());
            const auto is_beside = [&under](std::uint32_t index) {
                return !std::binary_search(under.begin(), under.end(), index);
            };
            for (const ScreenHit<T>& beside :
                 NearbySearch<T>(sight_, cursor_, radius_)
                     .find(Feature::anywhere, is_beside,
                           [](const ScreenHit<T>&) { return Finding::is_kept; })) {
                picks.push_back(beside);
            }
        }
        std::sort(picks.begin(), picks.end(),
                  [](const ScreenHit<T>& a, const ScreenHit<T>& b) { return comes_before(a, b); });
        return picks;
    }

private:
    /// How thin something is, is measured at this many points of a ring of twice the radius.
    static constexpr int spokes = 32;
    /// A wire or a speck covers at most an eighth of the ring. A corner of something large covers more.
    static constexpr int most_spokes_when_thin = spokes / 8;
    /// What is under the cursor is allowed one more on each side. Its ring is off its middle, and two like
    /// things must never be judged one thin and the other not.
    static constexpr int most_spokes_when_aimed_at = most_spokes_when_thin + 2;

    [[nodiscard]] ShapeKind kind_at(std::uint32_t index) const { return sight_.scene.shape_of(index).kind; }

    /// Of `only` one object, or with `no_index` of all.
    [[nodiscard]] std::optional<ScreenHit<T>> under_cursor(std::uint32_t only) const {
        const auto hit = sight_.first_pickable(cursor_, only);
        return hit ? std::optional(ScreenHit<T>{*hit, window_, 0}) : std::nullopt;
    }

    /// Whether a pick's object covers more than `limit` spokes of the ring round it.
    [[nodiscard]] bool covers_more_than(int limit, const ScreenHit<T>& pick) const {
        const glm::dvec2 center = sight_.lens.map().to_upright(pick.window);
        const glm::dvec2 radii = 2 * radius_ / sight_.projection.pixel_in_window;
        int covered = 0;
        for (int nth = 0; nth < spokes && covered <= limit && covered + spokes - nth > limit; ++nth) {
            // A stride that shares no factor with the count goes round many times, and so finds a covered arc
            // early.
            constexpr int stride = 13;
            const double angle = 2 * std::numbers::pi * (nth * stride % spokes + 0.5) / spokes;
            covered += sight_.hit_at(center + radii * glm::dvec2(std::cos(angle), std::sin(angle)),
                                     pick.object.index)
                           ? 1
                           : 0;
        }
        return covered > limit;
    }

    Sight<T> sight_;
    WindowPoint window_;
    glm::dvec2 cursor_;  ///< In upright pixels.
    double radius_;
};

}  // namespace raypick::detail
