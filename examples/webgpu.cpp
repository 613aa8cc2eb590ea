// A click on WebGPU, beside the CPU's answer. The renderer stands for your own.
#include <cstdio>

#include <raypick/gpu/webgpu.hpp>

#include "support/gpu/showcase.hpp"
#include "support/gpu/webgpu_renderer.hpp"

namespace rp = raypick;
using support::or_throw;

int main() try {
    support::WebGpuRenderer renderer;
    const support::Showcase show(rp::webgpu);
    show.print_cpu_pick();

    // Record the request after the render pass, submit, and wait. For hovering, call poll_newest instead.
    rp::ReadbackRing ring(or_throw(rp::WebGpuReadback::create(renderer.instance, renderer.device)));
    const auto drawn = renderer.draw(show.frame);
    or_throw(ring.request(show.camera, show.cursor, rp::WebGpuAttachment{drawn.encoder, drawn.ids}));
    renderer.submit(drawn.encoder);
    ring.backend().submitted(drawn.encoder);
    if (const auto click = or_throw(ring.wait()); click.hit) {
        std::printf("ID attachment: object %u, triangle %u\n", click.hit->id, *click.hit->primitive);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
