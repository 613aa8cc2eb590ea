// Prints raypick's values and results to a std::ostream, for logs and failed tests. Opt in by including it.
// The text is for people, and may change.
#pragma once

#include <ostream>

#include <raypick/detail/printing.hpp>
#include <raypick/raypick.hpp>

namespace raypick {

#define RAYPICK_PRINT_ENUM(Type, ...)                                           \
    inline std::ostream& operator<<(std::ostream& out, Type value) {            \
        return detail::print_name(out, static_cast<int>(value), {__VA_ARGS__}); \
    }

RAYPICK_PRINT_ENUM(BuildQuality, "standard", "fast")
RAYPICK_PRINT_ENUM(ClipDepth, "minus_one_to_one", "zero_to_one")
RAYPICK_PRINT_ENUM(Combine, "replace", "add", "subtract", "toggle", "intersect")
RAYPICK_PRINT_ENUM(Billboard, "none", "screen", "eye", "axial_screen", "axial_eye")
RAYPICK_PRINT_ENUM(Containment, "touching", "enclosed", "center")
RAYPICK_PRINT_ENUM(ComponentFormat, "native", "float16", "float32", "int8", "uint8", "int16", "uint16",
                   "int32", "uint32", "snorm8", "unorm8", "snorm16", "unorm16")
RAYPICK_PRINT_ENUM(Cull, "none", "back", "front")
RAYPICK_PRINT_ENUM(DepthFormat, "float32", "unorm16", "unorm24_low", "unorm24_high")
RAYPICK_PRINT_ENUM(DepthOrder, "standard", "reversed")
RAYPICK_PRINT_ENUM(DepthTest, "nearer", "always")
RAYPICK_PRINT_ENUM(Diagonal, "through_origin", "across")
RAYPICK_PRINT_ENUM(ElementKind, "point", "line", "surface")
RAYPICK_PRINT_ENUM(ErrorCode, "not_finite", "singular_matrix", "not_affine", "depth_contradiction",
                   "empty_viewport", "out_of_range", "too_large", "invalid_argument", "stale_id", "in_use",
                   "graphics_failure")
RAYPICK_PRINT_ENUM(IdFormat, "uint32", "rgba8", "rgb8", "bgra8")
RAYPICK_PRINT_ENUM(IdPriority, "under_cursor", "thin")
RAYPICK_PRINT_ENUM(IndexFormat, "uint8", "uint16", "uint32")
RAYPICK_PRINT_ENUM(Inside, "below", "above")
RAYPICK_PRINT_ENUM(LineTopology, "strip", "loop", "list")
RAYPICK_PRINT_ENUM(Listing, "objects", "groups")
RAYPICK_PRINT_ENUM(Mirroring, "keeps_front", "swaps_front")
RAYPICK_PRINT_ENUM(Mistake, "matrices_swapped", "vector_policy", "view_transposed", "projection_transposed",
                   "camera_to_world", "y_flipped", "image_flipped", "clip_depth", "reversed_z", "depth_range",
                   "cursor_scale", "half_pixel", "viewport_offset")
RAYPICK_PRINT_ENUM(NdcY, "toward_higher_rows", "toward_row_zero")
RAYPICK_PRINT_ENUM(PointShape, "square", "round")
RAYPICK_PRINT_ENUM(PreRotation, "none", "clockwise_90", "clockwise_180", "clockwise_270")
RAYPICK_PRINT_ENUM(ReadStatus, "idle", "pending", "ring_full", "miss", "hit")
RAYPICK_PRINT_ENUM(RowOrder, "as_framebuffer", "reversed")
RAYPICK_PRINT_ENUM(RowZero, "top", "bottom")
RAYPICK_PRINT_ENUM(SizeUnits, "pixels", "world")
RAYPICK_PRINT_ENUM(SnapTo, "vertex", "midpoint", "edge", "grid", "face", "intersection", "perpendicular",
                   "face_center", "circle_center")
RAYPICK_PRINT_ENUM(Storage, "column_major", "row_major")
RAYPICK_PRINT_ENUM(Topology, "triangle_list", "triangle_strip", "triangle_fan")
RAYPICK_PRINT_ENUM(Verdict, "correct", "explained", "ambiguous", "unexplained")
RAYPICK_PRINT_ENUM(Visibility, "visible_only", "through")
RAYPICK_PRINT_ENUM(Winding, "counter_clockwise", "clockwise")

#undef RAYPICK_PRINT_ENUM

inline std::ostream& operator<<(std::ostream& out, const Error& error) {
    return out << error.code << ": " << error.message;
}

template <class Value>
std::ostream& operator<<(std::ostream& out, const Result<Value>& result) {
    if (!result) {
        return out << result.error();
    }
    if constexpr (requires { out << *result; }) {
        detail::print(out, *result);
        return out;
    } else {
        return out << "ok";
    }
}

template <class Id>
std::ostream& operator<<(std::ostream& out, const Selection<Id>& selection) {
    detail::print(out, selection);
    return out;
}

#define RAYPICK_PRINT(Type, ...) detail::print_members(out, #Type, #__VA_ARGS__, __VA_ARGS__)

inline std::ostream& operator<<(std::ostream& out, const ShapeId& value) {
    return RAYPICK_PRINT(ShapeId, value.index, value.generation);
}
inline std::ostream& operator<<(std::ostream& out, const ObjectId& value) {
    return RAYPICK_PRINT(ObjectId, value.index, value.generation);
}
inline std::ostream& operator<<(std::ostream& out, const GroupId& value) {
    return value.number ? RAYPICK_PRINT(GroupId, value.number) : RAYPICK_PRINT(GroupId, value.object);
}
inline std::ostream& operator<<(std::ostream& out, const WindowPoint& value) {
    return RAYPICK_PRINT(WindowPoint, value.x, value.y);
}
inline std::ostream& operator<<(std::ostream& out, const FramebufferPoint& value) {
    return RAYPICK_PRINT(FramebufferPoint, value.x, value.y);
}
inline std::ostream& operator<<(std::ostream& out, const Ndc& value) {
    return RAYPICK_PRINT(Ndc, value.x, value.y);
}
inline std::ostream& operator<<(std::ostream& out, const Pixel& value) {
    return RAYPICK_PRINT(Pixel, value.x, value.y);
}
inline std::ostream& operator<<(std::ostream& out, const Size& value) {
    return RAYPICK_PRINT(Size, value.width, value.height);
}
inline std::ostream& operator<<(std::ostream& out, const PixelRect& value) {
    return RAYPICK_PRINT(PixelRect, value.first, value.width, value.height);
}
inline std::ostream& operator<<(std::ostream& out, const Convention& value) {
    return RAYPICK_PRINT(Convention, value.clip_depth, value.depth_order, value.ndc_y, value.row_zero);
}
inline std::ostream& operator<<(std::ostream& out, const Viewport& value) {
    return RAYPICK_PRINT(Viewport, value.x, value.y, value.width, value.height, value.min_depth,
                         value.max_depth);
}
inline std::ostream& operator<<(std::ostream& out, const LogDepth& value) {
    return RAYPICK_PRINT(LogDepth, value.far_distance, value.scale, value.offset);
}
inline std::ostream& operator<<(std::ostream& out, const Screen& value) {
    return RAYPICK_PRINT(Screen, value.convention, value.window, value.framebuffer, value.viewport,
                         value.panel_origin, value.pre_rotation, value.log_depth);
}
inline std::ostream& operator<<(std::ostream& out, const Projected& value) {
    return RAYPICK_PRINT(Projected, value.window, value.depth, value.ndc, value.in_view);
}
inline std::ostream& operator<<(std::ostream& out, const Observation& value) {
    return RAYPICK_PRINT(Observation, value.world, value.cursor, value.depth);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Suggestion<T>& value) {
    return RAYPICK_PRINT(Suggestion, value.mistakes, value.code, value.error);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Diagnosis<T>& value) {
    return RAYPICK_PRINT(Diagnosis, value.verdict, value.error, value.suggestions);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Ray<T>& value) {
    return RAYPICK_PRINT(Ray, value.origin, value.direction, value.t_min, value.t_max);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Interval<T>& value) {
    return RAYPICK_PRINT(Interval, value.enter, value.exit);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Hit<T>& value) {
    return RAYPICK_PRINT(Hit, value.t, value.position, value.normal, value.barycentric, value.primitive,
                         value.front_facing);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Aabb<T>& value) {
    return RAYPICK_PRINT(Aabb, value.lo, value.hi);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Triangle<T>& value) {
    return RAYPICK_PRINT(Triangle, value.a, value.b, value.c);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Plane<T>& value) {
    return RAYPICK_PRINT(Plane, value.point, value.normal);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Disc<T>& value) {
    return RAYPICK_PRINT(Disc, value.center, value.normal, value.radius);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Sphere<T>& value) {
    return RAYPICK_PRINT(Sphere, value.center, value.radius);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Capsule<T>& value) {
    return RAYPICK_PRINT(Capsule, value.a, value.b, value.radius);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const OrientedBox<T>& value) {
    return RAYPICK_PRINT(OrientedBox, value.center, value.half_size, value.x_axis, value.y_axis,
                         value.z_axis);
}
inline std::ostream& operator<<(std::ostream& out, const Refit& value) {
    return RAYPICK_PRINT(Refit, value.slowdown);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const SceneHit<T>& value) {
    return RAYPICK_PRINT(SceneHit, value.object, value.user_data, value.t, value.position, value.normal,
                         value.barycentric, value.primitive, value.front_facing, value.is_cap, value.face);
}
inline std::ostream& operator<<(std::ostream& out, const SceneStamp& value) {
    return RAYPICK_PRINT(SceneStamp, value.objects_added);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const ObjectInfo<T>& value) {
    return RAYPICK_PRINT(ObjectInfo, value.shape, value.layers, value.user_data, value.visible,
                         value.transform, value.group);
}
inline std::ostream& operator<<(std::ostream& out, const ObjectElement& value) {
    return RAYPICK_PRINT(ObjectElement, value.object, value.primitive);
}
inline std::ostream& operator<<(std::ostream& out, const Edge& value) {
    return RAYPICK_PRINT(Edge, value.a, value.b);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Pick<T>& value) {
    return RAYPICK_PRINT(Pick, value.kind, value.window, value.distance, value.object, value.user_data,
                         value.t, value.position, value.normal, value.barycentric, value.primitive,
                         value.front_facing, value.is_cap, value.face, value.group);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const Snap<T>& value) {
    return RAYPICK_PRINT(Snap, value.kind, value.position, value.distance, value.hit);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const SnapGrid<T>& value) {
    return RAYPICK_PRINT(SnapGrid, value.origin, value.u, value.v);
}
template <class Id>
std::ostream& operator<<(std::ostream& out, const SelectionChange<Id>& value) {
    return RAYPICK_PRINT(SelectionChange, value.added, value.removed);
}
inline std::ostream& operator<<(std::ostream& out, const IdSample& value) {
    return RAYPICK_PRINT(IdSample, value.id, value.primitive, value.depth, value.pixel);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const IdHit<T>& value) {
    return RAYPICK_PRINT(IdHit, value.id, value.primitive, value.depth, value.pixel, value.position,
                         value.distance);
}
inline std::ostream& operator<<(std::ostream& out, const IdTexel& value) {
    return RAYPICK_PRINT(IdTexel, value.id, value.primitive, value.depth);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const March<T>& value) {
    return RAYPICK_PRINT(March, value.hit, value.out_of_steps, value.error);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const DistanceCheck<T>& value) {
    return RAYPICK_PRINT(DistanceCheck, value.holds, value.steepest, value.where);
}
inline std::ostream& operator<<(std::ostream& out, const CellBox& value) {
    return RAYPICK_PRINT(CellBox, value.first, value.last);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const VoxelGrid<T>& value) {
    return RAYPICK_PRINT(VoxelGrid, value.origin, value.cell_size, value.cells);
}
template <Scalar T>
std::ostream& operator<<(std::ostream& out, const VoxelStep<T>& value) {
    return RAYPICK_PRINT(VoxelStep, value.cell, value.enter, value.exit, value.face);
}
inline std::ostream& operator<<(std::ostream& out, const GpuRay& value) {
    return RAYPICK_PRINT(GpuRay, value.origin, value.direction, value.t_min, value.t_max, value.layers,
                         value.cull);
}
inline std::ostream& operator<<(std::ostream& out, const GpuHit& value) {
    return RAYPICK_PRINT(GpuHit, value.id, value.primitive, value.t, value.normal, value.barycentric,
                         value.front_facing);
}
template <Scalar T, VectorPolicy Policy>
std::ostream& operator<<(std::ostream& out, const Readback<T, Policy>& value) {
    return RAYPICK_PRINT(Readback, value.status, value.request, value.hit, value.ids);
}

#undef RAYPICK_PRINT

template <class Value>
requires requires(std::ostream& out, const Value& value) {
    raypick::operator<<(out, value);
}
std::ostream& operator<<(std::ostream& out, const std::vector<Value>& values) {
    detail::print(out, values);
    return out;
}

/// A miss prints as "none". Argument-dependent lookup finds this only for an optional of one of raypick's
/// types.
template <class Value>
requires requires(std::ostream& out, const Value& value) {
    raypick::operator<<(out, value);
}
std::ostream& operator<<(std::ostream& out, const std::optional<Value>& value) {
    detail::print(out, value);
    return out;
}

}  // namespace raypick
