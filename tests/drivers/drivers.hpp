// OpenGL and Vulkan, as api.hpp describes an API. These two also trace rays.
#pragma once

#include <raypick/gpu/vulkan.hpp>

#include "drivers/gl_checks.hpp"
#include "support/gpu/showcase.hpp"
#include "support/gpu/vulkan_renderer.hpp"

namespace test {

struct OpenGl : GlApi<support::GlDialect::desktop> {
    static constexpr Abilities can{.control_clipping = true, .invert_depth_range = true};

    static rp::GlTracer tracer() {
        return support::or_throw(rp::GlTracer::create(support::GlRenderer::load));
    }

    static std::vector<rp::GpuHit> trace(rp::GlTracer& tracer, std::span<const rp::GpuRay> rays) {
        support::or_throw(tracer.dispatch(rays));
        return support::or_throw(tracer.read());
    }
};

struct Vulkan {
    using Policy = rp::ColumnVectors;
    using Source = rp::VulkanAttachment;
    static constexpr Abilities can{.control_clipping = true, .invert_depth_range = true};
    static constexpr rp::Convention convention = rp::vulkan;
    std::unique_ptr<support::VulkanRenderer> renderer = start_or_skip<support::VulkanRenderer>();

    [[nodiscard]] rp::VulkanReadback readback() const {
        return *rp::VulkanReadback::create(renderer->handles);
    }
    [[nodiscard]] rp::VulkanTracer tracer() const {
        return support::or_throw(rp::VulkanTracer::create(renderer->handles, support::trace_spirv()));
    }

    template <class Ask>
    void frame(const support::Frame& frame, rp::VulkanReadback& backend, Ask ask) const {
        const auto drawn = renderer->draw(frame);
        ask(rp::VulkanAttachment{
            drawn.commands,
            drawn.ids,
            {static_cast<std::uint32_t>(frame.width), static_cast<std::uint32_t>(frame.height)}});
        renderer->submit();
        support::or_throw(backend.submitted(renderer->queue));
    }

    // These three are for `check_recorded_requests`.
    [[nodiscard]] rp::VulkanAttachment begin_another(rp::VulkanAttachment source) const {
        source.commands = renderer->begin_another();
        return source;
    }
    void submit(const rp::VulkanAttachment& source, rp::VulkanReadback& backend) const {
        renderer->submit(source.commands);
        support::or_throw(backend.submitted(renderer->queue));
    }
    static void discard(const rp::VulkanAttachment& source, rp::VulkanReadback& backend) {
        support::must(vkResetCommandBuffer(source.commands, 0));
        backend.discarded(source.commands);
    }

    std::vector<rp::GpuHit> trace(rp::VulkanTracer& tracer, std::span<const rp::GpuRay> rays) const {
        support::or_throw(tracer.dispatch(renderer->begin(), rays));
        renderer->submit();
        support::or_throw(tracer.submitted(renderer->queue));
        return support::or_throw(tracer.read());
    }

    /// It destroys the device first, so that the layers report anything left on it.
    void check_quiet() {
        CHECK((renderer->is_validating() || !must_have_drivers()));
        renderer.reset();
        check_no_complaints();
    }
    static void check_no_complaints() {
        const auto complaints = std::exchange(support::VulkanContext::complaints(), {});
        CAPTURE(complaints);
        CHECK(complaints.empty());
    }
};

/// Gives a tracer the whole of a scene.
template <class Tracer>
void upload(Tracer& tracer, const rp::Scene<float>& scene) {
    const auto geometry = support::or_throw(rp::FlatGeometry::create(scene));
    support::or_throw(tracer.upload(geometry));
    support::or_throw(tracer.upload(support::or_throw(rp::FlatObjects::create(scene, geometry))));
}

}  // namespace test
