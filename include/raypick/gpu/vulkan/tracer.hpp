// The host side of the trace shader on Vulkan.
#pragma once

#include <memory>
#include <vector>

#include <raypick/detail/gpu/vulkan_trace.hpp>
#include <raypick/gpu/flat_scene.hpp>
#include <raypick/gpu/trace_shader.hpp>
#include <raypick/gpu/vulkan/device.hpp>

namespace raypick {

/// `upload` both halves of a scene, `dispatch` rays into a command buffer, submit it, call `submitted`, and
/// `read`. One dispatch is in flight at a time: `upload` and `dispatch` wait for the last.
class VulkanTracer {
public:
    /// `spirv` is `glsl_trace_shader`, compiled.
    [[nodiscard]] static Result<VulkanTracer> create(const VulkanHandles& handles,
                                                     std::span<const std::uint32_t> spirv) {
        const auto device = detail::vk::Device::load(handles);
        if (!device) {
            return device.error();
        }
        if (spirv.empty() || spirv[0] != 0x07230203) {
            return detail::make_error(ErrorCode::invalid_argument, {"the shader is not SPIR-V"});
        }
        VulkanTracer tracer(*device);
        const auto made = detail::vk::check(tracer.state_->make_pipeline(spirv), "make the trace pipeline");
        return made ? Result(std::move(tracer)) : made.error();
    }

    /// New geometry needs new objects too. The copy to the device is recorded by the next `dispatch`.
    Result<void> upload(const FlatGeometry& geometry) {
        return uploads_.geometry([&] { return state_->stage(0, geometry.bytes()); });
    }
    Result<void> upload(const FlatObjects& objects) {
        return uploads_.objects([&] { return state_->stage(1, objects.bytes()); });
    }

    /// `commands` is recording, outside a render pass. Vulkan has no way to put back its compute pipeline and
    /// its compute descriptor set 0, so bind yours again afterwards.
    Result<void> dispatch(VkCommandBuffer commands, std::span<const GpuRay> rays) {
        auto& state = *state_;
        auto ready = uploads_.rays(rays.size(), [&] { return state.stage(2, std::as_bytes(rays)); });
        ready = ready ? state.buffers[3].reserve(rays.size() * sizeof(GpuHit)) : ready;
        if (ready && !rays.empty()) {
            state.record(commands,
                         static_cast<std::uint32_t>((rays.size() + trace_group_size - 1) / trace_group_size));
        }
        count_ = ready ? rays.size() : count_;
        return ready;
    }

    /// Call it just after submitting the command buffer.
    Result<void> submitted(VkQueue queue) { return state_->fence.submitted(queue); }

    /// Whether `read` would return without waiting.
    [[nodiscard]] bool is_done() const { return state_->fence.is_done(); }

    /// One hit for each ray of the last dispatch. It waits for them.
    [[nodiscard]] Result<std::vector<GpuHit>> read() const {
        std::vector<GpuHit> hits(count_);
        auto done = state_->fence.wait();
        done = done && !hits.empty()
                   ? state_->buffers[3].on_host.read(std::as_writable_bytes(std::span(hits)))
                   : done;
        return done ? Result(std::move(hits)) : done.error();
    }

private:
    explicit VulkanTracer(const detail::vk::Device& device)
        : state_(std::make_unique<detail::vk::TraceState>(device)) {}

    std::unique_ptr<detail::vk::TraceState> state_;
    detail::Uploads uploads_;
    std::size_t count_ = 0;
};

}  // namespace raypick
