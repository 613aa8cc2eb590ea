// The pipeline and the buffers of a VulkanTracer.
#pragma once

#include <array>
#include <span>
#include <utility>

#include <raypick/detail/gpu/uploads.hpp>
#include <raypick/detail/gpu/vulkan_resources.hpp>

namespace raypick::detail::vk {

/// A storage buffer, and the staging buffer that it is copied from or to.
struct StagedBuffer {
    Buffer on_host;
    Buffer on_device;
    VkDeviceSize size = 0;
    bool is_stale = false;  ///< Whether `on_host` holds data that has not been copied to `on_device`.

    explicit StagedBuffer(const Device& device)
        : on_host(device, MemoryLocation::host), on_device(device, MemoryLocation::device) {}

    Result<void> reserve(VkDeviceSize bytes) {
        const auto reserved = on_host.reserve(size = bytes);
        return reserved ? on_device.reserve(bytes) : reserved;
    }
};

struct TraceState {
    Device device;
    std::array<StagedBuffer, binding_count> buffers{StagedBuffer(device), StagedBuffer(device),
                                                    StagedBuffer(device), StagedBuffer(device)};
    Fence fence{device};
    VkShaderModule shader{};
    VkDescriptorSetLayout set_layout{};
    VkDescriptorPool pool{};
    VkDescriptorSet set{};
    VkPipelineLayout layout{};
    VkPipeline pipeline{};

    explicit TraceState(const Device& loaded) : device(loaded) {}
    ~TraceState() {
        static_cast<void>(fence.wait());
        device.DestroyPipeline(device.handle, pipeline, nullptr);
        device.DestroyPipelineLayout(device.handle, layout, nullptr);
        device.DestroyDescriptorPool(device.handle, pool, nullptr);
        device.DestroyDescriptorSetLayout(device.handle, set_layout, nullptr);
        device.DestroyShaderModule(device.handle, shader, nullptr);
    }

    VkResult make_pipeline(std::span<const std::uint32_t> spirv) {
        VkResult result = VK_SUCCESS;
        const auto make = [&](auto call, const auto& info, auto& handle) {
            result = result == VK_SUCCESS ? call(device.handle, &info, nullptr, &handle) : result;
        };
        std::array<VkDescriptorSetLayoutBinding, binding_count> bindings{};
        for (std::uint32_t i = 0; i < binding_count; ++i) {
            bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
        }
        const VkDescriptorPoolSize pool_size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, binding_count};
        make(device.CreateShaderModule,
             VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      spirv.size_bytes(), spirv.data()},
             shader);
        make(device.CreateDescriptorSetLayout,
             VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                             binding_count, bindings.data()},
             set_layout);
        make(device.CreateDescriptorPool,
             VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1,
                                        &pool_size},
             pool);
        make(device.CreatePipelineLayout,
             VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                        &set_layout, 0, nullptr},
             layout);
        const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                                     pool, 1, &set_layout};
        const VkPipelineShaderStageCreateInfo stage{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                    nullptr,
                                                    0,
                                                    VK_SHADER_STAGE_COMPUTE_BIT,
                                                    shader,
                                                    "main",
                                                    nullptr};
        const VkComputePipelineCreateInfo info{
            VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stage, layout, {}, 0};
        result =
            result == VK_SUCCESS ? device.AllocateDescriptorSets(device.handle, &allocation, &set) : result;
        return result == VK_SUCCESS
                   ? device.CreateComputePipelines(device.handle, {}, 1, &info, nullptr, &pipeline)
                   : result;
    }

    /// Waits for any dispatch in flight, then writes `bytes` to the staging buffer of binding `index`.
    Result<void> stage(std::size_t index, std::span<const std::byte> bytes) {
        auto ready = check_buffer_size(bytes.size(), device.max_storage_range);
        ready = ready ? fence.wait() : ready;
        ready = ready ? buffers[index].reserve(bytes.size()) : ready;
        buffers[index].is_stale = buffers[index].is_stale || ready.has_value();
        return ready ? buffers[index].on_host.write(bytes) : ready;
    }

    /// Records the copies of stale buffers to the device, the dispatch, and the copy of the hits to the host.
    void record(VkCommandBuffer commands, std::uint32_t groups) {
        std::array<VkDescriptorBufferInfo, binding_count> ranges{};
        for (std::size_t i = 0; i < binding_count; ++i) {
            StagedBuffer& buffer = buffers[i];
            ranges[i] = {buffer.on_device.handle(), 0, buffer.size};
            if (const VkBufferCopy all{0, 0, buffer.size}; std::exchange(buffer.is_stale, false)) {
                device.CmdCopyBuffer(commands, buffer.on_host.handle(), buffer.on_device.handle(), 1, &all);
            }
        }
        const VkWriteDescriptorSet write{
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set,           0,      0, binding_count,
            VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, ranges.data(), nullptr};
        device.UpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);

        device.memory_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                              VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT);
        device.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        device.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0,
                                     nullptr);
        device.CmdDispatch(commands, groups, 1, 1);
        device.memory_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                              VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT);
        const VkBufferCopy all{0, 0, buffers[hits_binding].size};
        device.CmdCopyBuffer(commands, buffers[hits_binding].on_device.handle(),
                             buffers[hits_binding].on_host.handle(), 1, &all);
        device.memory_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                              VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
        fence.recorded();
    }
};

}  // namespace raypick::detail::vk
