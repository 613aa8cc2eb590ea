// Makes OpenGL's programs and attachments.
#pragma once

#include <array>
#include <stdexcept>
#include <string>

#include "support/gpu/gl_context.hpp"

namespace support {

/// Throws with the compiler's words if it does not link.
inline GLuint link_program(const std::string& vertex_source, const std::string& fragment_source) {
    const GLuint program = glCreateProgram();
    std::string complaints;
    std::array<char, 2048> log{};
    const auto add = [&](GLenum stage, const std::string& source) {
        const GLuint shader = glCreateShader(stage);
        const char* text = source.c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        complaints += log.data();
        glAttachShader(program, shader);
        glDeleteShader(shader);
    };
    add(GL_VERTEX_SHADER, vertex_source);
    add(GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    GLint status = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &status);
    if (status == GL_FALSE) {
        glGetProgramInfoLog(program, log.size(), nullptr, log.data());
        throw std::runtime_error("a shader did not build: " + complaints + log.data());
    }
    return program;
}

/// Makes a renderbuffer, and attaches it to the framebuffer that is bound for drawing.
inline GLuint attach_renderbuffer(GLenum attachment, GLenum format, int width, int height, int samples = 0) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

}  // namespace support
