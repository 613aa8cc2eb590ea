// Both ways to pick on the GPU with Vulkan, beside the CPU's answer. The renderer stands for your own.
#include <cstdio>

#include <raypick/gpu/vulkan.hpp>
#include <raypick/raypick.hpp>

#include "support/gpu/showcase.hpp"
#include "support/gpu/vulkan_renderer.hpp"

namespace rp = raypick;
using support::or_throw;

int main() try {
    support::VulkanRenderer renderer;
    const support::Showcase show(rp::vulkan);
    std::puts(renderer.name().c_str());
    show.print_cpu_pick();

    // A click: record the request after the draws, submit, and wait. For hovering, call poll_newest instead.
    rp::ReadbackRing ring(or_throw(rp::VulkanReadback::create(renderer.handles)));
    const auto drawn = renderer.draw(show.frame);
    or_throw(
        ring.request(show.camera, show.cursor, rp::VulkanAttachment{drawn.commands, drawn.ids, {640, 480}}));
    renderer.submit();
    or_throw(ring.backend().submitted(renderer.queue));
    if (const auto click = or_throw(ring.wait()); click.hit) {
        std::printf("ID attachment: object %u, triangle %u\n", click.hit->id, *click.hit->primitive);
    }

    // Compute: upload once, then trace any number of rays.
    auto tracer = or_throw(rp::VulkanTracer::create(renderer.handles, support::trace_spirv()));
    const auto geometry = or_throw(rp::FlatGeometry::create(show.scene));
    or_throw(tracer.upload(geometry));
    or_throw(tracer.upload(or_throw(rp::FlatObjects::create(show.scene, geometry))));
    or_throw(tracer.dispatch(renderer.begin(), std::vector<rp::GpuRay>{*show.camera.ray(show.cursor)}));
    renderer.submit();
    or_throw(tracer.submitted(renderer.queue));
    const rp::GpuHit hit = or_throw(tracer.read())[0];
    std::printf("compute:       object %u, triangle %u\n", hit.id, hit.primitive);
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
