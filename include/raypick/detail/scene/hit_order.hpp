// Orders the hits along one ray as they are drawn: by overlay, then by depth, and by `DrawRank` where depths
// tie.
#pragma once

#include <algorithm>
#include <vector>

#include <raypick/detail/scene/draw_order.hpp>
#include <raypick/detail/scene/rounding.hpp>

namespace raypick::detail {

/// Whether anything but distance orders the hits of a ray.
template <Scalar T>
bool needs_draw_order(const SceneStore<T>& scene) {
    return scene.has_orders() || !scene.tree(Pass::overlay).empty();
}

template <Scalar T>
class HitOrder {
public:
    /// Surfaces that are within `depth_tolerance` of each other tie, as well as those within rounding.
    HitOrder(const Ray<double>& ray, const SceneStore<T>& scene, double depth_tolerance)
        : ray_(ray), scene_(scene), depth_tolerance_(depth_tolerance) {}

    [[nodiscard]] DrawRank rank(const SceneHit<T>& hit) const { return rank_of(scene_, hit.object.index); }

    /// The order by overlay and then by `t`, with no allowance for rounding.
    [[nodiscard]] bool is_in_front(const SceneHit<T>& a, const SceneHit<T>& b) const {
        const int stacking = rank(a).stacking_on(rank(b));
        return stacking != 0 ? stacking > 0 : comes_before(a, b);
    }

    /// Returns whether `other` is at the depth of `front` within rounding, and neither is drawn over the
    /// other.
    [[nodiscard]] bool are_tied(const SceneHit<T>& front, const SceneHit<T>& other) const {
        return rank(front).stacking_on(rank(other)) == 0 &&
               std::abs(static_cast<double>(other.t) - front.t) <=
                   along_ray(front, other, rounding_of(front) + rounding_of(other));
    }

    /// Returns a distance in `t` from `front`, beyond which no hit ties with it.
    [[nodiscard]] double tie_range(const SceneHit<T>& front) const {
        // The other object is not known yet. Its rounding may be this many times that of the first.
        constexpr double max_rounding_ratio = 1024;
        return along_ray(front, front, max_rounding_ratio * rounding_of(front));
    }

    /// Returns whether a hit that is tied with `winner` takes its place.
    [[nodiscard]] bool wins_tie(const SceneHit<T>& hit, const SceneHit<T>& winner) const {
        return rank(hit).has_tie_rule_with(rank(winner)) ? rank(hit).wins_tie_with(rank(winner))
                                                         : comes_before(hit, winner);
    }

    [[nodiscard]] bool is_drawn_over(const SceneHit<T>& a, const SceneHit<T>& b) const {
        return are_tied(a, b) ? wins_tie(a, b) : is_in_front(a, b);
    }

    /// Returns whether a hit that cannot be picked hides one that can. Where they tie, it must outrank it.
    [[nodiscard]] bool hides(const SceneHit<T>& blocker, const SceneHit<T>& hit) const {
        if (const int stacking = rank(blocker).stacking_on(rank(hit)); stacking != 0) {
            return stacking > 0;
        }
        return rank(blocker).has_tie_rule_with(rank(hit)) && are_tied(blocker, hit)
                   ? !rank(blocker).is_level_with(rank(hit)) && rank(blocker).wins_tie_with(rank(hit))
                   : blocker.t < hit.t;
    }

    /// Sorts hits from front to back. Ties are not transitive, so each run of them is measured from its
    /// first.
    template <class HitType>
    void sort(std::vector<HitType>& hits) const {
        std::stable_sort(hits.begin(), hits.end(),
                         [this](const HitType& a, const HitType& b) { return is_in_front(a, b); });
        for (auto first = hits.begin(), end = first; first != hits.end(); first = end) {
            end = std::find_if(first + 1, hits.end(),
                               [&](const HitType& hit) { return !are_tied(*first, hit); });
            std::stable_sort(first, end,
                             [this](const HitType& a, const HitType& b) { return wins_tie(a, b); });
        }
    }

private:
    /// Returns how far rounding may have moved the surface at a hit, in world units.
    [[nodiscard]] double rounding_of(const SceneHit<T>& hit) const {
        const AnyShape& shape = scene_.shape_of(hit.object.index);
        const Affine& model = scene_.placement_of(hit.object.index).model;
        const glm::dvec3 world(hit.position);
        // An object that keeps its size on the screen is not as large as its transform says.
        const DrawStyle* style = scene_.style_of(hit.object.index);
        const bool has_corners =
            shape.has_tree() && !shape.bounds.empty() && (style == nullptr || style->pixels_per_unit == 0);
        const Aabb<double> corners = has_corners ? Affine{model.linear}.apply(shape.bounds)
                                                 : Aabb<double>{glm::dvec3(0), glm::dvec3(0)};
        const double travelled = lesser(largest_magnitude(world - ray_.origin),
                                        distant_origin_ratio * largest_magnitude(world - model.translation));
        return shape.precision * (on_surface_steps * largest_magnitude(world - model.translation) +
                                  corner_steps * (travelled + greater(largest_magnitude(corners.lo),
                                                                      largest_magnitude(corners.hi)))) +
               epsilon<T> * (on_surface_steps / 2 * largest_magnitude(world) +
                             corner_steps * largest_magnitude(world - ray_.origin));
    }

    /// Converts a tolerance across the surfaces at two hits into one in `t`, which is longer along a grazing
    /// ray.
    [[nodiscard]] double along_ray(const SceneHit<T>& a, const SceneHit<T>& b, double rounding) const {
        const double descent = greater(std::abs(glm::dot(ray_.direction, glm::dvec3(a.normal))),
                                       std::abs(glm::dot(ray_.direction, glm::dvec3(b.normal))));
        return (depth_tolerance_ + rounding) / greater(descent, edge_on_angle * glm::length(ray_.direction));
    }

    Ray<double> ray_;
    const SceneStore<T>& scene_;
    double depth_tolerance_;
};

}  // namespace raypick::detail
