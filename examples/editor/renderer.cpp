#include <string>
#include <utility>

#include <raypick/gpu/id_shaders.hpp>

#include "editor/renderer.hpp"
#include "editor/shaders.hpp"
#include "support/gpu/gl_program.hpp"

namespace editor {
namespace {

constexpr int shadow_side = 1024;
const glm::vec3 orange(1, 0.62F, 0.15F);
const glm::vec3 toward_sun = glm::normalize(glm::vec3(-0.6F, 0.85F, 0.5F));
const glm::mat4 world_to_shadow = glm::ortho(-10.0F, 10.0F, -10.0F, 10.0F, -20.0F, 20.0F) *
                                  glm::lookAt(toward_sun, glm::vec3(0), glm::vec3(0, 1, 0));

GLuint link_program(const std::string& fragment) {
    const std::string version = "#version 330 core\n";
    return support::link_program(version + shaders::vertex, version + shaders::cut_out + fragment);
}

glm::mat4 moved_to(const glm::vec3& position) {
    return glm::translate(glm::mat4(1), position);
}

/// An icon is turned and scaled as its `Billboard::screen` and `pixels_per_unit` say.
glm::mat4 placement(const View& view, const Body& body) {
    if (!body.is_light()) {
        return body.to_world();
    }
    const float pixel = view.camera.pixel_size(body.position).value_or(0);
    return moved_to(body.position) *
           glm::mat4(view.axes * pixel * static_cast<float>(body.style.pixels_per_unit));
}

/// Whether a box has corners on both sides of the plane at `z`, once it is transformed.
bool crosses(const rp::Aabb<float>& box, const glm::mat4& to_world, float z) {
    const glm::vec3 row(to_world[0].z, to_world[1].z, to_world[2].z);
    return std::abs(glm::dot(row, box.center()) + to_world[3].z - z) <
           glm::dot(glm::abs(row), box.size()) / 2;
}

void set_culling(bool culls_back) {
    (culls_back ? glEnable : glDisable)(GL_CULL_FACE);
}

rp::PixelRect viewport_of(const View& view) {
    const rp::Viewport& port = *view.camera.screen().viewport;
    const glm::ivec4 whole(port.x, port.y, port.width, port.height);
    return {{whole.x, whole.y}, whole.z, whole.w};
}

/// Clears depth and stencil in `scissor`, and draws nowhere else.
void begin_pass(GLuint framebuffer, const rp::PixelRect& viewport, const rp::PixelRect& scissor) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(viewport.first.x, viewport.first.y, viewport.width, viewport.height);
    glScissor(scissor.first.x, scissor.first.y, scissor.width, scissor.height);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

}  // namespace

Renderer::Renderer(const World& world)
    : world_(world),
      prop_program_(link_program(std::string(shaders::lighting) + shaders::prop)),
      ground_program_(link_program(std::string(shaders::lighting) + shaders::ground)),
      plain_program_(link_program(shaders::plain)),
      id_program_(link_program(std::string(rp::glsl_id_texel) + shaders::ids)) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_SCISSOR_TEST);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glGenFramebuffers(1, &id_framebuffer_);
    glGenRenderbuffers(2, id_attachments_.data());
    uploads_.fill(with_normals(support::quad({-500, -500, 0}, {1000, 0, 0}, {0, 1000, 0})), section_square_);

    GLuint shadows = 0;
    glGenTextures(1, &shadows);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, shadows);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, shadow_side, shadow_side, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glActiveTexture(GL_TEXTURE0);
    glGenFramebuffers(1, &shadow_framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer_);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, shadows, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

void Renderer::draw(const View& view, const Highlights& highlights) {
    if (std::exchange(shadow_revision_, world_.revision()) != world_.revision()) {
        draw_shadows();
    }
    begin_pass(0, viewport_of(view), viewport_of(view));
    glClearColor(0.13F, 0.15F, 0.2F, 1);
    glClear(GL_COLOR_BUFFER_BIT);

    use(ground_program_, view.world_to_clip);
    const auto& [center, radius] = highlights.brush;
    glUniform4f(uniform("brush"), center.x, center.y, center.z, radius);
    for (const Body& body : world_.bodies()) {
        if (body.layer == ground_layer) {
            draw_body(view, body);
        }
    }
    for (const Body& body : world_.bodies()) {
        if (body.layer == prop_layer && !highlights.selected.contains(body.object)) {
            draw_prop(view, body, highlights);
        }
    }

    // What is selected goes over its own outline, and shows faintly through whatever else hides it.
    for (const rp::ObjectId prop : highlights.selected) {
        draw_silhouette(view, world_.body(prop), {orange, 1}, view.pixels(2.5F));
        glDisable(GL_DEPTH_TEST);
        draw_silhouette(view, world_.body(prop), {orange, 0.25F}, 0);
        glEnable(GL_DEPTH_TEST);
        draw_prop(view, world_.body(prop), highlights);
    }
    if (highlights.mode != Mode::object) {
        draw_parts(view, highlights);
    }
    // Dear ImGui's shader writes no clip distance.
    glDisable(GL_CLIP_DISTANCE0);
}

GLuint Renderer::draw_ids(const View& view, const rp::PixelRect& rect, const IdOf& id_of) {
    // Never multisampled, and always of the size that the camera was told.
    const rp::Size size = view.camera.screen().framebuffer;
    if (std::exchange(id_size_, size) != size) {
        const auto attach = [&size](GLuint buffer, GLenum format, GLenum attachment) {
            glBindRenderbuffer(GL_RENDERBUFFER, buffer);
            glRenderbufferStorage(GL_RENDERBUFFER, format, static_cast<GLsizei>(size.width),
                                  static_cast<GLsizei>(size.height));
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
        };
        glBindFramebuffer(GL_FRAMEBUFFER, id_framebuffer_);
        attach(id_attachments_[0], GL_RGBA32UI, GL_COLOR_ATTACHMENT0);
        attach(id_attachments_[1], GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_ATTACHMENT);
    }
    begin_pass(id_framebuffer_, viewport_of(view), rect);
    const std::array<GLuint, 4> background{};
    glClearBufferuiv(GL_COLOR, 0, background.data());
    use(id_program_, view.world_to_clip);
    for (const Body& body : world_.bodies()) {
        if (const auto id = id_of(body)) {
            glUniform1ui(uniform("id"), *id);
            draw_body(view, body);
        }
    }
    ++id_passes_;
    return id_framebuffer_;
}

void Renderer::draw_shadows() {
    const rp::PixelRect all{{0, 0}, shadow_side, shadow_side};
    begin_pass(shadow_framebuffer_, all, all);
    use(plain_program_, world_to_shadow);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2.5F, 0);
    for (const Body& body : world_.bodies()) {
        if (!body.is_light() && body.geometry->mesh.primitive == support::Primitive::triangle) {
            draw_mesh(uploads_.of(*body.geometry), body.to_world());
        }
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void Renderer::use(GLuint program, const glm::mat4& world_to_clip) {
    glUseProgram(program_ = program);
    glUniformMatrix4fv(uniform("world_to_clip"), 1, GL_FALSE, &world_to_clip[0].x);
    glUniformMatrix4fv(uniform("world_to_shadow"), 1, GL_FALSE, &world_to_shadow[0].x);
    glUniform3fv(uniform("toward_sun"), 1, &toward_sun.x);
    glUniform2f(uniform("spread"), 0, 0);
    glUniform1i(uniform("shadows"), 1);
    set_lights();
    set_clipping(world_.sections());
    glEnable(GL_CLIP_DISTANCE0);
}

/// With no section it keeps everything, because llvmpipe clips by a distance even while that is disabled.
void Renderer::set_clipping(const std::vector<rp::Plane<float>>& sections) {
    const glm::vec4 plane =
        sections.empty() ? glm::vec4(0, 0, 0, 1)
                         : glm::vec4(sections[0].normal, -glm::dot(sections[0].normal, sections[0].point));
    glUniform4fv(uniform("section"), 1, &plane.x);
}

void Renderer::set_lights() {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> colors;
    for (const Body& body : world_.bodies()) {
        if (body.is_light()) {
            positions.push_back(body.position);
            colors.push_back(body.color);
        }
    }
    glUniform3fv(uniform("light_positions"), static_cast<GLsizei>(positions.size()), &positions.at(0).x);
    glUniform3fv(uniform("light_colors"), static_cast<GLsizei>(colors.size()), &colors.at(0).x);
}

void Renderer::set_transform(const glm::mat4& local_to_world) {
    const glm::dmat3 axes(local_to_world);
    const double volume = glm::determinant(axes);
    const glm::mat3 for_normals(glm::transpose(glm::inverse(axes)) * std::cbrt(std::abs(volume)));
    glUniformMatrix4fv(uniform("local_to_world"), 1, GL_FALSE, &local_to_world[0].x);
    glUniformMatrix3fv(uniform("normal_to_world"), 1, GL_FALSE, &for_normals[0].x);
    // A mirrored body keeps its outside as its front, as glTF requires and as the scene takes it.
    glFrontFace(volume < 0 ? GL_CW : GL_CCW);
}

void Renderer::draw_mesh(const Upload& upload, const glm::mat4& local_to_world, int instances) {
    glBindVertexArray(upload.vertex_array);
    glBindTexture(GL_TEXTURE_2D, upload.texture);
    glUniform1i(uniform("has_picture"), upload.texture != 0 ? 1 : 0);
    set_transform(local_to_world);
    glDrawElementsInstanced(upload.primitive, upload.index_count, GL_UNSIGNED_INT, nullptr, instances);
}

void Renderer::draw_body(const View& view, const Body& body, int instances) {
    const Upload& upload = uploads_.of(*body.geometry);
    // The ground is closed until a section opens it.
    set_culling(body.layer == ground_layer ? world_.sections().empty() : body.style.cull == rp::Cull::back);
    if (upload.primitive == GL_POINTS) {
        glPointSize(static_cast<float>(body.style.point_size));
    }
    draw_mesh(upload, placement(view, body), instances);
    set_culling(false);
    for (const rp::Plane<float>& section : world_.sections()) {
        if (body.style.capped && crosses(upload.bounds, body.to_world(), section.point.z)) {
            draw_cap(body, section, instances);
        }
    }
}

/// It uses the program that the body was drawn with, so a cap has the body's colour, outline and ID.
void Renderer::draw_cap(const Body& body, const rp::Plane<float>& section, int instances) {
    // The plane is inside the body wherever the clipped mesh has unequal numbers of back and front faces.
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_NEVER, 0, 0xFF);
    glStencilOpSeparate(GL_BACK, GL_INCR_WRAP, GL_KEEP, GL_KEEP);
    glStencilOpSeparate(GL_FRONT, GL_DECR_WRAP, GL_KEEP, GL_KEEP);
    draw_mesh(uploads_.of(*body.geometry), body.to_world(), instances);

    // Every cap is part of the same square, so their depths tie exactly until the order offsets them.
    glStencilFunc(GL_NOTEQUAL, 0, 0xFF);
    glStencilOp(GL_ZERO, GL_ZERO, GL_ZERO);
    set_clipping({});
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(0, -2 * static_cast<float>(body.style.order));
    glUniform2f(uniform("spread"), 0, 0);
    set_culling(body.style.cull == rp::Cull::back);
    draw_mesh(section_square_, moved_to(section.point));
    set_culling(false);
    // A square that is culled has zeroed nothing.
    if (body.style.cull == rp::Cull::back) {
        glClear(GL_STENCIL_BUFFER_BIT);
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    set_clipping({section});
    glDisable(GL_STENCIL_TEST);
}

void Renderer::draw_prop(const View& view, const Body& body, const Highlights& highlights) {
    use(prop_program_, view.world_to_clip);
    glUniform3fv(uniform("color"), 1, &body.color.x);
    glUniform3fv(uniform("toward_eye"), 1, &view.toward_eye().x);
    glUniform1f(uniform("glow"), body.object == highlights.hovered ? 0.3F : 0);
    glUniform1i(uniform("is_light"), body.is_light() ? 1 : 0);
    draw_body(view, body);
}

/// `spread` is how many pixels six instances reach past what is drawn.
void Renderer::use_blending(const View& view, const glm::vec4& color, float spread) {
    const glm::vec2 in_ndc = 2 * spread / glm::vec2(viewport_of(view).width, viewport_of(view).height);
    use(plain_program_, view.world_to_clip);
    glUniform4fv(uniform("color"), 1, &color.x);
    glUniform2fv(uniform("spread"), 1, &in_ndc.x);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
}

void Renderer::draw_silhouette(const View& view, const Body& body, const glm::vec4& color, float spread) {
    use_blending(view, color, spread);
    draw_body(view, body, spread > 0 ? 6 : 1);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

void Renderer::draw_parts(const View& view, const Highlights& highlights) {
    const auto draw = [&](GLenum primitive, const std::vector<glm::vec3>& corners, const glm::mat4& to_world,
                          const glm::vec4& color, float spread) {
        use_blending(view, color, spread);
        uploads_.fill({{corners, {}}, {}}, marks_);
        // They are lifted towards the eye, or the surface that they lie on would hide half of them.
        const glm::vec3 first = corners.empty() ? glm::vec4(0) : to_world * glm::vec4(corners[0], 1);
        set_transform(moved_to(3 * view.camera.pixel_size(first).value_or(0) * view.toward_eye()) * to_world);
        glUniform1i(uniform("has_picture"), 0);
        glDrawArraysInstanced(primitive, 0, static_cast<GLsizei>(corners.size()), spread > 0 ? 6 : 1);
    };
    const glm::vec4 ink(0.05F, 0.05F, 0.1F, 0.3F);
    glPointSize(view.pixels(2));
    for (const Body& body : world_.bodies()) {
        draw(GL_LINES, body.geometry->wires, body.to_world(), ink, 0);
        if (highlights.mode == Mode::vertex) {
            draw(GL_POINTS, body.geometry->model.positions, body.to_world(), {glm::vec3(ink), 0.7F}, 0);
        }
    }
    const bool are_faces = highlights.mode == Mode::face;
    const GLenum primitive =
        are_faces ? GL_TRIANGLES : (highlights.mode == Mode::edge ? GL_LINES : GL_POINTS);
    const float spread = are_faces ? 0 : view.pixels(1);
    glPointSize(view.pixels(4));
    draw(primitive, highlights.selected_parts, glm::mat4(1), {orange, 0.85F}, spread);
    draw(primitive, highlights.hovered_part, glm::mat4(1), {1, 1, 1, 0.45F}, spread);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

}  // namespace editor
