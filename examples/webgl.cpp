// Hovering on WebGL 2, beside the CPU's answer. The renderer stands for your own.
#include <cstdio>

#include <raypick/gpu/webgl.hpp>

#include "support/gpu/gl_renderer.hpp"
#include "support/gpu/page.hpp"
#include "support/gpu/showcase.hpp"

namespace rp = raypick;
using support::or_throw;

int main() try {
    support::GlRenderer renderer(support::GlDialect::es);
    const support::Showcase show(rp::opengl);
    show.print_cpu_pick();

    // An answer arrives only after the script has returned to the browser, so each frame polls and then asks.
    rp::ReadbackRing ring(or_throw(rp::GlReadback::create(rp::webgl_loader)));
    for (rp::Readback<float> hover; !hover.has_arrived(); page_end_frame()) {
        hover = or_throw(ring.poll_newest());
        or_throw(ring.request(show.camera, show.cursor, rp::GlAttachment{renderer.draw(show.frame)}));
        if (hover.hit) {
            std::printf("ID attachment: object %u, triangle %u\n", hover.hit->id, *hover.hit->primitive);
        }
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
