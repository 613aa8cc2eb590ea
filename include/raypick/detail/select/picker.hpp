// The rules by which one of the things near the cursor wins a click.
#pragma once

#include <algorithm>
#include <numbers>
#include <optional>
#include <vector>

#include <raypick/detail/select/radius_search.hpp>

namespace raypick::detail {

template <Scalar T>
class Picker {
public:
    /// `radius` is in cursor units, and `blockers` are the layers that occlude.
    Picker(const Lens& lens, WindowPoint cursor, double radius, const SceneStore<T>& scene,
           const SceneFilter<T>& filter, LayerMask blockers, double depth_tolerance)
        : context_(lens, scene, filter, blockers, depth_tolerance),
          window_(cursor),
          cursor_(lens.map().to_upright(cursor)),
          radius_(usable_radius(radius)) {}

    [[nodiscard]] std::optional<ScreenHit<T>> best() const {
        if (!context_.is_drawn(cursor_)) {
            return std::nullopt;
        }
        const auto direct = under_cursor(no_index);
        if (radius_ == 0) {
            return direct;
        }
        RadiusSearch<T> search(context_, cursor_, radius_);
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
        if (search.area_of(is_other_surface).empty() || !covers_more_than(max_rays_under_cursor, *direct)) {
            return direct;
        }
        const auto classify = [this](const ScreenHit<T>& found) {
            return covers_more_than(max_rays_when_thin, found) ? HitAction::drop : HitAction::keep_and_stop;
        };
        const auto thin = nearest_of(search.find(Feature::anywhere, is_other_surface, classify));
        return thin ? thin : direct;
    }

    /// Returns one hit for each object, from front to back.
    [[nodiscard]] std::vector<ScreenHit<T>> all() const {
        std::vector<ScreenHit<T>> picks;
        if (!context_.is_drawn(cursor_)) {
            return picks;
        }
        std::vector<std::uint32_t> under;
        context_.walk_objects(Rect{cursor_, cursor_}.padded(1), [&](std::uint32_t index, const ScreenBox&) {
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
                 RadiusSearch<T>(context_, cursor_, radius_)
                     .find(Feature::anywhere, is_beside,
                           [](const ScreenHit<T>&) { return HitAction::keep; })) {
                picks.push_back(beside);
            }
        }
        std::sort(picks.begin(), picks.end(),
                  [](const ScreenHit<T>& a, const ScreenHit<T>& b) { return comes_before(a, b); });
        return picks;
    }

private:
    /// An object's thinness is measured with this many rays, on a ring around the hit. More rays measure it
    /// more finely, and slow every click near an edge.
    static constexpr int ring_rays = 32;
    /// The ring's radius is this many pick radii. A larger ring would count wider objects as thin.
    static constexpr double ring_scale = 2;
    /// A wire or a speck covers at most an eighth of the ring. A corner of something large covers more.
    static constexpr int max_rays_when_thin = ring_rays / 8;
    /// The object under the cursor is allowed one more ray on each side. Its ring is off its centre, and of
    /// two like objects one must never be judged thin and the other not.
    static constexpr int max_rays_under_cursor = max_rays_when_thin + 2;

    [[nodiscard]] ShapeKind kind_at(std::uint32_t index) const { return context_.scene.shape_of(index).kind; }

    /// Returns the hit under the cursor, on `only` one object or, with `no_index`, on any.
    [[nodiscard]] std::optional<ScreenHit<T>> under_cursor(std::uint32_t only) const {
        const auto hit = context_.first_pickable(cursor_, only);
        return hit ? std::optional(ScreenHit<T>{*hit, window_, 0}) : std::nullopt;
    }

    /// Returns whether more than `limit` rays of the ring around a pick hit its object.
    [[nodiscard]] bool covers_more_than(int limit, const ScreenHit<T>& pick) const {
        const glm::dvec2 center = context_.lens.map().to_upright(pick.window);
        const glm::dvec2 radii = ring_scale * radius_ / context_.projection.pixel_in_window;
        int covered = 0;
        for (int nth = 0; nth < ring_rays && covered <= limit && covered + ring_rays - nth > limit; ++nth) {
            // A stride that shares no factor with the count goes round the ring many times, and so finds a
            // covered arc early.
            constexpr int stride = 13;
            const double angle = 2 * std::numbers::pi * (nth * stride % ring_rays + 0.5) / ring_rays;
            covered += context_.hit_at(center + radii * glm::dvec2(std::cos(angle), std::sin(angle)),
                                       pick.object.index)
                           ? 1
                           : 0;
        }
        return covered > limit;
    }

    RenderContext<T> context_;
    WindowPoint window_;
    glm::dvec2 cursor_;  ///< The cursor in upright pixels.
    double radius_;
};

}  // namespace raypick::detail
