// Draws IDs with OpenGL, OpenGL ES or WebGL, and no window.
#pragma once

#include <string>

#include "support/gpu/frame.hpp"
#include "support/gpu/gl_context.hpp"

namespace support {

class GlRenderer : public GlContext {
public:
    /// Throws `NoDriver`.
    explicit GlRenderer(GlDialect dialect = GlDialect::desktop);

    [[nodiscard]] static std::string name();
    [[nodiscard]] static int subpixel_bits();

    /// Returns the framebuffer, whose attachments it has made afresh.
    GLuint draw(const Frame& frame);
    /// OpenGL ES cannot read a depth buffer, so this is for the desktop alone.
    Pixels render(const Frame& frame);

private:
    GlDialect dialect_;
    GLuint program_ = 0;
    GLuint framebuffer_ = 0;
    std::array<GLuint, 2> attachments_{};
};

}  // namespace support
