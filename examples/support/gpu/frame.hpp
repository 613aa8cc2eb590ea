// One frame for the small renderers here, in the graphics APIs' own terms. It uses none of raypick's
// conventions.
#pragma once

#include <array>
#include <stdexcept>
#include <vector>

#include "support/models.hpp"

namespace support {

struct Draw {
    const Model* model;
    glm::mat4 transform;
    std::uint32_t id;

    [[nodiscard]] bool is_mirrored() const { return glm::determinant(transform) < 0; }

    /// Three positions for each triangle, for drawing without indices.
    [[nodiscard]] std::vector<glm::vec3> corners() const {
        std::vector<glm::vec3> positions;
        positions.reserve(model->indices.size());
        for (const std::uint32_t index : model->indices) {
            positions.push_back(model->positions[index]);
        }
        return positions;
    }
};

/// What the shaders are told of a draw. The matrix has the same bytes as its transpose stored by rows, which
/// is how the HLSL reads it.
struct DrawConstants {
    glm::mat4 to_clip;
    std::uint32_t id;
    std::array<std::uint32_t, 3> padding = {};
};

struct Frame {
    int width = 0;
    int height = 0;
    std::array<float, 6> viewport{};  ///< x, y, width, height, and the two ends of the depth range.
    glm::mat4 view_projection{1};
    std::vector<Draw> draws = {};
    bool zero_to_one = false;
    bool upper_left = false;  ///< OpenGL's clip control.
    bool greater_is_nearer = false;
    bool cull_back = false;  ///< A mirrored draw has its winding turned round, as engines do.

    [[nodiscard]] DrawConstants constants_of(const Draw& draw) const {
        return {view_projection * draw.transform, draw.id};
    }

    /// Numbers the combinations of state that need a pipeline each.
    static constexpr std::size_t state_count = 8;
    [[nodiscard]] std::size_t state_of(const Draw& draw) const {
        return (greater_is_nearer ? 4U : 0U) + (cull_back ? 2U : 0U) + (draw.is_mirrored() ? 1U : 0U);
    }
};

/// Both attachments, from row 0 on.
struct Pixels {
    std::vector<std::array<std::uint32_t, 4>> ids;
    std::vector<float> depths;
};

struct NoDriver : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace support
