#include <glm/ext/scalar_constants.hpp>

#include "editor/cards.hpp"

namespace editor {
namespace {

template <class ColorAt>
std::shared_ptr<const support::Texture> paint(ColorAt color_at) {
    constexpr int side = 256;
    auto texture = std::make_shared<support::Texture>(support::Texture{{side, side}});
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const glm::vec4 color = color_at((glm::vec2(x, y) + 0.5F) / float{side});
            texture->texels.emplace_back(glm::round(255.0F * glm::clamp(color, 0.0F, 1.0F)));
        }
    }
    return texture;
}

/// The card shows the part of the texture from `first_uv` to `last_uv`.
void add_card(Mesh& mesh, const glm::vec3& corner, const glm::vec3& across, const glm::vec3& up,
              const glm::vec2& first_uv, const glm::vec2& last_uv) {
    for (const glm::vec2& at : {glm::vec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
        mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
        mesh.positions.push_back(corner + at.x * across + at.y * up);
        mesh.normals.push_back(glm::normalize(glm::cross(across, up)));
        mesh.uvs.push_back(glm::mix(first_uv, last_uv, at));
    }
}

/// The left half is a frond, and the right half is the trunk. Both grow along v.
glm::vec4 palm_color(const glm::vec2& uv) {
    const float off_middle = std::abs(4 * glm::fract(2 * uv.x) - 2) / 2;
    if (uv.x > 0.5F) {
        const float scale = glm::fract(11 * uv.y);
        return {glm::vec3(0.74F, 0.56F, 0.38F) * (0.8F + 0.2F * scale),
                off_middle < 0.7F - 0.35F * uv.y + 0.2F * scale ? 1 : 0};
    }
    const float reach = std::sin(glm::pi<float>() * (0.1F + 0.9F * uv.y));
    const bool is_leaflet = glm::fract(6 * uv.y - off_middle) < 0.7F - 0.45F * off_middle / reach;
    return {glm::mix(glm::vec3(0.3F, 0.56F, 0.12F), glm::vec3(0.06F, 0.36F, 0.12F), off_middle),
            off_middle < reach && (off_middle < 0.12F || is_leaflet) ? 1 : 0};
}

glm::vec4 sun_color(const glm::vec2& uv) {
    const glm::vec2 at = 2.0F * uv - 1.0F;
    const float radius = glm::length(at);
    const float off_ray = radius * std::abs(std::sin(4 * std::atan2(at.y, at.x))) / 4;
    const float off_sun =
        glm::min(radius - 0.34F, glm::max(off_ray - 0.06F, std::abs(radius - 0.65F) - 0.15F));
    return {glm::vec3(glm::mix(1.0F, 0.16F, glm::smoothstep(-0.04F, 0.04F, off_sun))), radius < 1 ? 1 : 0};
}

}  // namespace

Mesh palm() {
    constexpr int fronds = 6;
    constexpr int cards_in_frond = 4;
    const glm::vec3 crown(0, 2.6F, 0);
    Mesh mesh;
    mesh.texture = paint(palm_color);
    for (const glm::vec3& across : {glm::vec3(0.36F, 0, 0), {0, 0, 0.36F}}) {
        add_card(mesh, -across / 2.0F, across, crown, {0.5F, 0}, {1, 1});
    }
    for (int frond = 0; frond < fronds; ++frond) {
        const float angle = 2 * glm::pi<float>() * static_cast<float>(frond) / fronds;
        const glm::vec3 outward(std::sin(angle), 0, std::cos(angle));
        const glm::vec3 across = glm::cross(outward, glm::vec3(0, 1, 0));
        const auto rib = [&](float v) {
            return crown + 1.7F * v * outward + glm::vec3(0, v - 1.3F * v * v, 0);
        };
        for (int card = 0; card < cards_in_frond; ++card) {
            const float from = static_cast<float>(card) / cards_in_frond;
            const float to = static_cast<float>(card + 1) / cards_in_frond;
            add_card(mesh, rib(from) - across / 2.0F, across, rib(to) - rib(from), {0, from}, {0.5F, to});
        }
    }
    return mesh;
}

Mesh light_icon() {
    Mesh mesh;
    mesh.texture = paint(sun_color);
    add_card(mesh, {-0.5F, -0.5F, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0}, {1, 1});
    return mesh;
}

raypick::DrawStyle cut_out_style(const Mesh& cards) {
    return {.cull = raypick::Cull::none, .mask = mask_of(cards.texture, cards.uvs, cards.indices)};
}

}  // namespace editor
