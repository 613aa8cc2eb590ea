// Draws IDs with OpenGL 4.5 and no window.
#pragma once

#include <string>

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include "support/gpu/frame.hpp"

namespace support {

/// Its context stays current for as long as it lives.
class GlRenderer {
public:
    /// Throws `NoDriver`.
    GlRenderer();
    ~GlRenderer();
    GlRenderer(const GlRenderer&) = delete;
    GlRenderer& operator=(const GlRenderer&) = delete;

    static auto load(const char* name) { return eglGetProcAddress(name); }
    [[nodiscard]] static std::string name();
    [[nodiscard]] static int subpixel_bits();

    /// Returns the framebuffer, whose attachments it has made afresh.
    GLuint draw(const Frame& frame);
    Pixels render(const Frame& frame);

private:
    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLContext context_ = EGL_NO_CONTEXT;
    GLuint program_ = 0;
    GLuint framebuffer_ = 0;
    std::array<GLuint, 2> attachments_{};
    std::array<GLuint, 2> buffers_{};
};

}  // namespace support
