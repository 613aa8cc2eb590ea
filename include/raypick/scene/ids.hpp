// Handles to the shapes and objects of a Scene.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

#include <raypick/detail/scene/id_hash.hpp>

namespace raypick {

/// It stays valid until its object is removed, and never names another in the same scene. A default one names
/// nothing.
struct ObjectId {
    std::uint32_t index = 0;       ///< Small, and used again after a removal, so it suits an array. For an ID
                                   ///< buffer, see `image_id`.
    std::uint32_t generation = 0;  ///< Tells apart those that have had the same index.

    friend constexpr auto operator<=>(const ObjectId&, const ObjectId&) = default;
};

/// The same for a shape.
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
