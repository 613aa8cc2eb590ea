// Meshes with normals, and the shapes that the props are made of.
#pragma once

#include <memory>
#include <vector>

#include <glm/glm.hpp>

#include "support/models.hpp"

namespace editor {

/// A square picture in sRGB, which is cut out wherever its alpha is below a half.
struct Texture {
    static constexpr int side = 256;

    std::vector<glm::vec4> texels;

    /// The texel that `GL_NEAREST` and `GL_CLAMP_TO_EDGE` give.
    [[nodiscard]] const glm::vec4& at(const glm::vec2& uv) const {
        const glm::ivec2 texel = glm::clamp(glm::ivec2(uv * float{side}), 0, side - 1);
        return texels[static_cast<std::size_t>(texel.y * side + texel.x)];
    }
};

struct Mesh : support::Model {
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs = {};  ///< Empty unless it has a texture.
    std::shared_ptr<const Texture> texture = {};
};

/// Whether it has no holes, and so has an inside for a cap to show.
bool is_closed(const support::Model& model);

/// Both ends of each edge that is not inside one of the faces, which are given for each triangle.
std::vector<glm::vec3> wires_of(const support::Model& model, const std::vector<std::uint32_t>& faces);

/// Smooth, but for its creases.
Mesh with_normals(const support::Model& model);

/// Scaled so that its longest side is `size`, and standing on the origin. Throws if it has no size.
support::Model fitted(support::Model model, float size);

/// Turns a profile of (radius, y), listed from the bottom up, about the y axis.
support::Model lathe(const std::vector<glm::vec2>& profile);

/// A trefoil, about six units across.
support::Model knot();

// Both stand on the origin.
support::Model sphere(float radius);
support::Model torus(float radius, float tube_radius);

}  // namespace editor
