#include <raypick/gpu/id_shaders.hpp>

#include "support/gpu/gl_program.hpp"
#include "support/gpu/gl_renderer.hpp"

namespace support {
namespace {

// OpenGL ES 3.0 has no `gl_PrimitiveID`. So the triangles are drawn without indices, and numbered from their
// vertices.
constexpr const char* gl_vertex_source = R"(
layout(location = 0) in vec3 position;
uniform mat4 to_clip;
flat out uint triangle;
void main() {
    gl_Position = to_clip * vec4(position, 1);
    triangle = uint(gl_VertexID / 3);
}
)";

constexpr const char* gl_fragment_source = R"(
uniform uint id;
flat in uint triangle;
out uvec4 texel;
void main() {
#ifdef GL_ES
    texel = raypick_id_texel(id, triangle);
#else
    texel = raypick_id_texel(id, uint(gl_PrimitiveID));
#endif
}
)";

}  // namespace

GlRenderer::GlRenderer(GlDialect dialect) : GlContext(dialect), dialect_(dialect) {
    const std::string version = dialect == GlDialect::es ? "#version 300 es\n" : "#version 450\n";
    program_ =
        link_program(version + gl_vertex_source, version + raypick::glsl_id_texel + gl_fragment_source);

    GLuint vertex_array = 0;
    GLuint buffer = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(glm::vec3), nullptr);
    glGenFramebuffers(1, &framebuffer_);
}

std::string GlRenderer::name() {
    const auto text = [](GLenum which) {
        return std::string(reinterpret_cast<const char*>(glGetString(which)));
    };
    return (text(GL_VERSION).starts_with("OpenGL") ? "" : "OpenGL ") + text(GL_VERSION) + " on " +
           text(GL_RENDERER);
}

int GlRenderer::subpixel_bits() {
    int bits = 0;
    glGetIntegerv(GL_SUBPIXEL_BITS, &bits);
    return bits;
}

GLuint GlRenderer::draw(const Frame& frame) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
    glDeleteRenderbuffers(2, attachments_.data());
    attachments_ = {
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA32UI, frame.width, frame.height),
        attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, frame.width, frame.height)};
    const std::array<GLuint, 4> background{};
    const float furthest = frame.greater_is_nearer ? 0 : 1;
    glClearBufferuiv(GL_COLOR, 0, background.data());
    glClearBufferfv(GL_DEPTH, 0, &furthest);

    if (dialect_ == GlDialect::desktop) {
#ifndef __EMSCRIPTEN__
        glClipControl(frame.upper_left ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                      frame.zero_to_one ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
#endif
    }
    const glm::ivec4 viewport(frame.viewport[0], frame.viewport[1], frame.viewport[2], frame.viewport[3]);
    glViewport(viewport.x, viewport.y, viewport.z, viewport.w);
    glDepthRangef(frame.viewport[4], frame.viewport[5]);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(frame.greater_is_nearer ? GL_GREATER : GL_LESS);
    frame.cull_back ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
    glUseProgram(program_);
    for (const Draw& each : frame.draws) {
        const glm::mat4 to_clip = frame.view_projection * each.transform;
        const std::vector<glm::vec3> corners = each.corners();
        glUniformMatrix4fv(glGetUniformLocation(program_, "to_clip"), 1, GL_FALSE, &to_clip[0].x);
        glUniform1ui(glGetUniformLocation(program_, "id"), each.id);
        glFrontFace(each.is_mirrored() ? GL_CW : GL_CCW);
        glBufferData(GL_ARRAY_BUFFER, std::ssize(corners) * 12, corners.data(), GL_STREAM_DRAW);
        glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size()));
    }
    return framebuffer_;
}

Pixels GlRenderer::render(const Frame& frame) {
    const auto count = static_cast<std::size_t>(frame.width * frame.height);
    Pixels pixels{std::vector<std::array<std::uint32_t, 4>>(count), std::vector<float>(count)};
    glBindFramebuffer(GL_READ_FRAMEBUFFER, draw(frame));
    glReadPixels(0, 0, frame.width, frame.height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, pixels.ids.data());
    glReadPixels(0, 0, frame.width, frame.height, GL_DEPTH_COMPONENT, GL_FLOAT, pixels.depths.data());
    return pixels;
}

}  // namespace support
