// What a scene stores for each shape and each object. Only detail/scene/ reads these.
#pragma once

#include <cstdint>

#include <raypick/detail/scene/any_shape.hpp>
#include <raypick/detail/scene/object_tree.hpp>
#include <raypick/detail/scene/placement.hpp>
#include <raypick/scene/draw_style.hpp>
#include <raypick/scene/filter.hpp>

namespace raypick::detail {

/// Identifies a shape's contents among those of every scene in the program, so that a GPU export which is
/// stale, or is another scene's, is noticed.
struct ShapeVersion {
    /// The counter that gave out `serial`. Each shared library may have its own.
    const void* counter = nullptr;
    std::uint64_t serial = 0;
    std::uint64_t revision = 0;  ///< Counts the shape's changes.

    friend bool operator==(const ShapeVersion&, const ShapeVersion&) = default;
};

struct ShapeRecord {
    OwnedShape shape;
    ShapeVersion version = {};
    Owned<ShapeFaces> faces = {};  ///< This is what `shape` and the posed shapes of its objects point to.
    /// The objects that use the shape form a list, in no order, so that joining it cannot fail.
    std::uint32_t first_user = no_index;
    std::uint32_t user_count = 0;
    std::uint32_t generation = 0;
    std::uint32_t next_free = no_index;  ///< This is for `IdTable`.
};

struct StoredStyle : DrawStyle, Allocated {};

/// One object. The members are ordered so that a ray reads only the second and third cache lines, until it
/// hits.
struct alignas(64) ObjectRecord {
    Placement placement;
    const AnyShape* shape = nullptr;  ///< For an object with a pose, this is a shape of its own.
    LayerMask layers = 0;
    bool visible = true;
    bool has_style = false;  ///< Whether `style` is set, which a ray can so tell without another cache line.
    Pass pass = Pass::ordinary;
    std::uint8_t reach_class = 0;  ///< The class in which its pass's `PixelReach` counts it.

    std::uint32_t generation = 0;
    std::uint32_t next_free = no_index;  ///< This is for `IdTable`.
    std::uint64_t user_data = 0;
    ShapeId shape_id = {};
    std::uint32_t previous_user = no_index;  ///< Its neighbours among the objects of its shape.
    std::uint32_t next_user = no_index;
    SceneStamp added_at = {};       ///< The scene's stamp just after the object was added.
    Owned<StoredStyle> style = {};  ///< This is null for the default style, which so takes no memory.
};

/// Counts a scene's changes. Moving a scene counts as a change to both source and target, so that an address
/// and a count together always identify the same contents.
struct Revision {
    std::uint64_t count = 0;

    Revision() = default;
    Revision(Revision&& other) noexcept { ++other.count; }
    Revision& operator=(Revision&& other) noexcept {
        ++count;
        ++other.count;
        return *this;
    }
};

}  // namespace raypick::detail
