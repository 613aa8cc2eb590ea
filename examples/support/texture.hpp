// A picture that cuts a mesh out, and the mask that tells a scene of it.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include <glm/ext/vector_uint4_sized.hpp>

#include "support/models.hpp"

namespace support {

enum class Wrap { clamp, repeat, mirror };

/// It is in sRGB, its first row is at v = 0, and it is cut out wherever its alpha is below a half.
struct Texture {
    glm::ivec2 size;
    std::vector<glm::u8vec4> texels = {};
    std::array<Wrap, 2> wrap = {Wrap::clamp, Wrap::clamp};

    /// The texel that `GL_NEAREST` gives.
    [[nodiscard]] const glm::u8vec4& at(const glm::vec2& uv) const;
};

/// A `DrawStyle::mask` for a list of triangles with these texture coordinates. Its copies share their data.
std::function<bool(std::uint32_t, glm::vec2)> mask_of(std::shared_ptr<const Texture> texture,
                                                      const std::vector<glm::vec2>& uvs,
                                                      const std::vector<std::uint32_t>& indices);

}  // namespace support
