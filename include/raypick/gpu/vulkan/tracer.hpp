// The host side of the trace shader on Vulkan.
#pragma once

#include <memory>
#include <vector>

#include <raypick/detail/gpu/vulkan_trace.hpp>
#include <raypick/gpu/flat_scene.hpp>
#include <raypick/gpu/trace_shader.hpp>
#include <raypick/gpu/vulkan/device.hpp>

namespace raypick {

/// Runs the trace shader: `upload` a scene's geometry and objects, `dispatch` rays into a command buffer,
/// submit it, call `submitted`, and `read` the hits. Only one dispatch is in flight at a time, so `upload`
/// and `dispatch` wait for one that was submitted. A call that fails leaves the tracer as it was.
class VulkanTracer {
public:
    /// Creates the compute pipeline. `spirv` is `glsl_trace_shader`, compiled to SPIR-V.
    [[nodiscard]] static Result<VulkanTracer> create(const VulkanHandles& handles,
                                                     std::span<const std::uint32_t> spirv) {
        const auto device = detail::vk::Device::load(handles);
        if (!device) {
            return device.error();
        }
        constexpr std::uint32_t spirv_magic_number = 0x07230203;
        if (spirv.empty() || spirv[0] != spirv_magic_number) {
            return detail::make_error(ErrorCode::invalid_argument, {"the shader is not SPIR-V"});
        }
        VulkanTracer tracer(*device);
        const auto made =
            detail::vk::check(tracer.state_->pipeline->create(spirv), "make the trace pipeline");
        return made ? Result(std::move(tracer)) : made.error();
    }

    /// Stages part of a scene, and the next `dispatch` records its copy to the device. After new geometry,
    /// the objects must be uploaded again too.
    Result<void> upload(const FlatGeometry& geometry) {
        return uploads_.geometry(detail_exported(geometry),
                                 [&] { return state_->stage(detail::geometry_binding, geometry.bytes()); });
    }
    Result<void> upload(const FlatObjects& objects) {
        return uploads_.objects(detail_exported(objects),
                                [&] { return state_->stage(detail::objects_binding, objects.bytes()); });
    }

    /// Records the trace into `commands`, which must be recording, outside a render pass. Vulkan cannot
    /// restore the compute pipeline or compute descriptor set 0, so bind yours again afterwards. The hits
    /// replace those of any earlier dispatch.
    Result<void> dispatch(VkCommandBuffer commands, std::span<const GpuRay> rays) {
        return uploads_.rays(rays.size(), [&] { return state_->dispatch(commands, rays); });
    }

    /// Call this just after submitting the command buffer.
    Result<void> submitted(VkQueue queue) { return state_->recordings.submitted(queue); }

    /// Call this if the command buffer will never be submitted. The next dispatch makes up for its uploads.
    void discarded(VkCommandBuffer commands) { state_->recordings.discarded(commands); }

    /// Whether `read` would return without waiting.
    [[nodiscard]] bool is_done() const { return !state_->last || state_->recordings.is_done(*state_->last); }

    /// Waits for the last dispatch, and returns one hit for each of its rays. Fails if it was not submitted.
    [[nodiscard]] Result<std::vector<GpuHit>> read() const { return state_->read(); }

private:
    explicit VulkanTracer(const detail::vk::Device& device)
        : state_(std::make_unique<detail::vk::TraceState>(device)) {}

    std::unique_ptr<detail::vk::TraceState> state_;
    detail::UploadOrder uploads_;
};

}  // namespace raypick
