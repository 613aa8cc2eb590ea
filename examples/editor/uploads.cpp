#include <utility>

#include "editor/uploads.hpp"

namespace editor {
namespace {

template <class Value>
void fill_buffer(GLenum target, GLuint buffer, const std::vector<Value>& values) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(values.size() * sizeof(Value)), values.data(),
                 GL_STATIC_DRAW);
}

template <class Vector>
void fill_attribute(GLuint slot, GLuint buffer, const std::vector<Vector>& values) {
    if (!values.empty()) {
        fill_buffer(GL_ARRAY_BUFFER, buffer, values);
        glVertexAttribPointer(slot, Vector::length(), GL_FLOAT, GL_FALSE, sizeof(Vector), nullptr);
        glEnableVertexAttribArray(slot);
    }
}

GLuint upload_texture(const support::Texture& texture) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texture.size.x, texture.size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texture.texels.data());
    // The mask reads the nearest texel, so any other filter would draw a different outline.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    constexpr std::array<GLint, 3> by_wrap{GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, by_wrap[static_cast<std::size_t>(texture.wrap[0])]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, by_wrap[static_cast<std::size_t>(texture.wrap[1])]);
    return name;
}

}  // namespace

const Upload& Uploads::of(const Geometry& geometry) {
    Upload& upload = meshes_[&geometry];
    if (std::exchange(upload.revision, geometry.revision) != geometry.revision) {
        fill(geometry.mesh, upload);
    }
    return upload;
}

void Uploads::fill(const Mesh& mesh, Upload& upload) {
    if (upload.vertex_array == 0) {
        glGenVertexArrays(1, &upload.vertex_array);
        glGenBuffers(4, upload.buffers.data());
    }
    glBindVertexArray(upload.vertex_array);
    fill_attribute(0, upload.buffers[0], mesh.positions);
    fill_attribute(1, upload.buffers[1], mesh.normals);
    fill_attribute(2, upload.buffers[2], mesh.uvs);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, upload.buffers[3], mesh.indices);
    constexpr std::array<GLenum, 3> by_corners{GL_POINTS, GL_LINES, GL_TRIANGLES};
    upload.primitive = by_corners[static_cast<std::size_t>(mesh.primitive) - 1];
    upload.index_count = static_cast<GLsizei>(mesh.indices.size());
    upload.bounds = mesh.bounds();
    if (mesh.texture) {
        GLuint& texture = textures_[mesh.texture.get()];
        upload.texture = texture = texture != 0 ? texture : upload_texture(*mesh.texture);
    }
}

}  // namespace editor
