#include <raypick/gpu/webgpu.hpp>

#include "drivers/ring_checks.hpp"
#include "support/gpu/webgpu_renderer.hpp"

namespace test {

struct WebGpu {
    using Policy = rp::ColumnVectors;
    using Source = rp::WebGpuAttachment;
    static constexpr rp::Convention convention = rp::webgpu;
    static constexpr Abilities can{.multisample_ids = false};
    std::unique_ptr<support::WebGpuRenderer> renderer = start_or_skip<support::WebGpuRenderer>();

    [[nodiscard]] rp::WebGpuReadback readback() const {
        return *rp::WebGpuReadback::create(renderer->instance, renderer->device);
    }

    template <class Ask>
    void frame(const support::Frame& frame, rp::WebGpuReadback& backend, Ask ask) const {
        const auto [encoder, ids] = renderer->draw(frame);
        ask(Source{encoder, ids});
        submit({encoder, ids}, backend);
    }

    [[nodiscard]] Source begin_another(const Source& source) const {
        return {wgpuDeviceCreateCommandEncoder(renderer->device, nullptr), source.texture};
    }
    void submit(const Source& source, rp::WebGpuReadback& backend) const {
        renderer->submit(source.encoder);
        backend.submitted(source.encoder);
    }
    static void discard(const Source& source, rp::WebGpuReadback& backend) {
        wgpuCommandEncoderRelease(source.encoder);
        backend.discarded(source.encoder);
    }

    /// WebGPU validates every call.
    void check_quiet() const {
        wgpuInstanceProcessEvents(renderer->instance);
        CAPTURE(renderer->complaints);
        CHECK(renderer->complaints.empty());
    }
};

}  // namespace test

RAYPICK_TEST_BACKEND(test::WebGpu, "WebGPU", "[webgpu]")

TEST_CASE("WebGPU: a request follows its own encoder", "[webgpu]") {
    test::check_recorded_requests<test::WebGpu>();
}

TEST_CASE("WebGPU: what would make the caller's commands invalid is refused", "[webgpu]") {
    test::RingOn<test::WebGpu> on;
    support::WebGpuRenderer& renderer = *on.api.renderer;
    constexpr WGPUTextureFormat ids = WGPUTextureFormat_RGBA32Uint;
    on.frame([&](const rp::WebGpuAttachment& drawn) {
        test::check_refusals(on, ids, WGPUTextureFormat_R32Uint,
                             [&](int width, auto format, unsigned samples) {
                                 return rp::WebGpuAttachment{
                                     drawn.encoder, renderer.make_texture(width, 480, format, samples)};
                             });
        const rp::WebGpuAttachment uncopied{drawn.encoder,
                                            renderer.make_texture(640, 480, ids, 1, WGPUTextureUsage_None)};
        CHECK(test::fails(on.request(on.show.cursor, uncopied), rp::ErrorCode::invalid_argument, "CopySrc"));
        // The default limit on a buffer is 256 MiB, which is 4,096 by 4,096 texels.
        const rp::WebGpuAttachment huge{drawn.encoder, renderer.make_texture(4096, 4097, ids)};
        CHECK(test::fails(on.ring->backend().copy(0, {{0, 0}, 4096, 4097}, huge), rp::ErrorCode::too_large,
                          "limit"));
        REQUIRE(on.request(on.show.cursor, drawn));
    });
    CHECK(on.next().hit.value().id == 2);
    on.finish();
}

TEST_CASE("WebGPU: a ring may be destroyed between recording and submitting", "[webgpu]") {
    test::RingOn<test::WebGpu> on;
    const auto source = on.api.begin_another(on.draw_and_keep());
    REQUIRE(on.request(on.show.cursor, source));
    on.ring.reset();
    on.api.renderer->submit(source.encoder);
    on.api.check_quiet();
}

TEST_CASE("WebGPU: a lost device is an error, and empties the ring", "[webgpu]") {
    test::RingOn<test::WebGpu> on;
    const auto source = on.api.begin_another(on.draw_and_keep());
    REQUIRE(on.request(on.show.cursor, source));
    on.api.renderer->submit(source.encoder);
    SECTION("before the mapping is asked for") {
        wgpuDeviceDestroy(on.api.renderer->device);
        on.ring->backend().submitted(source.encoder);
    }
    SECTION("after that") {
        on.ring->backend().submitted(source.encoder);
        wgpuDeviceDestroy(on.api.renderer->device);
    }
    on.check_lost("lost");
}

TEST_CASE("WebGPU: an encoder that is held back does not block the ring, and may still be submitted",
          "[webgpu]") {
    test::RingOn<test::WebGpu> on;
    on.ring.emplace(on.api.readback(), 1U);
    const auto held = on.api.begin_another(on.draw_and_keep());
    REQUIRE(on.request(test::on_first_pebble, held));
    for (int frame = 0; frame < 16; ++frame) {
        CHECK(on.ring->poll()->status == rp::ReadStatus::pending);
        on.api.submit(on.api.begin_another(held), on.ring->backend());
    }
    const auto later = on.api.begin_another(held);
    REQUIRE(*on.request(on.show.cursor, later) == rp::ReadStatus::pending);
    on.api.submit(later, on.ring->backend());
    on.api.submit(held, on.ring->backend());
    CHECK(on.next().hit.value().id == 2);
    on.finish();
}
