#include <raypick/gpu/id_shaders.hpp>

#include "drivers/drivers.hpp"

RAYPICK_TEST_BACKEND(test::OpenGl, "OpenGL", "[opengl]")

TEST_CASE("OpenGL: an attachment that cannot be read as IDs is refused", "[opengl]") {
    test::check_gl_attachments<test::OpenGl>();
}

TEST_CASE("OpenGL: the ID function writes the depth buffer's very bits in GLSL 1.50", "[opengl]") {
    const test::OpenGl api;
    const std::string version = "#version 150\n";
    // One triangle covers a row of 64 pixels. Its depth rises along the row.
    const GLuint program = support::link_program(
        version + R"(uniform vec2 depths;
                     void main() {
                         gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1,
                                            gl_VertexID == 1 ? depths.y : depths.x, 1);
                     })",
        version + rp::glsl_id_texel + "out uvec4 texel; void main() { texel = raypick_id_texel(7u, 9u); }");
    support::Frame frame{64, 1, {0, 0, 64, 1, 0, 1}};
    frame.zero_to_one = true;
    for (const glm::vec2 depths :
         {glm::vec2(0, 0), {1, 1}, {0, 1}, {0.5F, 0.5F}, {0, 1e-7F}, {1e-33F, 1e-31F}}) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, api.renderer->draw(frame));
        glDisableVertexAttribArray(0);
        glDepthFunc(GL_ALWAYS);
        glUseProgram(program);
        glUniform2f(glGetUniformLocation(program, "depths"), depths.x, depths.y);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        std::array<rp::IdTexel, 64> texels{};
        std::array<float, 64> stored{};
        glReadPixels(0, 0, 64, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, texels.data());
        glReadPixels(0, 0, 64, 1, GL_DEPTH_COMPONENT, GL_FLOAT, stored.data());
        for (std::size_t x = 0; x < texels.size(); ++x) {
            CAPTURE(depths.x, depths.y, x);
            CHECK((texels[x].id == 7 && texels[x].primitive == 9 && texels[x].depth == stored[x]));
        }
    }
    test::OpenGl::check_quiet();
}

TEST_CASE("OpenGL's state is left as it was found") {
    const test::OpenGl api;
    const support::Showcase show(rp::opengl);
    const rp::GlAttachment source{api.renderer->draw(show.frame)};
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, 1024, nullptr, GL_STATIC_DRAW);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 2, buffer, 256, 64);
    glPixelStorei(GL_PACK_ROW_LENGTH, 99);
    glPixelStorei(GL_PACK_SKIP_ROWS, 3);
    glPixelStorei(GL_PACK_SWAP_BYTES, GL_TRUE);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glNamedFramebufferReadBuffer(source.framebuffer, GL_NONE);
    const auto state = [] {
        std::vector<GLint> values;
        for (const GLenum name : std::array<GLenum, 8>{
                 GL_PACK_SWAP_BYTES, GL_DRAW_FRAMEBUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING,
                 GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_READ_FRAMEBUFFER_BINDING, GL_CURRENT_PROGRAM,
                 GL_SHADER_STORAGE_BUFFER_BINDING}) {
            glGetIntegerv(name, &values.emplace_back());
        }
        for (GLuint index = 0; index < 4; ++index) {
            glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, index, &values.emplace_back());
        }
        GLint64 start = 0;
        glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, 2, &start);
        values.push_back(static_cast<GLint>(start));
        return values;
    };
    const auto before = state();

    rp::ReadbackRing ring(test::OpenGl::readback());
    REQUIRE(ring.request(show.camera, show.cursor, source, {.radius = 3}));
    CHECK(ring.wait()->hit.value().id == 2);
    CHECK(test::fails(ring.request(show.camera, show.cursor, rp::GlAttachment{source.framebuffer, 1}),
                      rp::ErrorCode::invalid_argument, "GL_RGBA32UI"));
    auto tracer = test::OpenGl::tracer();
    const auto geometry = rp::FlatGeometry::create(show.scene);
    REQUIRE((tracer.upload(*geometry) && tracer.upload(*rp::FlatObjects::create(show.scene, *geometry))));
    CHECK(test::OpenGl::trace(tracer, std::vector<rp::GpuRay>{*show.camera.ray(show.cursor)}).at(0).id == 2);

    CHECK(state() == before);
    GLint read_buffer = -1;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source.framebuffer);
    glGetIntegerv(GL_READ_BUFFER, &read_buffer);
    CHECK(read_buffer == GL_NONE);
    test::OpenGl::check_quiet();
}
