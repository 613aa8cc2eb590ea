// The calls that raypick makes on a Vulkan device, found through the caller's loader.
#pragma once

#include <type_traits>

#include <raypick/detail/errors.hpp>
#include <raypick/gpu/vulkan/device.hpp>

namespace raypick::detail::vk {

// clang-format off
#define RAYPICK_VULKAN_CALLS(each) \
    each(GetPhysicalDeviceMemoryProperties) each(GetPhysicalDeviceProperties) \
    each(CreateBuffer) each(DestroyBuffer) each(GetBufferMemoryRequirements) each(BindBufferMemory) \
    each(AllocateMemory) each(FreeMemory) each(MapMemory) \
    each(FlushMappedMemoryRanges) each(InvalidateMappedMemoryRanges) \
    each(CreateFence) each(DestroyFence) each(ResetFences) each(WaitForFences) each(QueueSubmit) \
    each(CmdPipelineBarrier) each(CmdCopyImageToBuffer) each(CmdCopyBuffer) \
    each(CmdBindPipeline) each(CmdBindDescriptorSets) each(CmdDispatch) \
    each(CreateShaderModule) each(DestroyShaderModule) each(CreateComputePipelines) each(DestroyPipeline) \
    each(CreatePipelineLayout) each(DestroyPipelineLayout) \
    each(CreateDescriptorSetLayout) each(DestroyDescriptorSetLayout) \
    each(CreateDescriptorPool) each(DestroyDescriptorPool) each(AllocateDescriptorSets) each(UpdateDescriptorSets)
// clang-format on

/// A device, the properties that raypick needs, and pointers to its functions without the prefix `vk`.
struct Device {
    VkDevice handle = VK_NULL_HANDLE;
    VkPhysicalDeviceMemoryProperties memory{};
    std::uint32_t max_storage_range = 0;

#define RAYPICK_DECLARE(name) PFN_vk##name name = nullptr;
    RAYPICK_VULKAN_CALLS(RAYPICK_DECLARE)
#undef RAYPICK_DECLARE

    static Result<Device> load(const VulkanHandles& handles) {
        if (handles.get_instance_proc_addr == nullptr || handles.instance == VK_NULL_HANDLE ||
            handles.physical_device == VK_NULL_HANDLE || handles.device == VK_NULL_HANDLE) {
            return make_error(ErrorCode::invalid_argument, {"one of the VulkanHandles is null"});
        }
        Device device{handles.device};
        const char* missing = nullptr;
        const auto find = [&](auto& call, const char* name) {
            call = reinterpret_cast<std::remove_reference_t<decltype(call)>>(
                handles.get_instance_proc_addr(handles.instance, name));
            missing = call == nullptr ? name : missing;
        };
#define RAYPICK_FIND(name) find(device.name, "vk" #name);
        RAYPICK_VULKAN_CALLS(RAYPICK_FIND)
#undef RAYPICK_FIND
        if (missing != nullptr) {
            return make_error(ErrorCode::graphics_failure, {"the Vulkan loader has no ", missing});
        }
        VkPhysicalDeviceProperties properties{};
        device.GetPhysicalDeviceProperties(handles.physical_device, &properties);
        device.GetPhysicalDeviceMemoryProperties(handles.physical_device, &device.memory);
        device.max_storage_range = properties.limits.maxStorageBufferRange;
        return device;
    }

    /// Calls a function such as `CreateBuffer`. If that fails, `made` is left as it was: Vulkan leaves its
    /// own output undefined.
    template <class Call, class Info, class Handle>
    VkResult create(Call call, const Info& info, Handle& made) const {
        Handle output{};
        const VkResult result = call(handle, &info, nullptr, &output);
        made = result == VK_SUCCESS ? output : made;
        return result;
    }

    void memory_barrier(VkCommandBuffer commands, VkPipelineStageFlags from_stage, VkAccessFlags from,
                        VkPipelineStageFlags to_stage, VkAccessFlags to) const {
        const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, from, to};
        CmdPipelineBarrier(commands, from_stage, to_stage, 0, 1, &barrier, 0, nullptr, 0, nullptr);
    }
};

#undef RAYPICK_VULKAN_CALLS

/// Turns a failed `VkResult` into an error. `doing` completes the message "Vulkan failed to …".
inline Result<void> check(VkResult result, const char* doing) {
    return result == VK_SUCCESS
               ? Result<void>()
               : make_error(ErrorCode::graphics_failure,
                            {"Vulkan failed to ", doing, ": VkResult ", static_cast<int>(result)});
}

}  // namespace raypick::detail::vk
