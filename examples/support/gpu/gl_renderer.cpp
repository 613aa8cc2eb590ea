#include <raypick/gpu/id_shaders.hpp>

#include "support/gpu/gl_renderer.hpp"

namespace support {
namespace {

constexpr const char* gl_vertex_source = R"(
layout(location = 0) in vec3 position;
layout(location = 0) uniform mat4 to_clip;
void main() { gl_Position = to_clip * vec4(position, 1); }
)";

constexpr const char* gl_fragment_source = R"(
layout(location = 4) uniform uint id;
out uvec4 texel;
void main() { texel = raypick_id_texel(id, uint(gl_PrimitiveID)); }
)";

void attach(GLuint program, GLenum stage, const char* library, const char* body) {
    const std::array sources{"#version 450\n", library, body};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, sources.data(), nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

}  // namespace

GlRenderer::GlRenderer() {
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    }
    const std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                       4,
                                       EGL_CONTEXT_MINOR_VERSION,
                                       5,
                                       EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                       EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                       EGL_NONE};
    if (display_ != EGL_NO_DISPLAY && eglInitialize(display_, nullptr, nullptr) != 0 &&
        eglBindAPI(EGL_OPENGL_API) != 0) {
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
    }
    if (context_ == EGL_NO_CONTEXT ||
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == 0) {
        throw NoDriver("there is no OpenGL 4.5 driver that runs without a window");
    }
    program_ = glCreateProgram();
    attach(program_, GL_VERTEX_SHADER, "", gl_vertex_source);
    attach(program_, GL_FRAGMENT_SHADER, raypick::glsl_id_texel, gl_fragment_source);
    glLinkProgram(program_);

    GLuint vertex_array = 0;
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glCreateBuffers(2, buffers_.data());
    glBindBuffer(GL_ARRAY_BUFFER, buffers_[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers_[1]);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(glm::vec3), nullptr);
    glCreateFramebuffers(1, &framebuffer_);
}

GlRenderer::~GlRenderer() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

std::string GlRenderer::name() {
    return std::string("OpenGL on ") + reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

int GlRenderer::subpixel_bits() {
    int bits = 0;
    glGetIntegerv(GL_SUBPIXEL_BITS, &bits);
    return bits;
}

GLuint GlRenderer::draw(const Frame& frame) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
    glDeleteRenderbuffers(2, attachments_.data());
    glCreateRenderbuffers(2, attachments_.data());
    glNamedRenderbufferStorage(attachments_[0], GL_RGBA32UI, frame.width, frame.height);
    glNamedRenderbufferStorage(attachments_[1], GL_DEPTH_COMPONENT32F, frame.width, frame.height);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, attachments_[0]);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, attachments_[1]);
    const std::array<GLuint, 4> background{};
    const float furthest = frame.greater_is_nearer ? 0 : 1;
    glClearBufferuiv(GL_COLOR, 0, background.data());
    glClearBufferfv(GL_DEPTH, 0, &furthest);

    glClipControl(frame.upper_left ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                  frame.zero_to_one ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glViewportIndexedfv(0, frame.viewport.data());
    glDepthRangef(frame.viewport[4], frame.viewport[5]);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(frame.greater_is_nearer ? GL_GREATER : GL_LESS);
    frame.cull_back ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
    glUseProgram(program_);
    for (const auto& [model, transform, id] : frame.draws) {
        const glm::mat4 to_clip = frame.view_projection * transform;
        glUniformMatrix4fv(0, 1, GL_FALSE, &to_clip[0].x);
        glUniform1ui(4, id);
        glFrontFace(glm::determinant(transform) < 0 ? GL_CW : GL_CCW);
        glNamedBufferData(buffers_[0], std::ssize(model->positions) * 12, model->positions.data(),
                          GL_STREAM_DRAW);
        glNamedBufferData(buffers_[1], std::ssize(model->indices) * 4, model->indices.data(), GL_STREAM_DRAW);
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(model->indices.size()), GL_UNSIGNED_INT, nullptr);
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
