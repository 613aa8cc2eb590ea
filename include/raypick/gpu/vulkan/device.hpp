// The caller's Vulkan device.
#pragma once

#include <vulkan/vulkan_core.h>

#include <raypick/detail/compiler.hpp>

namespace raypick {

/// The handles of your Vulkan device. They must outlive every raypick object that is made from them.
struct VulkanHandles {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
};

}  // namespace raypick
