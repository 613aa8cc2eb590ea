#include <bit>

#include "support/gpu/d3d11_renderer.hpp"

namespace support {

D3D11Renderer::D3D11Renderer() {
    const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
    if (FAILED(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, &level, 1, D3D11_SDK_VERSION,
                                 &device, nullptr, &context))) {
        throw NoDriver("there is no Direct3D 11 device");
    }
    lasting_.keep(device);
    lasting_.keep(context);

    const auto vertex = vertex_dxbc();
    const auto pixel = pixel_dxbc();
    const D3D11_INPUT_ELEMENT_DESC position{
        "POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, D3D11_INPUT_PER_VERTEX_DATA, 0};
    auto* layout = lasting_.make<ID3D11InputLayout>([&](auto made) {
        return device->CreateInputLayout(&position, 1, vertex.data(), vertex.size(), made);
    });
    auto* vertex_shader = lasting_.make<ID3D11VertexShader>(
        [&](auto made) { return device->CreateVertexShader(vertex.data(), vertex.size(), nullptr, made); });
    auto* pixel_shader = lasting_.make<ID3D11PixelShader>(
        [&](auto made) { return device->CreatePixelShader(pixel.data(), pixel.size(), nullptr, made); });
    context->IASetInputLayout(layout);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context->VSSetShader(vertex_shader, nullptr, 0);
    context->PSSetShader(pixel_shader, nullptr, 0);
}

ID3D11Texture2D* D3D11Renderer::make_texture(int width, int height, DXGI_FORMAT format, UINT samples) {
    const UINT use = format == DXGI_FORMAT_D32_FLOAT ? D3D11_BIND_DEPTH_STENCIL : D3D11_BIND_RENDER_TARGET;
    const D3D11_TEXTURE2D_DESC description{static_cast<UINT>(width),
                                           static_cast<UINT>(height),
                                           1,
                                           1,
                                           format,
                                           {samples, 0},
                                           D3D11_USAGE_DEFAULT,
                                           use,
                                           0,
                                           0};
    return for_frame_.make<ID3D11Texture2D>(
        [&](auto made) { return device->CreateTexture2D(&description, nullptr, made); });
}

ID3D11Buffer* D3D11Renderer::make_buffer(std::span<const std::byte> bytes, UINT use) {
    const D3D11_BUFFER_DESC description{static_cast<UINT>(bytes.size()), D3D11_USAGE_IMMUTABLE, use, 0, 0, 0};
    const D3D11_SUBRESOURCE_DATA contents{bytes.data(), 0, 0};
    return for_frame_.make<ID3D11Buffer>(
        [&](auto made) { return device->CreateBuffer(&description, &contents, made); });
}

ID3D11Texture2D* D3D11Renderer::draw(const Frame& frame) {
    for_frame_.clear();
    ID3D11Texture2D* ids = make_texture(frame.width, frame.height, DXGI_FORMAT_R32G32B32A32_UINT);
    ID3D11Texture2D* depths = make_texture(frame.width, frame.height, DXGI_FORMAT_D32_FLOAT);
    auto* ids_view = for_frame_.make<ID3D11RenderTargetView>(
        [&](auto made) { return device->CreateRenderTargetView(ids, nullptr, made); });
    auto* depths_view = for_frame_.make<ID3D11DepthStencilView>(
        [&](auto made) { return device->CreateDepthStencilView(depths, nullptr, made); });
    const std::array<float, 4> background{};
    context->ClearRenderTargetView(ids_view, background.data());
    context->ClearDepthStencilView(depths_view, D3D11_CLEAR_DEPTH, frame.greater_is_nearer ? 0 : 1, 0);
    context->OMSetRenderTargets(1, &ids_view, depths_view);

    D3D11_DEPTH_STENCIL_DESC depth{};
    depth.DepthEnable = TRUE;
    depth.DepthWriteMask = D3D11_DEPTH_WRITE_MASK_ALL;
    depth.DepthFunc = frame.greater_is_nearer ? D3D11_COMPARISON_GREATER : D3D11_COMPARISON_LESS;
    auto* depth_state = for_frame_.make<ID3D11DepthStencilState>(
        [&](auto made) { return device->CreateDepthStencilState(&depth, made); });
    context->OMSetDepthStencilState(depth_state, 0);
    const auto viewport = std::bit_cast<D3D11_VIEWPORT>(frame.viewport);
    context->RSSetViewports(1, &viewport);

    for (const Draw& each : frame.draws) {
        D3D11_RASTERIZER_DESC raster{};
        raster.FillMode = D3D11_FILL_SOLID;
        raster.CullMode = frame.cull_back ? D3D11_CULL_BACK : D3D11_CULL_NONE;
        raster.FrontCounterClockwise = each.is_mirrored() ? FALSE : TRUE;
        raster.DepthClipEnable = TRUE;
        context->RSSetState(for_frame_.make<ID3D11RasterizerState>(
            [&](auto made) { return device->CreateRasterizerState(&raster, made); }));

        const DrawConstants values = frame.constants_of(each);
        const std::vector<glm::vec3> corners = each.corners();
        ID3D11Buffer* constants =
            make_buffer(std::as_bytes(std::span(&values, 1)), D3D11_BIND_CONSTANT_BUFFER);
        ID3D11Buffer* vertices = make_buffer(std::as_bytes(std::span(corners)), D3D11_BIND_VERTEX_BUFFER);
        const UINT stride = sizeof(glm::vec3);
        const UINT offset = 0;
        context->VSSetConstantBuffers(0, 1, &constants);
        context->PSSetConstantBuffers(0, 1, &constants);
        context->IASetVertexBuffers(0, 1, &vertices, &stride, &offset);
        context->Draw(static_cast<UINT>(corners.size()), 0);
    }
    return ids;
}

}  // namespace support
