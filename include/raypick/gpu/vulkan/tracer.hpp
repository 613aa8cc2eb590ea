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
/// and `dispatch` wait for the previous one.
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
        const auto made = detail::vk::check(tracer.state_->make_pipeline(spirv), "make the trace pipeline");
        return made ? Result(std::move(tracer)) : made.error();
    }

    /// Stages part of a scene, and the next `dispatch` records its copy to the device. After new geometry,
    /// the objects must be uploaded again too.
    Result<void> upload(const FlatGeometry& geometry) {
        return uploads_.geometry([&] { return state_->stage(detail::geometry_binding, geometry.bytes()); });
    }
    Result<void> upload(const FlatObjects& objects) {
        return uploads_.objects([&] { return state_->stage(detail::objects_binding, objects.bytes()); });
    }

    /// Records the trace into `commands`, which must be recording, outside a render pass. Vulkan cannot
    /// restore the compute pipeline or compute descriptor set 0, so bind yours again afterwards.
    Result<void> dispatch(VkCommandBuffer commands, std::span<const GpuRay> rays) {
        auto& state = *state_;
        auto ready = uploads_.rays(rays.size(),
                                   [&] { return state.stage(detail::rays_binding, std::as_bytes(rays)); });
        ready = ready ? state.buffers[detail::hits_binding].reserve(rays.size() * sizeof(GpuHit)) : ready;
        if (ready && !rays.empty()) {
            state.record(commands,
                         static_cast<std::uint32_t>((rays.size() + trace_group_size - 1) / trace_group_size));
        }
        count_ = ready ? rays.size() : count_;
        return ready;
    }

    /// Call this just after submitting the command buffer.
    Result<void> submitted(VkQueue queue) { return state_->fence.submitted(queue); }

    /// Whether `read` would return without waiting.
    [[nodiscard]] bool is_done() const { return state_->fence.is_done(); }

    /// Waits for the last dispatch, and returns one hit for each of its rays.
    [[nodiscard]] Result<std::vector<GpuHit>> read() const {
        std::vector<GpuHit> hits(count_);
        auto done = state_->fence.wait();
        done =
            done && !hits.empty()
                ? state_->buffers[detail::hits_binding].on_host.read(std::as_writable_bytes(std::span(hits)))
                : done;
        return done ? Result(std::move(hits)) : done.error();
    }

private:
    explicit VulkanTracer(const detail::vk::Device& device)
        : state_(std::make_unique<detail::vk::TraceState>(device)) {}

    std::unique_ptr<detail::vk::TraceState> state_;
    detail::UploadOrder uploads_;
    std::size_t count_ = 0;
};

}  // namespace raypick
