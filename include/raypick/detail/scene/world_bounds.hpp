// Where an object may be drawn, from any camera.
#pragma once

#include <optional>
#include <span>

#include <raypick/detail/scene/records.hpp>
#include <raypick/detail/scene/style.hpp>

namespace raypick::detail {

/// Returns how far an object that follows the camera extends from its origin, before `pixels_per_unit` scales
/// it. Its shape must have bounds.
inline double radius_about_origin(const ObjectRecord& object) {
    const Aabb<double>& local = object.shape->bounds;
    const glm::dvec3 size = greater(glm::abs(local.lo), glm::abs(local.hi));
    const glm::dmat3& m = object.placement.model.linear;
    return glm::length(object.style->billboard != Billboard::none
                           ? size * glm::dvec3(glm::length(m[0]), glm::length(m[1]), glm::length(m[2]))
                           : glm::abs(m[0]) * size.x + glm::abs(m[1]) * size.y + glm::abs(m[2]) * size.z);
}

/// Returns how many pixels beyond its `padded_world_box` an object may be drawn.
inline double pixel_reach_of(const ObjectRecord& object) {
    if (!object.has_style || !object.visible || object.shape->bounds.empty()) {
        return 0;
    }
    const double scale = object.style->pixels_per_unit;
    const double radius = scale > 0 ? radius_about_origin(object) : 0;
    return SpriteSize(*object.style.get(), object.shape->kind).reach_in(SizeUnits::pixels) +
           (is_finite(radius) ? scale * radius : 0);
}

inline bool is_huge(const Aabb<double>& box) {
    return !is_finite(box.lo) || !is_finite(box.hi) ||
           greater(largest_magnitude(box.lo), largest_magnitude(box.hi)) > max_bounded_coordinate;
}

/// A ray can hit a `float` shape a few rounding errors outside its bounds. Those errors are at the size of
/// the ray's origin, which `make_local_ray` leaves up to `distant_origin_ratio` times as far out as the
/// shape.
inline constexpr double padding_steps = 4 * distant_origin_ratio;

/// Calls `visit(box)` with the padded world box of each of a shape's `sub_boxes`. They must not be huge.
template <class Visit>
RAYPICK_INLINE void for_each_padded_part(const ObjectRecord& object, Visit visit) {
    const Aabb<double>& local = object.shape->bounds;
    const double rounding =
        padding_steps * epsilon<float> * greater(largest_magnitude(local.lo), largest_magnitude(local.hi));
    for (const Aabb<double>& sub_box : object.shape->sub_boxes) {
        visit(object.placement.model.apply(Aabb<double>{sub_box.lo - rounding, sub_box.hi + rounding}));
    }
}

/// Returns an object's padded world bounds. They are empty if it is hidden or has nothing to hit, and there
/// are none if it is too large for a box.
template <Scalar T>
std::optional<Aabb<T>> padded_world_box(const ObjectRecord& object) {
    const Aabb<double>& local = object.shape->bounds;
    if (!object.visible || local.empty()) {
        return Aabb<T>{};
    }
    if (is_huge(local)) {
        return std::nullopt;
    }
    const Affine& model = object.placement.model;
    Aabb<double> world;
    for_each_padded_part(object, [&world](const Aabb<double>& part) { world.grow(part); });
    if (const DrawStyle* style = object.has_style ? object.style.get() : nullptr) {
        double reach = SpriteSize(*style, object.shape->kind).reach_in(SizeUnits::world);
        if (follows_camera(*style)) {
            world = {model.translation, model.translation};
            reach += style->pixels_per_unit > 0
                         ? 0
                         : radius_about_origin(object) * (1 + padding_steps * epsilon<float>);
        }
        world = {world.lo - reach, world.hi + reach};
    }
    if (is_huge(world)) {
        return std::nullopt;
    }
    return with_margin(convert_box<T>(world));
}

/// Writes the padded world boxes of an object's parts, and returns those that are worth keeping, which are
/// all or none. `whole` is its `padded_world_box`, and is not empty.
template <Scalar T>
std::span<const Aabb<T>> sparse_parts(const ObjectRecord& object, const Aabb<T>& whole,
                                      std::array<Aabb<T>, SubBoxes::capacity>& parts) {
    // A ray meets a box in proportion to its area, so the parts turn away at least the rest of the rays.
    constexpr double max_area_share = 0.5;
    std::size_t count = 0;
    double area = 0;
    // A cap lies inside its mesh, where there may be no part.
    if (object.shape->kind == ShapeKind::mesh &&
        !(object.has_style && (object.style->capped || follows_camera(*object.style.get())))) {
        for_each_padded_part(object, [&](const Aabb<double>& part) {
            parts[count] = with_margin(convert_box<T>(part));
            area += half_area(parts[count++]);
        });
    }
    return {parts.data(), area < max_area_share * half_area(whole) ? count : 0};
}

/// Returns the local box round the centres of a shape's faces and circles that are not on the shape. A posed
/// shape has none, since they do not follow a pose.
inline Aabb<double> loose_center_bounds(const AnyShape& shape) {
    Aabb<double> local;
    if (const ShapeFaces* faces = shape.faces; faces != nullptr && !shape.is_posed()) {
        for (const LoosePoints* loose : {&faces->face_centers, &faces->circle_centers}) {
            local.grow(loose->points.empty() ? Aabb<double>{} : convert_box<double>(loose->tree.bounds()));
        }
    }
    return local;
}

/// Returns the world box round those centres. There is none if it is too large, or depends on the camera.
template <Scalar T>
std::optional<Aabb<T>> loose_center_box(const ObjectRecord& object) {
    const Aabb<double> local = loose_center_bounds(*object.shape);
    if (!object.visible || local.empty()) {
        return Aabb<T>{};
    }
    const Aabb<double> world = object.placement.model.apply(local);
    return is_huge(world) || (object.has_style && follows_camera(*object.style.get()))
               ? std::nullopt
               : std::optional(with_margin(convert_box<T>(world)));
}

}  // namespace raypick::detail
