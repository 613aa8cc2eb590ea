// Draws IDs with WebGPU and no window.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <raypick/gpu/webgpu.hpp>

#include "support/gpu/frame.hpp"

namespace support {

class WebGpuRenderer {
public:
    /// Throws `NoDriver`.
    WebGpuRenderer();
    WebGpuRenderer(const WebGpuRenderer&) = delete;
    WebGpuRenderer& operator=(const WebGpuRenderer&) = delete;

    WGPUInstance instance = nullptr;
    WGPUDevice device = nullptr;
    std::vector<std::string> complaints;  ///< Every error that the device has reported.

    [[nodiscard]] const std::string& name() const { return name_; }
    /// WebGPU has no such limit to ask for. Direct3D specifies this many, and Vulkan drivers for the desktop
    /// have them.
    [[nodiscard]] static int subpixel_bits() { return 8; }

    struct Drawn {
        WGPUCommandEncoder encoder;
        WGPUTexture ids;
    };

    /// Records the frame, into textures made afresh. Add to the encoder, then `submit`.
    Drawn draw(const Frame& frame);
    /// Finishes and releases the encoder. It does not wait.
    void submit(WGPUCommandEncoder encoder) const;

    /// Makes a render target, which lasts until the next frame is drawn.
    WGPUTexture make_texture(int width, int height, WGPUTextureFormat format, std::uint32_t samples = 1,
                             WGPUTextureUsage also = WGPUTextureUsage_CopySrc);

private:
    void make_device();
    WGPURenderPipeline pipeline_for(const Frame& frame, const Draw& draw);
    WGPUBuffer make_vertex_buffer(std::span<const std::byte> bytes);

    std::string name_;
    std::vector<std::shared_ptr<void>> lasting_;
    std::vector<std::shared_ptr<void>> for_frame_;
    WGPUQueue queue_ = nullptr;
    WGPUShaderModule shaders_ = nullptr;
    std::array<WGPURenderPipeline, Frame::state_count> pipelines_{};
};

}  // namespace support
