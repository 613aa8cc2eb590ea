// What OpenGL, OpenGL ES and WebGL share as an API in the sense of api.hpp, and their common tests.
#pragma once

#include <raypick/gpu/opengl.hpp>

#include "drivers/ring_checks.hpp"
#include "support/gpu/gl_program.hpp"
#include "support/gpu/gl_renderer.hpp"

namespace test {

template <support::GlDialect Dialect>
struct GlApi {
    using Policy = rp::ColumnVectors;
    using Source = rp::GlAttachment;
    static constexpr rp::Convention convention = rp::opengl;
    std::unique_ptr<support::GlRenderer> renderer = start_or_skip<support::GlRenderer>(Dialect);

    static rp::GlReadback readback() {
        return support::or_throw(rp::GlReadback::create(support::GlRenderer::load));
    }

    template <class Ask>
    void frame(const support::Frame& frame, rp::GlReadback& /*backend*/, Ask ask) const {
        ask(rp::GlAttachment{renderer->draw(frame)});
    }

    static void check_quiet() { CHECK(glGetError() == GL_NO_ERROR); }
};

template <class Api>
void check_gl_attachments() {
    RingOn<Api> on;
    const auto new_framebuffer = [] {
        GLuint framebuffer = 0;
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        return rp::GlAttachment{framebuffer};
    };
    const auto ask = [&](GLenum format, int samples) {
        const rp::GlAttachment source = new_framebuffer();
        support::attach_renderbuffer(GL_COLOR_ATTACHMENT0, format, 640, 480, samples);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        return on.request(on.show.cursor, source);
    };
    for (const GLenum format :
         std::array<GLenum, 5>{GL_R32UI, GL_RG32UI, GL_RGBA16UI, GL_RGBA32I, GL_RGBA8}) {
        CAPTURE(format);
        CHECK(fails(ask(format, 0), rp::ErrorCode::invalid_argument, "GL_RGBA32UI"));
    }
    for (const unsigned name : {0U, 999U}) {
        CHECK(fails(on.request(on.show.cursor, rp::GlAttachment{name}), rp::ErrorCode::invalid_argument,
                    "no framebuffer"));
    }
    CHECK(fails(on.request(on.show.cursor, new_framebuffer()), rp::ErrorCode::invalid_argument,
                "not complete"));
    CHECK(fails(on.request(on.show.cursor, rp::GlAttachment{on.draw_and_keep().framebuffer, 99}),
                rp::ErrorCode::invalid_argument, "does not exist"));
    if constexpr (Api::can.multisample_ids) {
        CHECK(fails(ask(GL_RGBA32UI, 4), rp::ErrorCode::invalid_argument, "multisampled"));
    }

    // The cursor is in column 380 and row 259, and the radius reaches two pixels further.
    for (const glm::ivec2 size : {glm::ivec2(383, 262), {382, 262}, {383, 261}, {100, 100}}) {
        CAPTURE(size.x, size.y);
        const rp::GlAttachment source = new_framebuffer();
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32UI, size.x, size.y);
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        glClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{7}.data());
        REQUIRE(on.ring->request(on.camera(), on.show.cursor, source, {.radius = 2}));
        const auto answer = on.poll_until_done();
        CHECK((size == glm::ivec2(383, 262) ? answer && answer->hit.value().id == 7
                                            : fails(answer, rp::ErrorCode::out_of_range, "smaller")));
    }
    on.finish();
}

}  // namespace test
