// One frame of objects that have styles, and what OpenGL made of it.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include <raypick/scene/draw_style.hpp>
#include <raypick/shapes/plane.hpp>
#include <raypick/view/screen.hpp>

#include "support/common.hpp"
#include "support/models.hpp"

namespace styled {

enum class Topology { triangles, lines, points };

/// How the renderer lets a higher order win where depths tie.
enum class Layering { polygon_offset, less_or_equal };

struct Object {
    /// Lines are pairs of positions. Only triangles have indices.
    support::Model model;
    glm::mat4 transform{1};
    /// The renderer reads this as plain data. If there is a mask, it discards by its own `is_opaque`.
    rp::DrawStyle style = {};
    Topology topology = Topology::triangles;
};

/// An object's ID is one more than its place in `objects`.
struct Stage {
    const char* name = "";
    std::vector<Object> objects = {};
    rp::Cull cull = rp::Cull::none;  ///< For the objects whose style does not say.
    std::vector<rp::Plane<float>> sections = {};
    Layering layering = Layering::polygon_offset;
    std::optional<rp::LogDepth> log_depth = {};
    float far_distance = 30;
    /// The share of the drawn pixels that may differ for a known reason.
    double max_explained_share = 0.005;
};

struct View {
    const char* name = "";
    glm::mat4 view{1};
    glm::mat4 projection{1};
    glm::ivec2 framebuffer{};
    glm::ivec4 viewport{};  ///< As `glViewport` takes it.
    double scale = 1;       ///< Framebuffer pixels for each unit of the cursor.

    [[nodiscard]] bool is_perspective() const { return projection[3][3] == 0; }
};

inline constexpr std::size_t max_sections = 2;

/// The two arguments of `glPolygonOffset`, for each step of order. The first covers the snapping of two
/// triangles, and the second their rounding.
inline constexpr float offset_factor = 1.0F / 64;
inline constexpr float offset_units = 16;

/// The texture of every cut-out. Its hole is off centre, so that a flip or a swap of the axes shows.
inline bool is_opaque(const glm::dvec2& uv) {
    return glm::distance(glm::fract(uv), glm::dvec2(0.35, 0.6)) > 0.27;
}

/// What the vertex shader wrote for one vertex.
struct Vertex {
    glm::vec4 clip;
    glm::vec2 uv;
    std::array<float, max_sections> clip_distances;
    float point_size;
};

/// One draw call that could write IDs.
struct Call {
    std::uint32_t id = 0;
    std::optional<std::size_t> cap_of = {};  ///< The section whose cap this is.
    rp::Cull cull = rp::Cull::none;
    rp::Winding front = rp::Winding::counter_clockwise;
    std::vector<Vertex> vertices = {};  ///< One for a point, three for a triangle and six for a segment.
};

/// What shows at a pixel, apart from its depth.
struct Label {
    std::uint32_t id = 0;
    std::uint32_t primitive = 0;
    std::uint32_t is_cap = 0;

    friend bool operator==(const Label&, const Label&) = default;
};

struct Texel {
    Label label;
    float depth = 0;
};

struct Drawing {
    std::vector<Texel> texels;  ///< From the bottom row up.
    std::vector<Call> calls;
};

}  // namespace styled
