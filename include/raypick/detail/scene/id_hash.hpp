// The hash of an ObjectId or a ShapeId.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include <raypick/detail/compiler.hpp>

namespace raypick::detail {

struct IdHash {
    std::size_t operator()(const auto& id) const noexcept {
        return std::hash<std::uint64_t>()(std::uint64_t{id.generation} << 32U | id.index);
    }
};

}  // namespace raypick::detail
