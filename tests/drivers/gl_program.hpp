#pragma once

#include <array>
#include <string>

#include <epoxy/gl.h>

#include "support/catch.hpp"

namespace test {

/// If it does not link, the test fails with the compiler's words.
inline GLuint link_program(const std::string& vertex_source, const std::string& fragment_source) {
    const GLuint program = glCreateProgram();
    const auto add = [program](GLenum kind, const std::string& source) {
        const GLuint shader = glCreateShader(kind);
        const char* text = source.c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        std::array<char, 2048> complaint{};
        glGetShaderInfoLog(shader, complaint.size(), nullptr, complaint.data());
        UNSCOPED_INFO(complaint.data());
        glAttachShader(program, shader);
    };
    add(GL_VERTEX_SHADER, vertex_source);
    add(GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    GLint status = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &status);
    REQUIRE(status == GL_TRUE);
    return program;
}

}  // namespace test
