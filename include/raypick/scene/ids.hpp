// Handles to the shapes and objects of a Scene.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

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

/// Names a group of objects. An object that is in no group counts as a group of its own.
struct GroupId {
    std::optional<std::uint64_t> number = {};  ///< The number that was given to `Scene::set_group`.
    ObjectId object = {};                      ///< The object, if there is no number.

    friend constexpr bool operator==(const GroupId&, const GroupId&) = default;
    /// This is the default order, spelt out because `std::optional` has no `<=>` in libc++ 15.
    friend constexpr std::strong_ordering operator<=>(const GroupId& a, const GroupId& b) {
        if (a.number == b.number) {
            return a.object <=> b.object;
        }
        return a.number < b.number ? std::strong_ordering::less : std::strong_ordering::greater;
    }
};

/// A moment in the life of one scene, from `Scene::stamp`. It tells which objects have been added since.
struct SceneStamp {
    std::uint64_t objects_added = 0;

    friend constexpr auto operator<=>(const SceneStamp&, const SceneStamp&) = default;
};

}  // namespace raypick

template <>
struct std::hash<raypick::ShapeId> : raypick::detail::IdHash {};
template <>
struct std::hash<raypick::ObjectId> : raypick::detail::IdHash {};
