// Morphs and skins in a vertex shader, with none of the library's code.
#pragma once

#include "support/gpu/gl_renderer.hpp"
#include "support/instances.hpp"

namespace skinning {

struct Object {
    support::Instance instance;
    glm::mat4 to_world;
};

struct Drawing {
    /// An object's ID is its place in the list, plus one.
    support::Pixels pixels;
    std::vector<std::vector<glm::vec4>> clip_positions;  ///< What the shader made of each object's vertices.
};

class Renderer {
public:
    /// It draws in that renderer's framebuffer, and its objects go when that renderer's context does.
    explicit Renderer(support::GlRenderer& context);

    Drawing render(const support::Asset& asset, const std::vector<Object>& objects,
                   const glm::mat4& world_to_clip, const glm::ivec2& size);

private:
    void load(const support::AssetMesh& mesh, const support::Instance& instance);

    support::GlRenderer& context_;
    GLuint program_;
    std::array<GLuint, 8> buffers_{};
};

}  // namespace skinning
