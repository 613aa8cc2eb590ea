// A click on Direct3D 12 with row vectors, beside the CPU's answer. The renderer stands for your own.
#include <cstdio>

#include <raypick/gpu/d3d12.hpp>

#include "support/gpu/d3d12_renderer.hpp"
#include "support/gpu/showcase.hpp"

namespace rp = raypick;
using support::or_throw;

int main() try {
    support::D3D12Renderer renderer;
    const support::Showcase show(rp::direct3d);
    show.print_cpu_pick();

    // Record the request after the draws, execute the list, and wait. For hovering, call poll_newest instead.
    rp::ReadbackRing<rp::D3D12Readback, float, rp::RowVectors> ring(
        or_throw(rp::D3D12Readback::create(renderer.device)));
    const auto drawn = renderer.draw(show.frame);
    or_throw(
        ring.request(show.row_vector_camera(), show.cursor, rp::D3D12Attachment{drawn.commands, drawn.ids}));
    renderer.submit(drawn.commands);
    or_throw(ring.backend().submitted(renderer.queue, drawn.commands));
    if (const auto click = or_throw(ring.wait()); click.hit) {
        std::printf("ID attachment: object %u, triangle %u\n", click.hit->id, *click.hit->primitive);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
