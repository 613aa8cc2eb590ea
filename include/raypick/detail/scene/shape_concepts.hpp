// Classifies the types that a scene takes as shapes.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <raypick/detail/fields/field_traits.hpp>
#include <raypick/detail/scene/primitive_shapes.hpp>
#include <raypick/detail/scene/shape_kind.hpp>
#include <raypick/scene/elements.hpp>
#include <raypick/scene/shape.hpp>
#include <raypick/scene/skinned_mesh.hpp>

namespace raypick::detail {

/// Matches the shapes that have a BVH: `Bvh`, `SkinnedMesh`, `Polyline` and `PointCloud`.
template <class S>
concept TreeShape = requires(const S& shape) {
    detail_tree(shape);
};

template <class S>
concept SkinnedShape = requires(const S& shape) {
    detail_skin(shape);
};

template <class S>
concept PrimitiveShape = requires(const S& shape) {
    primitive_bounds(shape);
};

template <class S>
concept FieldShape = requires(const S& shape) {
    FieldTraits<S>::bounds(shape);
};

template <class S>
concept UserShape = Shape<S, float> || Shape<S, double>;

template <class S>
concept SceneShape = TreeShape<S> || FieldShape<S> || PrimitiveShape<S> || UserShape<S> ||
    std::same_as<S, Aabb<float>> || std::same_as<S, Aabb<double>>;

template <class S>
inline constexpr ShapeKind shape_kind = TreeShape<S> ? ShapeKind::mesh : ShapeKind::implicit;
template <Scalar T>
inline constexpr ShapeKind shape_kind<Polyline<T>> = ShapeKind::lines;
template <Scalar T>
inline constexpr ShapeKind shape_kind<PointCloud<T>> = ShapeKind::points;

/// Matches any range of `std::uint32_t`. Another integer type is refused, since it might lose digits.
template <class Range>
concept RangeOfFaces = requires(Range& range) {
    requires std::same_as<std::remove_cvref_t<decltype(*std::begin(range))>, std::uint32_t>;
};

/// Whether `S` is one of the library's own shapes in `double`, such as `Sphere<double>`.
template <class S>
inline constexpr bool is_double_primitive = false;
template <template <class> class Primitive>
inline constexpr bool is_double_primitive<Primitive<double>> = !UserShape<Primitive<double>>;

}  // namespace raypick::detail
