#ifdef __EMSCRIPTEN__
// These check raypick's own declarations of Emscripten's functions.
#include <emscripten/html5_webgl.h>
#include <webgl/webgl2.h>
#endif

#include <raypick/gpu/webgl.hpp>

#include "drivers/gl_checks.hpp"
#include "support/gpu/page.hpp"

namespace test {

struct WebGl : GlApi<support::GlDialect::es> {
    static constexpr Abilities can{.multisample_ids = false};

    static void end_frame() { page_end_frame(); }
};

}  // namespace test

RAYPICK_TEST_BACKEND(test::WebGl, "WebGL", "[webgl]")

TEST_CASE("WebGL: an attachment that cannot be read as IDs is refused", "[webgl]") {
    test::check_gl_attachments<test::WebGl>();
}

TEST_CASE("WebGL: an answer is pending until the frame ends, though a click can wait for it", "[webgl]") {
    test::RingOn<test::WebGl> on;
    on.frame([&](const auto& source) { REQUIRE(on.request(on.show.cursor, source)); });
    CHECK(on.ring->poll()->status == rp::ReadStatus::pending);
    CHECK(on.ring->wait()->hit.value().id == 2);
    on.finish();
}

TEST_CASE("WebGL: Emscripten's own loader is refused, with the name of the right one", "[webgl]") {
    const test::WebGl api;
    CHECK(test::fails(rp::GlReadback::create(emscripten_webgl_get_proc_address),
                      rp::ErrorCode::graphics_failure, "webgl_loader"));
}

TEST_CASE("WebGL: a lost context is an error, and empties the ring", "[webgl]") {
    test::RingOn<test::WebGl> on;
    const auto source = on.draw_and_keep();
    REQUIRE(on.request(on.show.cursor, source));
    page_lose_context();
    on.check_lost("lost");
    CHECK(test::fails(on.request(on.show.cursor, source), rp::ErrorCode::graphics_failure, "lost"));
}

TEST_CASE("WebGL: a ring from before a context was restored fails, and a new one works", "[webgl]") {
    test::RingOn<test::WebGl> on;
    on.ring.emplace(test::WebGl::readback(), 1U);
    on.frame([&](const auto& source) { REQUIRE(on.request(on.show.cursor, source)); });
    CHECK(on.next().hit.value().id == 2);
    page_lose_context();
    page_restore_context();

    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    support::attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA32UI, 640, 480);
    glClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{7}.data());
    CHECK(test::fails(on.request(on.show.cursor, rp::GlAttachment{framebuffer}),
                      rp::ErrorCode::graphics_failure, "new ring"));
    on.ring.emplace(test::WebGl::readback());
    REQUIRE(on.request(on.show.cursor, rp::GlAttachment{framebuffer}));
    CHECK(on.next().hit.value().id == 7);
}
