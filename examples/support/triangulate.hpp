// Cuts a polygon into triangles. Assimp's own step overfills one that has a corner on a diagonal, as an L
// has.
#pragma once

#include <span>

#include "support/models.hpp"

namespace support {

/// Appends the triangles of a polygon of three or more of the model's vertices, wound as it is. It may be
/// concave, and may run along a cut to a hole and back. A convex one becomes a fan about its first corner.
void add_polygon(Model& model, std::span<const std::uint32_t> corners);

}  // namespace support
