#include <cstdint>

#include "support/gpu/vulkan_context.hpp"
#include "trace.comp.h"

#pragma GCC diagnostic ignored \
    "-Wmissing-field-initializers"  // Vulkan's structures are meant to be left zero

namespace support {
namespace {

VkCommandBuffer begin_recording(VkCommandBuffer commands) {
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    must(vkBeginCommandBuffer(commands, &info));
    return commands;
}

}  // namespace

std::span<const std::uint32_t> trace_spirv() {
    return trace_comp;
}

void must(VkResult result) {
    if (result != VK_SUCCESS) {
        throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
    }
}

std::vector<std::string>& VulkanContext::complaints() {
    static std::vector<std::string> all;
    return all;
}

VulkanContext::VulkanContext(Validation validation) {
    make_instance(validation);
    make_device();
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    must(vkCreateCommandPool(handles.device, &pool, nullptr, &pool_));
    commands_ = make_command_buffer();
}

VkCommandBuffer VulkanContext::make_command_buffer() const {
    const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool_,
                                             .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    must(vkAllocateCommandBuffers(handles.device, &buffer, &commands));
    return commands;
}

void VulkanContext::make_instance(Validation validation) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronization};
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkInstanceCreateInfo validated{
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &features, 0, &application, 1, &layer, 2, extensions.data()};
    const VkInstanceCreateInfo plain{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    if (validation == Validation::off ||
        vkCreateInstance(&validated, nullptr, &handles.instance) != VK_SUCCESS) {
        if (vkCreateInstance(&plain, nullptr, &handles.instance) != VK_SUCCESS) {
            throw NoDriver("there is no Vulkan driver");
        }
        return;
    }
    const VkDebugUtilsMessengerCreateInfoEXT listener{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = [](auto, auto, const VkDebugUtilsMessengerCallbackDataEXT* data,
                              void*) -> VkBool32 {
            complaints().emplace_back(data->pMessage);
            return VK_FALSE;
        }};
    must(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(handles.instance, "vkCreateDebugUtilsMessengerEXT"))(
        handles.instance, &listener, nullptr, &messenger_));
}

/// The first device, and its first queue family, which draws and computes on every driver in use.
void VulkanContext::make_device() {
    std::uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(handles.instance, &count, &handles.physical_device) < 0 || count == 0) {
        throw NoDriver("there is no Vulkan device");
    }
    vkGetPhysicalDeviceProperties(handles.physical_device, &properties);
    VkPhysicalDeviceDepthClipControlFeaturesEXT clip{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT,
        .depthClipControl = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features recent{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .pNext = &clip,
        .dynamicRendering = VK_TRUE};
    const VkPhysicalDeviceFeatures features{.geometryShader = VK_TRUE};  // for gl_PrimitiveID
    const float priority = 1;
    const VkDeviceQueueCreateInfo queues{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const char* const extension = VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME;
    const VkDeviceCreateInfo device{
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &recent, 0, 1, &queues, 0, nullptr, 1, &extension, &features};
    if (vkCreateDevice(handles.physical_device, &device, nullptr, &handles.device) != VK_SUCCESS) {
        throw NoDriver("the Vulkan device lacks version 1.3 or VK_EXT_depth_clip_control");
    }
    vkGetDeviceQueue(handles.device, 0, 0, &queue);
}

VulkanContext::~VulkanContext() {
    vkDeviceWaitIdle(handles.device);
    vkDestroyCommandPool(handles.device, pool_, nullptr);
    vkDestroyDevice(handles.device, nullptr);
    if (is_validating()) {
        reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
            handles.instance, "vkDestroyDebugUtilsMessengerEXT"))(handles.instance, messenger_, nullptr);
    }
    vkDestroyInstance(handles.instance, nullptr);
}

VkCommandBuffer VulkanContext::begin() {
    must(vkQueueWaitIdle(queue));
    return begin_recording(commands_);
}

VkCommandBuffer VulkanContext::begin_another() {
    return begin_recording(make_command_buffer());
}

void VulkanContext::submit(VkCommandBuffer commands) const {
    must(vkEndCommandBuffer(commands));
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    must(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
}

}  // namespace support
