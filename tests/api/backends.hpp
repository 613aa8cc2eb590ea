// The backends for Direct3D and WebGPU, where their headers are installed, and what all recording backends
// share. With no driver here, they are only compiled, and made to fail. tests/drivers runs them.
#pragma once

#include "gpu.hpp"

#ifdef API_HAS_D3D11
#include <raypick/gpu/d3d11.hpp>
#endif
#ifdef API_HAS_D3D12
#include <raypick/gpu/d3d12.hpp>
#endif
#ifdef API_HAS_WEBGPU
#include <raypick/gpu/webgpu.hpp>
#endif
#ifdef API_HAS_WEBGL
#include <raypick/gpu/webgl.hpp>
#endif

/// Drops every copy.
struct DiscardingBackend : MemoryBackend {
    static bool is_discarded(std::size_t /*slot*/) { return true; }
};

inline void use_backends() {
    const Draw<> draw;
    const rp::WindowPoint cursor{130, 91};
    rp::ReadbackRing discarding(DiscardingBackend{});
    EXPECT(discarding.request(draw.camera, cursor, 5U) && discarding.poll()->status == rp::ReadStatus::idle &&
           prints(rp::wgsl_id_texel));
#ifdef VK_VERSION_1_0
    const rp::Result<rp::PreRotation> rotation = rp::pre_rotation_of(VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR);
    EXPECT(*rotation == rp::PreRotation::clockwise_90);
    if (auto vulkan = rp::VulkanReadback::create({})) {
        vulkan->discarded(VkCommandBuffer{});
    }
    if (auto tracer = rp::VulkanTracer::create({}, {})) {
        tracer->discarded(VkCommandBuffer{});
    }
#endif
#ifdef API_HAS_D3D11
    auto d3d11 = rp::D3D11Readback::create(static_cast<ID3D11DeviceContext*>(nullptr));
    EXPECT(fails(d3d11, rp::ErrorCode::invalid_argument));
    if (d3d11) {
        rp::ReadbackRing(*std::move(d3d11))
            .request(draw.camera, cursor, rp::D3D11Attachment{.texture = nullptr});
    }
#endif
#ifdef API_HAS_D3D12
    auto d3d12 = rp::D3D12Readback::create(static_cast<ID3D12Device*>(nullptr));
    EXPECT(fails(d3d12, rp::ErrorCode::invalid_argument));
    if (d3d12) {
        rp::ReadbackRing ring(*std::move(d3d12));
        const rp::D3D12Attachment source{
            .commands = nullptr, .texture = nullptr, .state = D3D12_RESOURCE_STATE_COMMON};
        ring.request(draw.camera, cursor, source);
        EXPECT(ring.backend().submitted(static_cast<ID3D12CommandQueue*>(nullptr), source.commands));
        ring.backend().discarded(source.commands);
    }
#endif
#ifdef API_HAS_WEBGPU
    auto webgpu = rp::WebGpuReadback::create(WGPUInstance{}, WGPUDevice{});
    EXPECT(fails(webgpu, rp::ErrorCode::invalid_argument));
    if (webgpu) {
        rp::ReadbackRing ring(*std::move(webgpu));
        const rp::WebGpuAttachment source{.encoder = nullptr, .texture = nullptr};
        ring.request(draw.camera, cursor, source);
        ring.backend().submitted(source.encoder);
        ring.backend().discarded(source.encoder);
    }
#endif
#ifdef API_HAS_WEBGL
    EXPECT(rp::webgl_loader("glGetBufferSubData") != nullptr);
#endif
}
