// The meshes and textures that OpenGL has been given.
#pragma once

#include <array>
#include <map>

#include <epoxy/gl.h>

#include "editor/world.hpp"

namespace editor {

struct Upload {
    GLuint vertex_array = 0;
    std::array<GLuint, 4> buffers = {};
    GLuint texture = 0;
    GLenum primitive = GL_TRIANGLES;
    GLsizei index_count = 0;
    rp::Aabb<float> bounds = {};
    int revision = -1;
};

/// Bodies that share a geometry or a texture share its upload. Both must outlive this.
class Uploads {
public:
    /// It uploads the mesh again if that has changed.
    const Upload& of(const Geometry& geometry);

    /// Leaves the vertex array bound.
    void fill(const Mesh& mesh, Upload& upload);

private:
    std::map<const Geometry*, Upload> meshes_;
    std::map<const support::Texture*, GLuint> textures_;
};

}  // namespace editor
