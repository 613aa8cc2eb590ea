#include <raypick/gpu/d3d11.hpp>

#include "drivers/direct3d_checks.hpp"
#include "support/gpu/d3d11_renderer.hpp"

namespace test {

struct Direct3D11 : Direct3DApi<support::D3D11Renderer> {
    using Source = rp::D3D11Attachment;

    [[nodiscard]] rp::D3D11Readback readback() const { return *rp::D3D11Readback::create(renderer->context); }

    template <class Ask>
    void frame(const support::Frame& frame, rp::D3D11Readback& /*backend*/, Ask ask) const {
        ask(Source{renderer->draw(frame)});
    }
};

}  // namespace test

RAYPICK_TEST_BACKEND(test::Direct3D11, "Direct3D 11", "[d3d11]")

TEST_CASE("Direct3D 11: a deferred context, or a texture that cannot be read as IDs, is refused", "[d3d11]") {
    test::RingOn<test::Direct3D11> on;
    test::check_refusals(
        on, DXGI_FORMAT_R32G32B32A32_UINT, DXGI_FORMAT_R32_UINT, [&](int width, auto format, UINT samples) {
            return rp::D3D11Attachment{on.api.renderer->make_texture(width, 480, format, samples)};
        });
    ID3D11DeviceContext* deferred = nullptr;
    support::succeed(on.api.renderer->device->CreateDeferredContext(0, &deferred));
    CHECK(test::fails(rp::D3D11Readback::create(deferred), rp::ErrorCode::invalid_argument, "immediate"));
    deferred->Release();
    on.finish();
}

TEST_CASE("Direct3D 11: a typeless texture is read, and the caller's predicate is put back", "[d3d11]") {
    test::RingOn<test::Direct3D11> on;
    support::D3D11Renderer& renderer = *on.api.renderer;
    ID3D11Texture2D* drawn = on.draw_and_keep().texture;
    ID3D11Texture2D* typeless = renderer.make_texture(640, 480, DXGI_FORMAT_R32G32B32A32_TYPELESS);
    renderer.context->CopyResource(typeless, drawn);

    // Nothing is drawn within the query, so it says to skip what follows.
    const D3D11_QUERY_DESC occlusion{D3D11_QUERY_OCCLUSION_PREDICATE, 0};
    ID3D11Predicate* predicate = nullptr;
    support::succeed(renderer.device->CreatePredicate(&occlusion, &predicate));
    renderer.context->Begin(predicate);
    renderer.context->End(predicate);
    renderer.context->SetPredication(predicate, FALSE);
    REQUIRE(on.request(on.show.cursor, rp::D3D11Attachment{typeless}));
    CHECK(on.next().hit.value().id == 2);

    ID3D11Predicate* after = nullptr;
    BOOL value = TRUE;
    renderer.context->GetPredication(&after, &value);
    REQUIRE((after == predicate && value == FALSE));
    after->Release();
    predicate->Release();
    on.finish();
}

TEST_CASE("Direct3D 11: a removed device is an error, and empties the ring", "[d3d11]") {
    test::RingOn<test::Direct3D11> on;
    on.frame([&](const auto& source) { REQUIRE(on.request(on.show.cursor, source)); });
    {
        using Reason = HRESULT(STDMETHODCALLTYPE*)(void*);
        using GetData = HRESULT(STDMETHODCALLTYPE*)(void*, void*, void*, UINT, UINT);
        const test::ComPatch reason(on.api.renderer->device, 43, 39,
                                    Reason{[](void*) -> HRESULT { return DXGI_ERROR_DEVICE_HUNG; }});
        const test::ComPatch query(on.api.renderer->context, 115, 29,
                                   GetData{[](auto...) -> HRESULT { return DXGI_ERROR_DEVICE_REMOVED; }});
        on.check_lost("removed: HRESULT 0x887A0006");
    }
    on.finish();
}
