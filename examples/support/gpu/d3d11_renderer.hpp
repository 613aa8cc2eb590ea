// Draws IDs with Direct3D 11 and no window.
#pragma once

#include <d3d11.h>

#include "support/gpu/direct3d.hpp"

namespace support {

class D3D11Renderer {
public:
    /// Throws `NoDriver`.
    D3D11Renderer();
    ~D3D11Renderer() { context->ClearState(); }
    D3D11Renderer(const D3D11Renderer&) = delete;
    D3D11Renderer& operator=(const D3D11Renderer&) = delete;

    ID3D11Device* device = nullptr;
    ID3D11DeviceContext* context = nullptr;

    [[nodiscard]] static std::string name() { return "Direct3D 11"; }
    /// Direct3D specifies this many.
    [[nodiscard]] static int subpixel_bits() { return 8; }

    /// Makes a render target or a depth buffer, which lasts until the next frame is drawn.
    ID3D11Texture2D* make_texture(int width, int height, DXGI_FORMAT format, UINT samples = 1);
    /// Returns the IDs, in a texture that it has made afresh.
    ID3D11Texture2D* draw(const Frame& frame);

private:
    ID3D11Buffer* make_buffer(std::span<const std::byte> bytes, UINT use);

    ComObjects lasting_;
    ComObjects for_frame_;
};

}  // namespace support
