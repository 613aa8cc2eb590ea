// Handles to the shapes and objects of a Scene.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

#include <raypick/detail/scene/id_hash.hpp>

namespace raypick {

/// A handle to an object. It stays valid until the object is removed, and never names another object in the
/// same scene. A default-constructed ID names nothing.
struct ObjectId {
    /// The index is small, and is reused after a removal, so it suits an array. For an ID buffer, see
    /// `image_id`.
    std::uint32_t index = 0;
    std::uint32_t generation = 0;  ///< Tells apart the objects that have had the same index.

    friend constexpr auto operator<=>(const ObjectId&, const ObjectId&) = default;
};

/// A handle to a shape, with the same guarantees as `ObjectId`.
struct ShapeId {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;

    friend constexpr auto operator<=>(const ShapeId&, const ShapeId&) = default;
};

}  // namespace raypick

template <>
struct std::hash<raypick::ShapeId> : raypick::detail::IdHash {};
template <>
struct std::hash<raypick::ObjectId> : raypick::detail::IdHash {};
