// Hovering on Direct3D 11 with row vectors, beside the CPU's answer. The renderer stands for your own.
#include <cstdio>

#include <raypick/gpu/d3d11.hpp>

#include "support/gpu/d3d11_renderer.hpp"
#include "support/gpu/showcase.hpp"

namespace rp = raypick;
using support::or_throw;

int main() try {
    support::D3D11Renderer renderer;
    const support::Showcase show(rp::direct3d);
    show.print_cpu_pick();

    // Ask after drawing each frame, and take whichever answer has arrived. For a click, call wait instead.
    using Ring = rp::ReadbackRing<rp::D3D11Readback, float, rp::RowVectors>;
    Ring ring(or_throw(rp::D3D11Readback::create(renderer.context)));
    for (Ring::Answer hover; !hover.has_arrived();) {
        or_throw(ring.request(show.row_vector_camera(), show.cursor,
                              rp::D3D11Attachment{renderer.draw(show.frame)}));
        hover = or_throw(ring.poll_newest());
        if (hover.hit) {
            std::printf("ID attachment: object %u, triangle %u\n", hover.hit->id, *hover.hit->primitive);
        }
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
