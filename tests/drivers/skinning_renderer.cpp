#include "drivers/skinning_renderer.hpp"
#include "support/gpu/gl_program.hpp"

namespace skinning {
namespace {

constexpr const char* vertex_source = R"(#version 450
layout(location = 0) in vec3 rest_position;
layout(location = 0) uniform mat4 to_clip;
layout(location = 4) uniform ivec3 counts;  // of vertices, of morph targets and of sets of four joints
layout(std430, binding = 0) buffer A { vec4 offsets[]; };
layout(std430, binding = 1) buffer B { float morph_weights[]; };
layout(std430, binding = 2) buffer C { uvec4 joints[]; };
layout(std430, binding = 3) buffer D { vec4 weights[]; };
layout(std430, binding = 4) buffer E { mat4 palette[]; };
layout(std430, binding = 5) buffer F { vec4 clip_positions[]; };

void main() {
    vec3 position = rest_position;
    for (int target = 0; target < counts.y; ++target) {
        position += morph_weights[target] * offsets[target * counts.x + gl_VertexID].xyz;
    }
    mat4 skin = mat4(0);
    float sum = 0;
    for (int set = 0; set < counts.z; ++set) {
        uvec4 j = joints[set * counts.x + gl_VertexID];
        vec4 w = weights[set * counts.x + gl_VertexID];
        skin += w.x * palette[j.x] + w.y * palette[j.y] + w.z * palette[j.z] + w.w * palette[j.w];
        sum += w.x + w.y + w.z + w.w;
    }
    gl_Position = to_clip * ((sum > 0 ? skin / sum : mat4(1)) * vec4(position, 1));
    clip_positions[gl_VertexID] = gl_Position;
}
)";

constexpr const char* fragment_source = R"(#version 450
layout(location = 5) uniform uint id;
out uvec4 texel;
void main() { texel = uvec4(id, gl_PrimitiveID, 0, 0); }
)";

template <class Value>
void fill(GLuint buffer, const std::vector<Value>& values) {
    glNamedBufferData(buffer, static_cast<GLsizeiptr>(values.size() * sizeof(Value)), values.data(),
                      GL_STREAM_DRAW);
}

}  // namespace

Renderer::Renderer(support::GlRenderer& context)
    : context_(context), program_(support::link_program(vertex_source, fragment_source)) {
    glCreateBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
    glBindBuffer(GL_ARRAY_BUFFER, buffers_[6]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers_[7]);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(glm::vec3), nullptr);
}

void Renderer::load(const support::AssetMesh& mesh, const support::Instance& instance) {
    std::vector<glm::vec4> offsets;
    for (const std::vector<glm::vec3>& target : mesh.morph_targets) {
        for (const glm::vec3& offset : target) {
            offsets.emplace_back(offset, 0);
        }
    }
    support::Influences all;
    for (const support::Influences& set : mesh.influences) {
        all.joints.insert(all.joints.end(), set.joints.begin(), set.joints.end());
        all.weights.insert(all.weights.end(), set.weights.begin(), set.weights.end());
    }
    fill(buffers_[0], offsets);
    fill(buffers_[1], instance.morph_weights);
    fill(buffers_[2], all.joints);
    fill(buffers_[3], all.weights);
    fill(buffers_[4], instance.palette);
    fill(buffers_[5], std::vector(mesh.model.positions.size(), glm::vec4(0)));
    fill(buffers_[6], mesh.model.positions);
    fill(buffers_[7], mesh.model.indices);
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 6, buffers_.data());
    const glm::ivec3 counts(mesh.model.positions.size(), mesh.morph_targets.size(), mesh.influences.size());
    glUniform3iv(4, 1, &counts.x);
}

Drawing Renderer::render(const support::Asset& asset, const std::vector<Object>& objects,
                         const glm::mat4& world_to_clip, const glm::ivec2& size) {
    // An empty frame makes and clears the attachments, and sets the depth test.
    Drawing drawing{context_.render({size.x,
                                     size.y,
                                     {0, 0, static_cast<float>(size.x), static_cast<float>(size.y), 0, 1},
                                     world_to_clip}),
                    {}};
    glUseProgram(program_);
    for (GLuint id = 0; const auto& [instance, to_world] : objects) {
        const support::AssetMesh& mesh = asset.meshes[instance.mesh];
        load(mesh, instance);
        const glm::mat4 to_clip = world_to_clip * to_world;
        glUniformMatrix4fv(0, 1, GL_FALSE, &to_clip[0].x);
        glUniform1ui(5, ++id);
        (mesh.material.is_one_sided ? glEnable : glDisable)(GL_CULL_FACE);
        glFrontFace(glm::determinant(to_world) < 0 ? GL_CW : GL_CCW);
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(mesh.model.indices.size()), GL_UNSIGNED_INT,
                       nullptr);

        std::vector<glm::vec4>& written = drawing.clip_positions.emplace_back(mesh.model.positions.size());
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        glGetNamedBufferSubData(buffers_[5], 0, std::ssize(written) * 16, written.data());
    }
    glReadPixels(0, 0, size.x, size.y, GL_RGBA_INTEGER, GL_UNSIGNED_INT, drawing.pixels.ids.data());
    return drawing;
}

}  // namespace skinning
