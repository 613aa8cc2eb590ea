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
