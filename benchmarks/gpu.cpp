// The trace shader beside the CPU on one thread. A dispatch is timed from sending the rays to holding the
// hits.
#include "suites.hpp"

#ifdef RAYPICK_HAS_GPU
#include <raypick/gpu/opengl.hpp>
#include <raypick/gpu/vulkan.hpp>

#include "support/agreement.hpp"
#include "support/gpu/gl_renderer.hpp"
#include "support/gpu/showcase.hpp"
#include "support/gpu/vulkan_context.hpp"

namespace bench {
namespace {

namespace rp = raypick;
using support::or_throw;

template <class Tracer, class Dispatch>
void compare_with_cpu(benchmark::State& state, const std::string& device, Tracer tracer, Dispatch dispatch) {
    const support::Model& model = dense_subject().model();
    rp::Scene<float> scene;
    scene.add_object(scene.add_shape(*rp::Bvh<float>::build(model.view())));
    const auto geometry = or_throw(rp::FlatGeometry::create(scene));
    or_throw(tracer.upload(geometry));
    or_throw(tracer.upload(or_throw(rp::FlatObjects::create(scene, geometry))));

    const Rays rays = scattered_rays(model.bounds(), 500'000);
    const std::vector<rp::GpuRay> sent(rays.begin(), rays.end());
    std::vector<rp::GpuHit> hits;
    const auto on_cpu = [&scene](const rp::Ray<float>& ray) { return t_of(rp::closest_hit(ray, scene)); };
    const auto on_gpu = [&] {
        dispatch(tracer, sent);
        hits = or_throw(tracer.read());
    };
    compare(
        state, static_cast<double>(rays.size()), [&] { return seconds(on_gpu); },
        [&] { return seconds([&] { std::for_each(rays.begin(), rays.end(), on_cpu); }); });
    check_agreement(
        state, rays,
        [&](const rp::Ray<float>& ray) {
            const rp::GpuHit& hit = hits[static_cast<std::size_t>(&ray - rays.data())];
            return hit.id != 0 ? std::optional(hit.t) : std::nullopt;
        },
        on_cpu);
    state.counters["gpu_rays_per_s"] = 1e9 / state.counters["raypick_ns"];
    state.counters["cpu_rays_per_s"] = 1e9 / state.counters["peer_ns"];
    state.SetLabel(device);
}

void on_opengl(benchmark::State& state) {
    const support::GlRenderer context;
    compare_with_cpu(state, support::GlRenderer::name(),
                     or_throw(rp::GlTracer::create(support::GlRenderer::load)),
                     [](rp::GlTracer& tracer, const auto& rays) { or_throw(tracer.dispatch(rays)); });
}

void on_vulkan(benchmark::State& state) {
    support::VulkanContext context(support::VulkanContext::Validation::off);
    compare_with_cpu(state, context.name(),
                     or_throw(rp::VulkanTracer::create(context.handles, support::trace_spirv())),
                     [&context](rp::VulkanTracer& tracer, const auto& rays) {
                         or_throw(tracer.dispatch(context.begin(), rays));
                         context.submit();
                         or_throw(tracer.submitted(context.queue));
                     });
}

}  // namespace

void add_gpu_benchmarks() {
    for (const auto& [api, run] : {std::pair{"opengl", &on_opengl}, {"vulkan", &on_vulkan}}) {
        add(std::string("compute_against_cpu_") + api, dense_subject().name, 5,
            [run = run](benchmark::State& state) {
                try {
                    run(state);
                } catch (const support::NoDriver& reason) {
                    state.SetLabel(reason.what());
                    while (state.KeepRunning()) {
                    }
                }
            });
    }
}

}  // namespace bench
#else
void bench::add_gpu_benchmarks() {}
#endif
