// How a draw call turns a mesh's vertices into triangles.
#pragma once

#include <cstdint>

#include <raypick/detail/compiler.hpp>

namespace raypick {

/// How indices, or vertices if there are none, are grouped into triangles.
enum class Topology { triangle_list, triangle_strip, triangle_fan };

/// Which way the corners run when seen from the front, in right-handed coordinates.
enum class Winding { counter_clockwise, clockwise };

/// The state of the draw call.
struct MeshOptions {
    Topology topology = Topology::triangle_list;
    /// An index with every bit set starts a new strip or fan. It is recognised before `base_vertex` is added.
    bool primitive_restart = false;
    /// This is added to every index. In a mesh with no indices, it is the first vertex.
    std::int32_t base_vertex = 0;
    Winding front_face = Winding::counter_clockwise;
};

}  // namespace raypick
