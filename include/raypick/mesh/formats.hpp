// The types of the numbers in vertex buffers and index buffers, for when they are known only at run time.
#pragma once

#include <raypick/detail/compiler.hpp>

namespace raypick {

/// The type of each component of a vertex attribute. A `unorm` type runs from 0 to 1 and an `snorm` type from
/// -1 to 1, by the rules that glTF, Vulkan, Direct3D and OpenGL 4.2 share.
enum class ComponentFormat {
    native,  ///< The type that the view returns.
    float16,
    float32,
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    snorm8,
    unorm8,
    snorm16,
    unorm16,
};

enum class IndexFormat { uint8, uint16, uint32 };

}  // namespace raypick
