// Selecting the faces, edges and vertices of props. It is always done on the CPU.
#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "editor/world.hpp"

namespace editor {

enum class Mode { object, face, edge, vertex };

/// A face, an edge or a vertex of one prop. The mode says which.
struct Part {
    rp::ObjectId object;
    std::uint32_t number;         ///< The face, the vertex, or the edge's lower vertex.
    std::uint32_t other_end = 0;  ///< The edge's higher vertex.

    friend auto operator<=>(const Part&, const Part&) = default;
};

using Parts = rp::Selection<Part>;

/// The visible part at the cursor, if there is one. `mode` is not `Mode::object`, here or below.
Parts part_at(const World& world, const View& view, rp::WindowPoint cursor, Mode mode);

/// The parts that touch a region.
Parts parts_in(const World& world, const View& view, const rp::Region& region, rp::Visibility visibility,
               Mode mode);

/// The world positions to draw parts with: three for each triangle of a face, two for an edge and one for a
/// vertex.
std::vector<glm::vec3> corners_of(const World& world, const Parts& parts, Mode mode);

}  // namespace editor
