// The two APIs behind one face, so that each test is written once.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <memory>

#include <raypick/gpu/opengl.hpp>
#include <raypick/gpu/vulkan.hpp>

#include "support/common.hpp"
#include "support/gpu/gl_renderer.hpp"
#include "support/gpu/showcase.hpp"
#include "support/gpu/vulkan_renderer.hpp"

namespace test {

inline bool must_have_drivers() {
    return std::getenv("RAYPICK_REQUIRE_GPU") != nullptr;
}

/// With no driver, the program ends with the code that CTest counts as a skip.
template <class Renderer>
std::unique_ptr<Renderer> start_or_skip() try {
    return std::make_unique<Renderer>();
} catch (const support::NoDriver& reason) {
    std::printf("skipped: %s\n", reason.what());
    std::exit(must_have_drivers() ? 1 : 77);
}

struct OpenGl {
    static constexpr rp::Convention convention = rp::opengl;
    std::unique_ptr<support::GlRenderer> renderer = start_or_skip<support::GlRenderer>();

    static rp::GlReadback readback() { return *rp::GlReadback::create(support::GlRenderer::load); }
    static rp::GlTracer tracer() {
        return support::or_throw(rp::GlTracer::create(support::GlRenderer::load));
    }

    /// Draws a frame, and lets `ask(source)` make requests.
    template <class Ask>
    void frame(const support::Frame& frame, rp::GlReadback& /*backend*/, Ask ask) const {
        ask(rp::GlAttachment{renderer->draw(frame)});
    }

    static std::vector<rp::GpuHit> trace(rp::GlTracer& tracer, std::span<const rp::GpuRay> rays) {
        support::or_throw(tracer.dispatch(rays));
        return support::or_throw(tracer.read());
    }

    static void check_quiet() { CHECK(glGetError() == GL_NO_ERROR); }
};

struct Vulkan {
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
        const auto complaints = std::exchange(support::VulkanContext::complaints(), {});
        CAPTURE(complaints);
        CHECK(complaints.empty());
    }
};

}  // namespace test
