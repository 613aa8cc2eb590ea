// An object's model matrix, with an inverse that is usable even when the matrix flattens the object.
#pragma once

#include <cstdint>
#include <optional>

#include <raypick/detail/math/affine.hpp>

namespace raypick::detail {

/// How many dimensions a model matrix leaves to its object.
enum class Extent : std::uint8_t {
    solid,      ///< The matrix has full rank.
    flat,       ///< The object is flattened into a plane, and is still drawn.
    collapsed,  ///< The object is flattened into a line or a point, so its surfaces draw nothing.
};

/// An object or a shape with a coordinate beyond this is treated as unbounded, and kept out of the scene's
/// BVH. The value leaves room for arithmetic below the largest `float`, 3.4e38.
inline constexpr double max_bounded_coordinate = 1e30;

/// An unbounded length is clamped to this, so that adding a margin to it cannot overflow a `double`.
inline constexpr double overflow_guard = 1e300;

/// An object's transform from local space to world space, its inverse, and how near to singular it is.
struct Placement {
    InvertibleAffine model;
    Extent extent = Extent::solid;
    /// Whether the object is so thin that a nearby ray starts very far away in its local space.
    bool is_nearly_flat = false;
};

/// Returns the inverse transpose times the determinant, which exists for a singular matrix too.
inline glm::dmat3 cofactors(const glm::dmat3& m) {
    return {glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1])};
}

inline glm::dvec3 longest_column(const glm::dmat3& m) {
    return m[major_axis(
        glm::dvec3(largest_magnitude(m[0]), largest_magnitude(m[1]), largest_magnitude(m[2])))];
}

/// A flat object's matrix has no inverse, so it gets that of an object whose thickness is this fraction of
/// its width. That is too thin for `float` to resolve, and thick enough for `double` to invert.
inline constexpr double flat_thickness = 1e-8;

/// Classifies a model matrix by its rank, and inverts it.
RAYPICK_LAZY
Placement make_placement(const Affine& model) {
    // Below this ratio of width to length, the width is little more than the rounding error of `double`.
    constexpr double min_relative_width = 1e-14;
    // Outside this range, the determinant may underflow or overflow.
    constexpr double min_area = 1e-180;
    constexpr double max_area = 1e180;
    // An object is flat if it is this many times thinner than `flat_thickness`, so that the thickness which
    // is added outweighs its own.
    constexpr double flat_margin = 100;
    // An object is nearly flat if it is this many times wider than it is thick. The value is tuned: a lower
    // one sends more objects down the paths that keep precision at some cost in speed.
    constexpr double nearly_flat_aspect_ratio = 1000;

    const glm::dmat3 cofactor = cofactors(model.linear);
    // These estimate the largest singular value, the product of the two largest, and that of all three.
    const double length = largest_magnitude(longest_column(model.linear));
    const double area = largest_magnitude(longest_column(cofactor));
    const double volume = std::abs(glm::dot(model.linear[0], cofactor[0]));
    if (area <= min_relative_width * length * length || area < min_area || area > max_area) {
        return {{model, glm::dmat3(0)}, Extent::collapsed};
    }
    const double width = area / length;
    const bool is_flat = volume < area * width * flat_thickness / flat_margin;
    glm::dmat3 thickened = model.linear;
    if (is_flat) {
        // The cofactor matrix is then the outer product of the plane's world normal and the local direction
        // that was flattened.
        const glm::dvec3 normal = unit(longest_column(cofactor));
        thickened += glm::outerProduct(normal, unit(normal * cofactor)) * (width * flat_thickness);
    }
    return {{model, glm::inverse(thickened)},
            is_flat ? Extent::flat : Extent::solid,
            volume < area * width / nearly_flat_aspect_ratio};
}

/// Whether an object shows no area to a ray along the world `direction`, because it is collapsed, or is flat
/// and seen edge on.
RAYPICK_LAZY
bool is_seen_edge_on(const Placement& placement, const glm::dvec3& direction) {
    if (placement.extent != Extent::flat) {
        return placement.extent == Extent::collapsed;
    }
    // At a shallower angle than this, in radians, a ray could hit the thickness that `make_placement` added.
    constexpr double min_angle = 10 * flat_thickness;
    const glm::dvec3 normal = unit(longest_column(glm::transpose(placement.model.inverse_linear)));
    return std::abs(glm::dot(normal, unit(direction))) < min_angle;
}

/// A world ray in an object's space. World `t` is `start` plus local `t`.
struct LocalRay {
    Ray<double> ray;
    double start = 0;
};

/// A ray's origin is distant if it is this many times the shape's largest local coordinate. A higher value
/// advances fewer rays, but loses more precision, which `SceneStore::world_box` must pad its boxes for.
inline constexpr double distant_origin_ratio = 64;

/// Transforms a world ray to the local space of a shape with these `bounds`. A distant origin is advanced to
/// the shape while still in `double`, so that a `float` shape keeps its precision. The local range of `t` is
/// slightly wider than the world's, to allow for the rounding to `float`.
template <Scalar T>
RAYPICK_INLINE LocalRay make_local_ray(const Placement& placement, const Aabb<double>& bounds,
                                       const Ray<double>& world) {
    LocalRay local{ray_to_local(placement.model, world)};
    Ray<double>& ray = local.ray;
    const double size = greater(largest_magnitude(bounds.lo), largest_magnitude(bounds.hi));
    // In a `float` scene the ray is normally left alone. It has no extra precision to keep, and objects that
    // share a transform must get exactly the same local ray, or it could slip between them.
    if ((std::same_as<T, double> || placement.is_nearly_flat) &&
        largest_magnitude(ray.origin) / distant_origin_ratio > size) {
        local.start =
            glm::dot(bounds.center() - ray.origin, ray.direction) / glm::dot(ray.direction, ray.direction);
        ray.origin = ray.at(local.start);
    }
    const auto slack = [&](double t) {
        return 2 * epsilon<float> * lesser(std::abs(t) + std::abs(local.start), overflow_guard);
    };
    ray.t_min = ray.t_min - local.start - slack(ray.t_min);
    ray.t_max = lesser(ray.t_max, overflow_guard) - local.start + slack(ray.t_max);
    return local;
}

}  // namespace raypick::detail
