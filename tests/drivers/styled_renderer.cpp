#include <algorithm>
#include <numeric>

#include "drivers/styled_renderer.hpp"
#include "drivers/styled_shaders.hpp"
#include "support/gpu/gl_program.hpp"

namespace styled {
namespace {

/// OpenGL may drop a point whose centre is outside the viewport. So points are drawn in a viewport that is
/// larger by this many pixels on each side, and the scissor cuts them.
constexpr int guard_band = 32;

GLuint link_program(const char* definitions) {
    return support::link_program(vertex_source,
                                 std::string("#version 450\n") + definitions + fragment_source);
}

/// Two positions for each vertex. The second is the end of the segment, and only a line uses it.
std::vector<std::array<glm::vec3, 2>> attributes_of(const Object& object) {
    const std::vector<glm::vec3>& positions = object.model.positions;
    std::vector<std::array<glm::vec3, 2>> attributes;
    for (const std::uint32_t index : object.model.indices) {
        attributes.push_back({positions[index]});
    }
    for (std::size_t i = 0; i < positions.size(); ++i) {
        if (object.topology == Topology::points) {
            attributes.push_back({positions[i]});
        } else if (object.topology == Topology::lines && i % 2 == 1) {
            attributes.insert(attributes.end(), 6, {positions[i - 1], positions[i]});
        }
    }
    return attributes;
}

/// One triangle that covers all of a stage's part of a plane, and faces the side that is cut away.
Object sheet_in(const rp::Plane<float>& plane) {
    const glm::vec3 across = 12.0F * glm::normalize(glm::cross(plane.normal, glm::vec3(0.1F, 1, 0.2F)));
    const glm::vec3 up = glm::cross(across, glm::normalize(plane.normal));
    return {
        {{plane.point - across - 0.6F * up, plane.point + across - 0.6F * up, plane.point + up}, {0, 1, 2}}};
}

}  // namespace

Renderer::Renderer()
    : plain_program_(link_program("")), log_depth_program_(link_program("#define LOG_DEPTH\n")) {
    GLuint vertex_array = 0;
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glCreateBuffers(1, &vertices_);
    glCreateBuffers(1, &feedback_);
    glBindVertexBuffer(0, vertices_, 0, 2 * sizeof(glm::vec3));
    for (GLuint attribute = 0; attribute < 2; ++attribute) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribFormat(attribute, 3, GL_FLOAT, GL_FALSE, attribute * GLuint{sizeof(glm::vec3)});
        glVertexAttribBinding(attribute, 0);
    }
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glCreateRenderbuffers(2, attachments_.data());
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_CLIP_DISTANCE1);
}

Drawing Renderer::render(const Stage& stage, const View& view) {
    begin_frame(stage, view);
    const auto pass_of = [&stage](std::uint32_t id) {
        const rp::DrawStyle& style = stage.objects[id - 1].style;
        return std::pair(style.depth_test, style.order);
    };
    std::vector<std::uint32_t> ids(stage.objects.size());
    std::iota(ids.begin(), ids.end(), 1U);
    std::stable_sort(ids.begin(), ids.end(), [&](auto a, auto b) { return pass_of(a) < pass_of(b); });

    Drawing drawing;
    for (auto first = ids.begin(); first != ids.end();) {
        const auto pass = pass_of(*first);
        const auto last = std::find_if(first, ids.end(), [&](auto id) { return pass_of(id) != pass; });
        const bool is_overlay = pass.first == rp::DepthTest::always;
        // A lone overlay needs no depth test. Several of one order share a depth buffer of their own.
        (is_overlay && last - first == 1 ? glDisable : glEnable)(GL_DEPTH_TEST);
        if (is_overlay && last - first > 1) {
            glClear(GL_DEPTH_BUFFER_BIT);
        }
        const bool is_offset = !is_overlay && stage.layering == Layering::polygon_offset;
        const float steps = is_offset ? static_cast<float>(-pass.second) : 0;
        glPolygonOffset(steps * offset_factor, steps * offset_units);
        for (; first != last; ++first) {
            draw_object(stage, view, *first, drawing.calls);
        }
    }
    drawing.texels.resize(static_cast<std::size_t>(view.framebuffer.x * view.framebuffer.y));
    glReadPixels(0, 0, view.framebuffer.x, view.framebuffer.y, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                 drawing.texels.data());
    return drawing;
}

void Renderer::begin_frame(const Stage& stage, const View& view) {
    glNamedRenderbufferStorage(attachments_[0], GL_RGBA32UI, view.framebuffer.x, view.framebuffer.y);
    glNamedRenderbufferStorage(attachments_[1], GL_DEPTH32F_STENCIL8, view.framebuffer.x, view.framebuffer.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, attachments_[0]);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, attachments_[1]);
    glDisable(GL_SCISSOR_TEST);
    glClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{}.data());
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(view.viewport[0], view.viewport[1], view.viewport[2], view.viewport[3]);
    glDepthFunc(stage.layering == Layering::less_or_equal ? GL_LEQUAL : GL_LESS);

    program_ = stage.log_depth && view.is_perspective() ? log_depth_program_ : plain_program_;
    glUseProgram(program_);
    const rp::LogDepth log = stage.log_depth.value_or(rp::LogDepth{});
    const glm::vec3 log_terms(log.far_distance, log.scale, log.offset);
    glUniform3fv(uniform("log_depth"), 1, &log_terms.x);
    glUniformMatrix4fv(uniform("view"), 1, GL_FALSE, &view.view[0].x);
    glUniformMatrix4fv(uniform("projection"), 1, GL_FALSE, &view.projection[0].x);
    const glm::vec2 size(view.viewport[2], view.viewport[3]);
    glUniform2fv(uniform("viewport_size"), 1, &size.x);
}

/// An unwanted section becomes a plane that keeps everything. Disabling it would not do, since llvmpipe clips
/// by every distance that a shader writes once none is enabled.
void Renderer::use_sections(const Stage& stage, const std::function<bool(std::size_t)>& is_wanted) {
    std::array<glm::vec4, max_sections> equations{};
    equations.fill({0, 0, 0, 1});
    for (std::size_t i = 0; i < stage.sections.size(); ++i) {
        if (const rp::Plane<float>& plane = stage.sections[i]; is_wanted(i)) {
            equations.at(i) = glm::vec4(plane.normal, -glm::dot(plane.normal, plane.point));
        }
    }
    glUniform4fv(uniform("sections"), max_sections, &equations[0].x);
}

void Renderer::draw_object(const Stage& stage, const View& view, std::uint32_t id, std::vector<Call>& calls) {
    const Object& object = stage.objects[id - 1];
    const rp::DrawStyle& style = object.style;
    const rp::Cull cull =
        object.topology == Topology::triangles ? style.cull.value_or(stage.cull) : rp::Cull::none;
    const bool flips_winding = glm::determinant(object.transform) < 0 &&
                               style.billboard == rp::Billboard::none &&
                               style.mirroring == rp::Mirroring::keeps_front;
    calls.push_back({id, {}, cull, flips_winding ? rp::Winding::clockwise : rp::Winding::counter_clockwise});
    use_sections(stage, [](std::size_t) { return true; });
    draw(object, view, calls.back());
    for (std::size_t section = 0; style.capped && section < stage.sections.size(); ++section) {
        calls.push_back({id, section, cull});
        draw_cap(stage, view, calls.back());
    }
}

void Renderer::draw_cap(const Stage& stage, const View& view, Call& call) {
    const std::size_t section = call.cap_of.value_or(0);
    // Where the front and back faces that this plane leaves do not cancel, the plane is inside the object.
    use_sections(stage, [section](std::size_t i) { return i == section; });
    glClear(GL_STENCIL_BUFFER_BIT);
    glEnable(GL_STENCIL_TEST);
    glEnable(GL_DEPTH_CLAMP);
    glDisable(GL_CULL_FACE);
    glStencilFunc(GL_NEVER, 0, 0xFF);
    glStencilOpSeparate(GL_BACK, GL_INCR_WRAP, GL_KEEP, GL_KEEP);
    glStencilOpSeparate(GL_FRONT, GL_DECR_WRAP, GL_KEEP, GL_KEEP);
    const Object& object = stage.objects[call.id - 1];
    glDrawArrays(GL_TRIANGLES, 0, load({object.model, object.transform}, view));
    glDisable(GL_DEPTH_CLAMP);

    use_sections(stage, [section](std::size_t i) { return i != section; });
    glStencilFunc(GL_NOTEQUAL, 0, 0xFF);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    draw(sheet_in(stage.sections[section]), view, call);
    glDisable(GL_STENCIL_TEST);
}

GLsizei Renderer::load(const Object& object, const View& view) {
    const rp::DrawStyle& style = object.style;
    glUniformMatrix4fv(uniform("model"), 1, GL_FALSE, &object.transform[0].x);
    glUniform1i(uniform("topology"), static_cast<GLint>(object.topology));
    glUniform1i(uniform("billboard"), static_cast<GLint>(style.billboard));
    glUniform1i(uniform("point_units"), static_cast<GLint>(style.point_units));
    glUniform1i(uniform("point_shape"), static_cast<GLint>(style.point_shape));
    glUniform1i(uniform("has_mask"), style.mask ? 1 : 0);
    glUniform1f(uniform("pixels_per_unit"), static_cast<float>(style.pixels_per_unit));
    glUniform1f(uniform("point_size"), static_cast<float>(style.point_size));
    glUniform1f(uniform("line_width"), static_cast<float>(style.line_width));

    const int margin = object.topology == Topology::points ? guard_band : 0;
    const glm::ivec4 grown = view.viewport + margin * glm::ivec4(-1, -1, 2, 2);
    glViewport(grown[0], grown[1], grown[2], grown[3]);
    const glm::vec2 scale = glm::vec2(view.viewport[2], view.viewport[3]) / glm::vec2(grown[2], grown[3]);
    glUniform2fv(uniform("guard_band_scale"), 1, &scale.x);

    const auto attributes = attributes_of(object);
    glNamedBufferData(vertices_, std::ssize(attributes) * GLsizeiptr{sizeof(attributes[0])},
                      attributes.data(), GL_STREAM_DRAW);
    return static_cast<GLsizei>(attributes.size());
}

void Renderer::draw(const Object& object, const View& view, Call& call) {
    const GLsizei count = load(object, view);
    glUniform1i(uniform("id"), static_cast<GLint>(call.id));
    glUniform1i(uniform("is_cap"), call.cap_of ? 1 : 0);
    (call.cull == rp::Cull::none ? glDisable : glEnable)(GL_CULL_FACE);
    glCullFace(call.cull == rp::Cull::front ? GL_FRONT : GL_BACK);
    glFrontFace(call.front == rp::Winding::clockwise ? GL_CW : GL_CCW);

    const GLenum mode = object.topology == Topology::points ? GL_POINTS : GL_TRIANGLES;
    const GLsizeiptr bytes = count * GLsizeiptr{sizeof(Vertex)};
    glNamedBufferData(feedback_, bytes, nullptr, GL_STREAM_READ);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, feedback_);
    glBeginTransformFeedback(mode);
    glDrawArrays(mode, 0, count);
    glEndTransformFeedback();
    call.vertices.resize(static_cast<std::size_t>(count));
    glGetNamedBufferSubData(feedback_, 0, bytes, call.vertices.data());
}

}  // namespace styled
