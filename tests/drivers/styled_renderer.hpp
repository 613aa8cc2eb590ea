// Draws styles as a renderer would, with OpenGL's state and shaders and none of the library's code.
#pragma once

#include <functional>

#include <epoxy/gl.h>

#include "drivers/styled_frame.hpp"

namespace styled {

/// It needs a current context that draws nothing else. Its objects go when that context does.
class Renderer {
public:
    Renderer();

    Drawing render(const Stage& stage, const View& view);

private:
    void begin_frame(const Stage& stage, const View& view);
    void use_sections(const Stage& stage, const std::function<bool(std::size_t)>& is_wanted);
    void draw_object(const Stage& stage, const View& view, std::uint32_t id, std::vector<Call>& calls);
    void draw_cap(const Stage& stage, const View& view, Call& call);
    /// Sets the uniforms and the vertices for an object, and returns how many vertices there are.
    GLsizei load(const Object& object, const View& view);
    /// Draws an object, and keeps in `call` what the vertex shader wrote.
    void draw(const Object& object, const View& view, Call& call);
    [[nodiscard]] GLint uniform(const char* name) const { return glGetUniformLocation(program_, name); }

    GLuint plain_program_;
    GLuint log_depth_program_;
    GLuint program_ = 0;
    GLuint vertices_ = 0;
    GLuint feedback_ = 0;
    std::array<GLuint, 2> attachments_{};
};

}  // namespace styled
