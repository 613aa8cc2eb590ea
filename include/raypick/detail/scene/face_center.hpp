// Reads the elements of a shape that has faces, and finds the centre of one face.
#pragma once

#include <array>
#include <optional>
#include <span>

#include <raypick/detail/mesh_tree/element_walk.hpp>
#include <raypick/detail/scene/any_shape.hpp>
#include <raypick/detail/scene/rounding.hpp>

namespace raypick::detail {

/// Returns the element at one of `ShapeFaces::leaf_lanes`, in local space. `T` is the scene's scalar.
template <Scalar T>
Simplex simplex_in(const AnyShape& shape, std::uint32_t slot) {
    return shape.with_tree<T>([&]<Scalar Real>(const TreeView<Real>& tree) {
        LeafVertices<Real> scratch;  // uninitialised: scratch space
        return simplex_of(tree.vertices(slot / leaf_capacity, scratch), tree.elements(slot / leaf_capacity),
                          slot % leaf_capacity, corner_count(shape.kind));
    });
}

enum class LinkEnd { start, finish };

/// Returns the local point at which a chain enters or leaves one of its links.
template <Scalar T>
glm::dvec3 end_of_link(const AnyShape& shape, std::span<const std::uint32_t> leaf_lanes, const Link& link,
                       LinkEnd end) {
    const HalfEdge corner =
        link.is_reversed == (end == LinkEnd::start) ? next_of(link.half_edge) : link.half_edge;
    return simplex_in<T>(shape, leaf_lanes[element_of(corner)]).corners[corner % 3];
}

struct FaceCenter {
    Anchor nearest;                        ///< The point of the face that is nearest to its centroid.
    std::optional<glm::dvec3> loose = {};  ///< The centroid, if that is the centre and is not on the face.
};

/// A flat face's centre is its centroid by area. That of a curved face would be inside the solid, so its
/// centre is the nearest point to that. The centre of segments or points is their centroid.
template <Scalar T>
FaceCenter center_of_face(const AnyShape& shape, std::span<const std::uint32_t> leaf_lanes,
                          std::span<const std::uint32_t> elements) {
    // A face is flat if it strays from a plane by no more than this fraction of its size, besides rounding.
    constexpr double flatness = 1e-4;
    const auto each_simplex = [&](auto visit) {
        for (const std::uint32_t element : elements) {
            if (leaf_lanes[element] != no_index) {
                visit(element, simplex_in<T>(shape, leaf_lanes[element]));
            }
        }
    };
    // The sums are taken from a point of the face, which keeps their digits far from the origin.
    std::optional<glm::dvec3> origin;
    glm::dvec3 moment(0);
    glm::dvec3 normal(0);
    double mass = 0;
    double size = 0;
    each_simplex([&](std::uint32_t, const Simplex& simplex) {
        origin = origin.value_or(simplex.corners[0]);
        const glm::dvec3 own_normal = simplex.normal();
        const double weight =
            simplex.count == 3
                ? glm::length(own_normal)
                : (simplex.count == 2 ? glm::distance(simplex.corners[0], simplex.corners[1]) : 1);
        for (unsigned corner = 0; corner < simplex.count; ++corner) {
            moment += weight * (simplex.corners[corner] - *origin);
            mass += weight;
            size = greater(size, largest_magnitude(simplex.corners[corner] - *origin));
        }
        normal += glm::dot(normal, own_normal) < 0 ? -own_normal : own_normal;
    });
    if (mass < tiny<double> || !is_finite(moment / mass) || !is_finite(normal)) {
        return {};
    }
    const glm::dvec3 centroid = *origin + moment / mass;
    const double rounding = shape.precision * (largest_magnitude(*origin) + size);
    normal = unit(normal);

    FaceCenter center;
    double least = unbounded<double>;
    double bulge = 0;
    each_simplex([&](std::uint32_t element, const Simplex& simplex) {
        const auto& [a, b, c] = simplex.corners;
        for (const glm::dvec3& corner : simplex.corners) {
            bulge = greater(bulge, std::abs(glm::dot(normal, corner - centroid)));
        }
        const glm::dvec3 in_box = clamped(centroid, lesser(a, lesser(b, c)), greater(a, greater(b, c)));
        if (glm::distance(in_box, centroid) >= least || !simplex.is_drawn()) {
            return;
        }
        const std::array<PolygonCorner, 3> corners{{{a, {0, 0}}, {b, {1, 0}}, {c, {0, 1}}}};
        const PolygonCorner closest = closest_on_polygon<T>(centroid, {corners.data(), simplex.count});
        if (const double distance = glm::distance(closest.point, centroid); distance < least) {
            least = distance;
            center.nearest = {element, closest.barycentric};
        }
    });
    // Where a nearly flat face passes just over or under its centroid, the centre is still on it.
    if (center.nearest.element != no_index && bulge <= flatness * size + on_surface_steps * rounding &&
        least > bulge + rounding) {
        center.loose = centroid;
    }
    return center;
}

}  // namespace raypick::detail
