// A click on OpenGL ES 3, beside the CPU's answer. The renderer stands for your own.
#include <cstdio>

#include <raypick/gpu/opengl.hpp>

#include "support/gpu/gl_renderer.hpp"
#include "support/gpu/showcase.hpp"

namespace rp = raypick;
using support::or_throw;

int main() try {
    support::GlRenderer renderer(support::GlDialect::es);
    const support::Showcase show(rp::opengl);
    show.print_cpu_pick();

    // Ask after drawing the frame, and wait. For hovering, call poll_newest instead.
    rp::ReadbackRing ring(or_throw(rp::GlReadback::create(support::GlRenderer::load)));
    or_throw(ring.request(show.camera, show.cursor, rp::GlAttachment{renderer.draw(show.frame)}));
    if (const auto click = or_throw(ring.wait()); click.hit) {
        std::printf("ID attachment: object %u, triangle %u\n", click.hit->id, *click.hit->primitive);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
