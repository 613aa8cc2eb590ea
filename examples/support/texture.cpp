#include <cmath>

#include "support/texture.hpp"

namespace support {
namespace {

std::size_t texel_along(float coordinate, int size, Wrap wrap) {
    if (wrap == Wrap::repeat) {
        coordinate = glm::fract(coordinate);
    } else if (wrap == Wrap::mirror) {
        coordinate = 1 - std::abs(1 - 2 * glm::fract(coordinate / 2));
    }
    // These two also turn a NaN into zero.
    const auto side = static_cast<float>(size);
    return static_cast<std::size_t>(std::fmin(std::fmax(coordinate * side, 0.0F), side - 1));
}

}  // namespace

const glm::u8vec4& Texture::at(const glm::vec2& uv) const {
    return texels[texel_along(uv.y, size.y, wrap[1]) * static_cast<std::size_t>(size.x) +
                  texel_along(uv.x, size.x, wrap[0])];
}

std::function<bool(std::uint32_t, glm::vec2)> mask_of(std::shared_ptr<const Texture> texture,
                                                      const std::vector<glm::vec2>& uvs,
                                                      const std::vector<std::uint32_t>& indices) {
    const auto corners = std::make_shared<std::vector<glm::vec2>>();
    for (const std::uint32_t index : indices) {
        corners->push_back(uvs[index]);
    }
    return [texture = std::move(texture), corners](std::uint32_t triangle, glm::vec2 weights) {
        const glm::vec2* uv = &(*corners)[3 * std::size_t{triangle}];
        return texture->at((1 - weights.x - weights.y) * uv[0] + weights.x * uv[1] + weights.y * uv[2]).w >=
               128;
    };
}

}  // namespace support
