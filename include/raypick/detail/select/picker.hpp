// The rules by which one of the things near the cursor wins a click.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/select/radius_search.hpp>
#include <raypick/detail/select/thinness.hpp>

namespace raypick::detail {

template <Scalar T>
class Picker {
public:
    /// `radius` is in cursor units. The context is borrowed.
    Picker(const RenderContext<T>& context, WindowPoint cursor, double radius)
        : context_(context),
          window_(cursor),
          cursor_(context_.lens.map().to_upright(cursor)),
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
        const SceneStore<T>& scene = context_.scene;
        if (!scene.tree(Pass::overlay).empty()) {
            // Overlays are tried first. Nothing that is drawn under the one at the cursor can take its click.
            const DrawRank lowest = direct ? rank_of(scene, direct->object.index) : DrawRank{};
            const auto is_on_top = [&](std::uint32_t index) {
                return scene.pass_of(index) == Pass::overlay &&
                       rank_of(scene, index).stacking_on(lowest) >= 0;
            };
            if (const auto found = small_target(search, direct, is_on_top); found || lowest.is_overlay) {
                return found ? found : direct;
            }
        }
        if (const auto found = small_target(search, direct, [](std::uint32_t) { return true; });
            found || direct) {
            return found ? found : direct;
        }
        return search.nearest(Feature::anywhere, [&](std::uint32_t index) {
            return is_surface(kind_at(index)) || has_sized_points(index);
        });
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
                picks.push_back(on_near_side(context_, beside));
            }
        }
        HitOrder<T>(*context_.ray_at(cursor_), context_.scene, context_.depth_tolerance).sort(picks);
        return picks;
    }

private:
    /// A cloud is a backdrop where its other points cover more than this much of the ring around one. A
    /// straight edge of a scan covers half, and the handles on a dense mesh far less.
    static constexpr int max_probes_among_markers = 3 * ring_probes / 8;

    /// Returns what wins over a surface at the cursor, among the wanted objects: a point, then a line, and
    /// then something thin.
    std::optional<ScreenHit<T>> small_target(RadiusSearch<T>& search,
                                             const std::optional<ScreenHit<T>>& direct,
                                             const typename RadiusSearch<T>::IsWanted& is_wanted) const {
        const auto is_other = [&](std::uint32_t index) {
            return (!direct || index != direct->object.index) && is_wanted(index);
        };
        if (search.area_of(is_other).empty()) {
            return std::nullopt;
        }
        for (const ShapeKind kind : {ShapeKind::points, ShapeKind::lines}) {
            if (direct && kind_at(direct->object.index) == kind && is_wanted(direct->object.index) &&
                !is_backdrop(*direct)) {
                return direct;
            }
            if (auto nearest = search.nearest(
                    Feature::anywhere,
                    [&](std::uint32_t index) { return kind_at(index) == kind && is_other(index); },
                    [this](const ScreenHit<T>& found) {
                        return is_backdrop(found) ? HitAction::drop : HitAction::keep_and_stop;
                    })) {
                return nearest;
            }
        }
        // A surface under the cursor wins over its neighbours, or the radius would steal clicks along every
        // edge. The exception is a neighbour that is too thin to aim at, unless what is under the cursor is
        // thin too.
        const auto is_other_surface = [&](std::uint32_t index) {
            return is_surface(kind_at(index)) && is_other(index);
        };
        if (!direct || search.area_of(is_other_surface).empty() ||
            !ring_is_covered(max_probes_under_cursor, *direct)) {
            return std::nullopt;
        }
        const auto classify = [this](const ScreenHit<T>& found) {
            return ring_is_covered(max_probes_when_thin, found) ? HitAction::drop : HitAction::keep_and_stop;
        };
        return search.nearest_of(search.find(Feature::anywhere, is_other_surface, classify));
    }

    [[nodiscard]] bool has_sized_points(std::uint32_t index) const {
        return rank_of(context_.scene, index).corners == 1;
    }

    /// Points that crowd together, as those of a scan do, count as a surface. They would take every click
    /// from what lies on them otherwise.
    [[nodiscard]] bool is_backdrop(const ScreenHit<T>& pick) const {
        return has_sized_points(pick.object.index) &&
               ring_is_covered(max_probes_among_markers, pick, pick.primitive);
    }

    [[nodiscard]] ShapeKind kind_at(std::uint32_t index) const { return context_.scene.shape_of(index).kind; }

    /// Returns the hit under the cursor, on `only` one object or, with `no_index`, on any.
    [[nodiscard]] std::optional<ScreenHit<T>> under_cursor(std::uint32_t only) const {
        const auto hit = first_pickable(context_, cursor_, only);
        return hit ? std::optional(ScreenHit<T>{*hit, window_, 0}) : std::nullopt;
    }

    /// Returns whether a pick's object covers more than `limit` probes of the ring around it, not counting
    /// its element `left_out`.
    [[nodiscard]] bool ring_is_covered(int limit, const ScreenHit<T>& pick,
                                       std::optional<std::uint32_t> left_out = {}) const {
        const ObjectView object = context_.view_of(pick.object.index);
        return covers_more_than(limit, context_.lens.map().to_upright(pick.window),
                                radius_ / context_.projection.pixel_in_window, [&](const glm::dvec2& point) {
                                    const auto hit = hit_at(context_, point, object);
                                    return hit && hit->primitive != left_out;
                                });
    }

    const RenderContext<T>& context_;
    WindowPoint window_;
    glm::dvec2 cursor_;  ///< The cursor in upright pixels.
    double radius_;
};

}  // namespace raypick::detail
