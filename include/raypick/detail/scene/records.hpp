// What a scene stores for each shape and each object. Only detail/scene/ reads these.
#pragma once

#include <cstdint>
#include <vector>

#include <raypick/detail/scene/any_shape.hpp>
#include <raypick/detail/scene/placement.hpp>
#include <raypick/scene/filter.hpp>

namespace raypick::detail {

struct ShapeRecord {
    OwnedShape shape;
    std::vector<std::uint32_t> objects;  ///< Those that use it, in no order.
    std::uint32_t generation = 0;
    std::uint64_t revision = 0;  ///< Counts its changes, so that an export can tell that it is stale.
};

/// A ray reads only the second and third of its cache lines, until it hits.
struct alignas(64) ObjectRecord {
    Placement placement;
    const AnyShape* shape = nullptr;
    LayerMask layers = 0;
    std::uint32_t generation = 0;

    std::uint64_t user_data = 0;
    ShapeId shape_id = {};
    std::uint32_t place_in_shape = 0;  ///< In `ShapeRecord::objects`.
    bool visible = true;
};

/// Counts a scene's changes. A move is a change too, of both scenes, so that at one address no count ever
/// stands for two different contents.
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
