// Where an object stands: its model matrix, made usable even when it flattens the object.
#pragma once

#include <cstdint>
#include <optional>

#include <raypick/detail/math/affine.hpp>

namespace raypick::detail {

enum class Extent : std::uint8_t {
    solid,
    flat,       ///< Pressed into a plane. It is still drawn.
    collapsed,  ///< Into a line or a point, where its surfaces draw nothing.
};

struct Placement {
    InvertibleAffine model;
    Extent extent = Extent::solid;
    bool is_squashed = false;  ///< So thin that a nearby ray starts very far off in its local space.
};

/// The transpose of the inverse, times the determinant. It exists for a singular matrix too.
inline glm::dmat3 cofactors(const glm::dmat3& m) {
    return {glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1])};
}

inline glm::dvec3 longest_column(const glm::dmat3& m) {
    return m[major_axis(
        glm::dvec3(largest_magnitude(m[0]), largest_magnitude(m[1]), largest_magnitude(m[2])))];
}

/// A flat object has no inverse, so it gets that of one whose thickness is this part of its width. That is
/// too thin for `float` to see, and thick enough for `double` to invert.
inline constexpr double flat_thickness = 1e-8;

RAYPICK_LAZY
Placement place(const Affine& model) {
    const glm::dmat3 cofactor = cofactors(model.linear);
    // These estimate the largest singular value, the product of the two largest, and that of all three.
    const double length = largest_magnitude(longest_column(model.linear));
    const double area = largest_magnitude(longest_column(cofactor));
    const double volume = std::abs(glm::dot(model.linear[0], cofactor[0]));
    if (area <= 1e-14 * length * length || area < 1e-180 || area > 1e180) {
        return {{model, glm::dmat3(0)}, Extent::collapsed};
    }
    const double width = area / length;
    const bool is_flat = volume < area * width * flat_thickness / 100;
    glm::dmat3 thick = model.linear;
    if (is_flat) {
        // The cofactors are then the plane's normal times the local direction that was pressed away.
        const glm::dvec3 normal = unit(longest_column(cofactor));
        thick += glm::outerProduct(normal, unit(normal * cofactor)) * (width * flat_thickness);
    }
    return {
        {model, glm::inverse(thick)}, is_flat ? Extent::flat : Extent::solid, volume < area * width / 1000};
}

/// Whether a surface shows no area to a ray along `direction`.
RAYPICK_LAZY
bool is_unseen(const Placement& placement, const glm::dvec3& direction) {
    if (placement.extent != Extent::flat) {
        return placement.extent == Extent::collapsed;
    }
    const glm::dvec3 normal = unit(longest_column(glm::transpose(placement.model.inverse_linear)));
    return std::abs(glm::dot(normal, unit(direction))) < 10 * flat_thickness;
}

/// A world ray in an object's space. World `t` is `start` plus local `t`.
struct LocalRay {
    Ray<double> ray;
    double start = 0;
};

/// A ray from far away is moved up to the shape while it is still in double, so that a `float` shape gets all
/// of its digits. Its range is a little wider than the world's, to allow for that rounding.
template <Scalar T>
RAYPICK_INLINE LocalRay enter(const Placement& placement, const Aabb<double>& bounds,
                              const Ray<double>& world) {
    LocalRay local{ray_to_local(placement.model, world)};
    Ray<double>& ray = local.ray;
    const double size = greater(largest_magnitude(bounds.lo), largest_magnitude(bounds.hi));
    // A `float` world has no more digits to save, and objects with one transform must see the very same ray,
    // or it could slip between them.
    if ((std::same_as<T, double> || placement.is_squashed) && largest_magnitude(ray.origin) / 64 > size) {
        local.start =
            glm::dot(bounds.center() - ray.origin, ray.direction) / glm::dot(ray.direction, ray.direction);
        ray.origin = ray.at(local.start);
    }
    const auto slack = [&](double t) {
        return 2 * epsilon<float> * lesser(std::abs(t) + std::abs(local.start), 1e300);
    };
    ray.t_min = ray.t_min - local.start - slack(ray.t_min);
    ray.t_max = lesser(ray.t_max, 1e300) - local.start + slack(ray.t_max);
    return local;
}

}  // namespace raypick::detail
