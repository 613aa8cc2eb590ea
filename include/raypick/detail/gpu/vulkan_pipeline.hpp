// The compute pipeline of a VulkanTracer, and its descriptor sets.
#pragma once

#include <array>
#include <span>
#include <vector>

#include <raypick/detail/gpu/uploads.hpp>
#include <raypick/detail/gpu/vulkan_device.hpp>

namespace raypick::detail::vk {

struct TracePipeline {
    const Device& device;
    VkShaderModule shader{};
    VkDescriptorSetLayout set_layout{};
    VkPipelineLayout layout{};
    VkPipeline handle{};

    explicit TracePipeline(const Device& loaded) : device(loaded) {}
    ~TracePipeline() {
        device.DestroyPipeline(device.handle, handle, nullptr);
        device.DestroyPipelineLayout(device.handle, layout, nullptr);
        device.DestroyDescriptorSetLayout(device.handle, set_layout, nullptr);
        device.DestroyShaderModule(device.handle, shader, nullptr);
    }
    TracePipeline(const TracePipeline&) = delete;
    TracePipeline& operator=(const TracePipeline&) = delete;

    VkResult create(std::span<const std::uint32_t> spirv) {
        VkResult result = VK_SUCCESS;
        const auto make = [&](auto call, const auto& info, auto& made) {
            result = result == VK_SUCCESS ? device.create(call, info, made) : result;
        };
        std::array<VkDescriptorSetLayoutBinding, binding_count> bindings{};
        for (std::uint32_t i = 0; i < binding_count; ++i) {
            bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
        }
        make(device.CreateShaderModule,
             VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      spirv.size_bytes(), spirv.data()},
             shader);
        make(device.CreateDescriptorSetLayout,
             VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                             binding_count, bindings.data()},
             set_layout);
        make(device.CreatePipelineLayout,
             VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                        &set_layout, 0, nullptr},
             layout);
        const VkPipelineShaderStageCreateInfo stage{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                    nullptr,
                                                    0,
                                                    VK_SHADER_STAGE_COMPUTE_BIT,
                                                    shader,
                                                    "main",
                                                    nullptr};
        const VkComputePipelineCreateInfo info{
            VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stage, layout, {}, 0};
        return result == VK_SUCCESS
                   ? device.CreateComputePipelines(device.handle, {}, 1, &info, nullptr, &handle)
                   : result;
    }
};

/// The descriptor sets of one dispatch: one for each batch of its rays. They are never shared with another
/// dispatch, since updating a set would invalidate a command buffer that has yet to be submitted.
struct TraceDescriptors {
    const Device& device;
    VkDescriptorPool pool{};
    std::vector<VkDescriptorSet> sets;

    explicit TraceDescriptors(const Device& loaded) : device(loaded) {}
    ~TraceDescriptors() { device.DestroyDescriptorPool(device.handle, pool, nullptr); }
    TraceDescriptors(const TraceDescriptors&) = delete;
    TraceDescriptors& operator=(const TraceDescriptors&) = delete;

    /// `ranges` are the whole buffers, of which each set gets its own batch of the rays and the hits.
    VkResult create(const TracePipeline& pipeline, std::array<VkDescriptorBufferInfo, binding_count> ranges,
                    std::span<const RayBatch> batches) {
        const auto count = static_cast<std::uint32_t>(batches.size());
        const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, binding_count * count};
        VkResult result =
            device.create(device.CreateDescriptorPool,
                          VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr,
                                                     0, count, 1, &size},
                          pool);
        const std::vector layouts(count, pipeline.set_layout);
        const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                                     pool, count, layouts.data()};
        sets.resize(count);
        result = result == VK_SUCCESS ? device.AllocateDescriptorSets(device.handle, &allocation, sets.data())
                                      : result;
        for (std::size_t i = 0; i < count && result == VK_SUCCESS; ++i) {
            for (const unsigned binding : {rays_binding, hits_binding}) {
                ranges[binding].offset = batches[i].first_byte;
                ranges[binding].range = batches[i].byte_count;
            }
            const VkWriteDescriptorSet write{
                VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, sets[i],       0,      0, binding_count,
                VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, ranges.data(), nullptr};
            device.UpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
        }
        return result;
    }
};

}  // namespace raypick::detail::vk
