#include <raypick/gpu/d3d12.hpp>

#include "drivers/direct3d_checks.hpp"
#include "support/gpu/d3d12_renderer.hpp"

namespace test {

struct Direct3D12 : Direct3DApi<support::D3D12Renderer> {
    using Source = rp::D3D12Attachment;

    [[nodiscard]] rp::D3D12Readback readback() const { return *rp::D3D12Readback::create(renderer->device); }

    template <class Ask>
    void frame(const support::Frame& frame, rp::D3D12Readback& backend, Ask ask) const {
        const auto drawn = renderer->draw(frame);
        const Source source{drawn.commands, drawn.ids};
        ask(source);
        submit(source, backend);
    }

    [[nodiscard]] Source begin_another(const Source& source) const {
        return {renderer->begin(), source.texture};
    }
    void submit(const Source& source, rp::D3D12Readback& backend) const {
        renderer->submit(source.commands);
        support::or_throw(backend.submitted(renderer->queue, source.commands));
    }
    static void discard(const Source& source, rp::D3D12Readback& backend) {
        support::succeed(source.commands->Close());
        backend.discarded(source.commands);
    }
};

}  // namespace test

RAYPICK_TEST_BACKEND(test::Direct3D12, "Direct3D 12", "[d3d12]")

TEST_CASE("Direct3D 12: a request follows its own command list", "[d3d12]") {
    test::check_recorded_requests<test::Direct3D12>();
}

TEST_CASE("Direct3D 12: a texture that cannot be read as IDs is refused", "[d3d12]") {
    test::RingOn<test::Direct3D12> on;
    test::check_refusals(
        on, DXGI_FORMAT_R32G32B32A32_UINT, DXGI_FORMAT_R32_UINT, [&](int width, auto format, UINT samples) {
            return rp::D3D12Attachment{on.api.renderer->begin(),
                                       on.api.renderer->make_texture(width, 480, format, samples)};
        });
    on.finish();
}

TEST_CASE("Direct3D 12: the texture's state is restored, and is left alone if it allows the copy",
          "[d3d12]") {
    using States = std::vector<std::pair<D3D12_RESOURCE_STATES, D3D12_RESOURCE_STATES>>;
    constexpr auto copying = D3D12_RESOURCE_STATE_COPY_SOURCE;
    constexpr auto sampled = D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;
    const auto state = GENERATE_COPY(D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_COMMON,
                                     D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE,
                                     static_cast<D3D12_RESOURCE_STATES>(+sampled | +copying));
    CAPTURE(state);
    test::RingOn<test::Direct3D12> on;
    rp::D3D12Attachment source = on.api.begin_another(on.draw_and_keep());
    source.state = state;
    if (state != D3D12_RESOURCE_STATE_RENDER_TARGET) {
        D3D12_RESOURCE_BARRIER barrier{};
        barrier.Transition = {source.texture, 0, D3D12_RESOURCE_STATE_RENDER_TARGET, state};
        source.commands->ResourceBarrier(1, &barrier);
    }
    REQUIRE(on.request(on.show.cursor, source));
    on.api.submit(source, on.ring->backend());
    CHECK(on.next().hit.value().id == 2);

    // A software driver copies in any state, so the barriers are also listened to, in a list that never runs.
    static States transitions;
    transitions.clear();
    source.commands = on.api.renderer->begin();
    {
        struct Listener {
            static void STDMETHODCALLTYPE barrier(void* /*list*/, UINT /*count*/,
                                                  const D3D12_RESOURCE_BARRIER* one) {
                transitions.emplace_back(one->Transition.StateBefore, one->Transition.StateAfter);
            }
        };
        const test::ComPatch patch(source.commands, 60, 26, &Listener::barrier);
        REQUIRE(on.request(on.show.cursor, source));
    }
    test::Direct3D12::discard(source, on.ring->backend());
    CHECK(transitions == ((state & copying) != 0 ? States{} : States{{state, copying}, {copying, state}}));
    on.finish();
}

TEST_CASE("Direct3D 12: a list that is reset without a word gives an error, not an old answer", "[d3d12]") {
    test::RingOn<test::Direct3D12> on;
    on.ring.emplace(on.api.readback(), 1U);
    on.frame([&](const auto& source) { REQUIRE(on.request(test::on_first_pebble, source)); });
    CHECK(on.next().hit.value().id == 1);
    const auto source = on.api.begin_another(on.draw_and_keep());
    REQUIRE(on.request(on.show.cursor, source));
    support::succeed(source.commands->Close());
    support::succeed(source.commands->Reset(on.api.renderer->make_allocator(), nullptr));
    on.api.submit(source, on.ring->backend());
    CHECK(test::fails(on.poll_until_done(), rp::ErrorCode::invalid_argument, "discarded"));
    on.finish();
}

TEST_CASE("Direct3D 12: a ring may be destroyed between recording and submitting", "[d3d12]") {
    test::RingOn<test::Direct3D12> on;
    const auto source = on.api.begin_another(on.draw_and_keep());
    const auto references = [&] {
        return on.api.renderer->device->AddRef(), on.api.renderer->device->Release();
    };
    const ULONG before = references();
    REQUIRE((on.request(on.show.cursor, source) && on.request(test::on_first_pebble, source)));
    on.ring.reset();
    // The backend's own reference is gone, and each of its two buffers still holds one.
    CHECK(references() == before + 1);
    on.api.renderer->submit(source.commands);
    on.api.check_quiet();
}

TEST_CASE("Direct3D 12: a removed device is an error, and empties the ring", "[d3d12]") {
    test::RingOn<test::Direct3D12> on;
    on.frame([&](const auto& source) { REQUIRE(on.request(on.show.cursor, source)); });
    on.api.renderer->wait_until_idle();
    // Executing a list that is still open removes the device.
    ID3D12CommandList* const open = on.api.renderer->begin();
    on.api.renderer->queue->ExecuteCommandLists(1, &open);
    on.check_lost("removed");
}
