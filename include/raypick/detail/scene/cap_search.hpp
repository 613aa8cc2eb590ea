// Finds where a ray meets the cap of an object: the part of a section plane that is inside it.
//
// A point is inside where a ray from it leaves the object more or less often than it enters. That is the
// count that a renderer keeps in its stencil buffer, and it holds for shells that overlap or are nested.
#pragma once

#include <array>
#include <optional>

#include <raypick/detail/scene/object_search.hpp>

namespace raypick::detail {

/// Counts the exits of a ray from one object, less its entries.
template <Scalar T>
class WindingCounter final : public HitSink<SceneHit<T>> {
public:
    int winding = 0;
    int exits_on_edges = 0;
    bool has_met_an_edge = false;

    WindingCounter() : HitSink<SceneHit<T>>(HitQuery::all, unbounded<T>) {}

    void add(const SceneHit<T>& hit) override {
        winding += hit.front_facing ? -1 : 1;
        has_met_an_edge = has_met_an_edge || is_on_edge(hit);
        exits_on_edges += !hit.front_facing && is_on_edge(hit) ? 1 : 0;
    }

    /// A ray that leaves through an edge is reported by every triangle at that edge, so `winding` may be too
    /// high. Returns what it would be if all the exits through edges were the same exit.
    [[nodiscard]] int least_winding() const { return winding - greater(exits_on_edges - 1, 0); }
};

/// Returns whether a world ray starts inside an object, at its `t_min`. A ray that starts on a face, and
/// runs along that face to the object's far side, counts as inside.
template <Scalar T>
bool starts_inside(Ray<T> ray, const SceneStore<T>& scene, const PlacedObject& object) {
    // Any direction gives the same count, so a ray whose count the edges leave in doubt is replaced by one
    // that no modelled edge is likely to lie along.
    constexpr std::array<std::array<double, 3>, 3> other_directions{
        {{0.53, 0.71, 0.37}, {-0.61, 0.29, 0.83}, {0.43, -0.79, 0.59}}};
    const Vec3<T> start = ray.at(ray.t_min);
    for (std::size_t tries = 0;; ++tries) {
        WindingCounter<T> counter;
        ObjectSearch<T>(ray, scene, object, {}, counter).run();
        if (!counter.has_met_an_edge || counter.least_winding() > 0 ||
            !scene.shape_of(object.index).has_tree() || tries == other_directions.size()) {
            return counter.winding != 0;
        }
        const auto& [x, y, z] = other_directions[tries];
        ray = {start, Vec3<T>(x, y, z)};
    }
}

/// Returns the hit of a world ray on an object's cap in one section, if that is from `ray.t_min` to `t_max`.
template <Scalar T>
std::optional<SceneHit<T>> cap_hit(const Ray<T>& ray, T t_max, const Plane<T>& section,
                                   const SceneStore<T>& scene, const PlacedObject& object) {
    // A point outside the shape's bounds by more than this fraction of their size needs no count.
    constexpr double bounds_slack = 1.0 / 64;
    const HalfSpace side = kept_side(section, 0);
    const Ray<double> exact = convert_ray<double>(ray);
    const double slope = glm::dot(glm::dvec3(side), exact.direction);
    if (slope == 0) {
        return std::nullopt;
    }
    const double t = -plane_distance(side, exact.origin) / slope;
    const glm::dvec3 local = object.placement.model.apply_inverse(exact.at(t));
    const Aabb<double>& bounds = scene.shape_of(object.index).bounds;
    // The count starts where the clipped ray does, just outside the plane. So a face that lies in the plane
    // is still that face, and no ray passes between a cap and the faces around it.
    const Interval<T> kept = kept_range(ray, section);
    if (!is_finite(local) || !is_within(saturated<T>(t), {ray.t_min, t_max}) ||
        largest_magnitude(local - clamped(local, bounds.lo, bounds.hi)) >
            bounds_slack * largest_magnitude(bounds.size()) ||
        !starts_inside(Ray<T>{ray.origin, ray.direction, slope > 0 ? kept.enter : kept.exit}, scene,
                       object)) {
        return std::nullopt;
    }
    SceneHit<T> hit = scene.hit_on(
        object.index,
        Hit<double>{.t = t, .position = exact.at(t), .normal = -glm::dvec3(side), .front_facing = slope > 0});
    hit.is_cap = true;
    hit.face = 0;
    return hit;
}

}  // namespace raypick::detail
