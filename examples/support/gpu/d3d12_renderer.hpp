// Draws IDs with Direct3D 12 and no window.
#pragma once

#include <d3d12.h>

#include "support/gpu/direct3d.hpp"

namespace support {

class D3D12Renderer {
public:
    /// Throws `NoDriver`.
    D3D12Renderer();
    ~D3D12Renderer();
    D3D12Renderer(const D3D12Renderer&) = delete;
    D3D12Renderer& operator=(const D3D12Renderer&) = delete;

    ID3D12Device* device = nullptr;
    ID3D12CommandQueue* queue = nullptr;

    [[nodiscard]] static std::string name() { return "Direct3D 12"; }
    /// Direct3D specifies this many.
    [[nodiscard]] static int subpixel_bits() { return 8; }

    /// Its IDs are left in the state `RENDER_TARGET`.
    struct Drawn {
        ID3D12GraphicsCommandList* commands;
        ID3D12Resource* ids;
    };

    /// Waits for the last frame, and records the next into textures made afresh. Add to it, then `submit`.
    Drawn draw(const Frame& frame);
    /// Does not wait.
    void submit(ID3D12GraphicsCommandList* commands) const;
    void wait_until_idle();

    // What these three return lasts until the next frame is drawn.
    ID3D12CommandAllocator* make_allocator();
    ID3D12GraphicsCommandList* begin();
    ID3D12Resource* make_texture(int width, int height, DXGI_FORMAT format, UINT samples = 1);

private:
    ID3D12PipelineState* pipeline_for(const Frame& frame, const Draw& draw);
    ID3D12Resource* make_resource(const D3D12_RESOURCE_DESC& description, D3D12_HEAP_TYPE heap_type,
                                  D3D12_RESOURCE_STATES state);
    D3D12_CPU_DESCRIPTOR_HANDLE make_descriptor(D3D12_DESCRIPTOR_HEAP_TYPE type);

    ComObjects lasting_;
    ComObjects for_frame_;
    ID3D12RootSignature* signature_ = nullptr;
    ID3D12Fence* fence_ = nullptr;
    UINT64 fence_value_ = 0;
    std::array<ID3D12PipelineState*, Frame::state_count> pipelines_{};
};

}  // namespace support
