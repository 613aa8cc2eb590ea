// Finds the closest point of each element of a tree that a sphere touches.
#pragma once

#include <span>

#include <raypick/detail/math/affine.hpp>
#include <raypick/detail/mesh_tree/element_walk.hpp>

namespace raypick::detail {

/// A query for the elements that a sphere in world space touches. `radius` may shrink during a traversal.
struct SphereQuery {
    glm::dvec3 center;
    double radius;
    /// Whether triangles with no area are reported. A brush needs them, since it may pull their corners
    /// apart.
    bool includes_degenerate = false;
    std::span<const HalfSpace> sections = {};
    Clipper clipper = {};

    [[nodiscard]] bool is_valid() const { return is_finite(center) && !is_nan(radius) && radius >= 0; }

    [[nodiscard]] double distance_to(const Aabb<double>& world) const {
        return glm::distance(center, clamped(center, world.lo, world.hi));
    }

    /// Calls `take(hit)` with the closest point of each element within `radius`, as a hit whose `t` is its
    /// distance. Elements are moved to world space first, so that distances are true under any `model`.
    /// `corners` is 3 for triangles, 2 for segments and 1 for points.
    template <Scalar T, class Take>
    void walk(const TreeView<T>& tree, unsigned corners, const Affine& model, Take take) {
        const bool is_flipped =
            (tree.front_face() == Winding::clockwise) != (glm::determinant(model.linear) < 0);
        const auto visit = [&](Simplex simplex, std::uint32_t primitive) {
            for (glm::dvec3& corner : simplex.corners) {
                corner = model.apply(corner);
            }
            if (const auto polygon = clipper.clip(simplex, sections);
                !polygon.empty() && (includes_degenerate || simplex.is_drawn())) {
                const auto [point, barycentric] = closest_on_polygon(center, polygon);
                if (const double distance = glm::distance(center, point); distance <= radius) {
                    take(hit_at(point, (is_flipped ? -1.0 : 1.0) * simplex.normal(), barycentric, primitive));
                }
            }
        };
        walk_elements(
            tree, corners, [&](const Aabb<double>& local) { return distance_to(model.apply(local)); }, visit,
            radius);
    }

    /// Makes the hit for a closest point in world space. If `normal` is zero, as on a line, the hit's normal
    /// points to the sphere's centre.
    [[nodiscard]] Hit<double> hit_at(const glm::dvec3& point, const glm::dvec3& normal,
                                     const glm::dvec2& barycentric = {}, std::uint32_t primitive = 0) const {
        const glm::dvec3 away = center == point ? glm::dvec3(0, 0, 1) : center - point;
        const glm::dvec3 outward = unit(normal == glm::dvec3(0) || !is_finite(normal) ? away : normal);
        return {glm::distance(center, point),          point, outward, barycentric, primitive,
                glm::dot(outward, center - point) >= 0};
    }
};

}  // namespace raypick::detail
