// Numbers the corners and the edges of triangles and segments.
#pragma once

#include <cstdint>

#include <raypick/core/math.hpp>

namespace raypick::detail {

/// Three times an element's index, plus one of its corners. It stands for that corner, and for the edge of
/// the element from there to the next corner.
using HalfEdge = std::uint32_t;

constexpr std::uint32_t element_of(HalfEdge half_edge) {
    return half_edge / 3;
}
constexpr HalfEdge next_of(HalfEdge half_edge) {
    return half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1;
}

/// Returns the barycentric coordinates of the corner that a half-edge starts at.
inline glm::dvec2 start_of(HalfEdge half_edge) {
    return glm::dvec2(half_edge % 3 == 1, half_edge % 3 == 2);
}

}  // namespace raypick::detail
