// A Vulkan 1.3 device with one queue and the validation layers if they are installed.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <vulkan/vulkan.h>

#include <raypick/gpu/vulkan/device.hpp>

#include "support/gpu/frame.hpp"

namespace support {

/// `raypick::glsl_trace_shader`, compiled by the build.
std::span<const std::uint32_t> trace_spirv();

/// Throws if the call failed.
void must(VkResult result);

class VulkanContext {
public:
    enum class Validation { off, if_installed };

    /// Throws `NoDriver`.
    explicit VulkanContext(Validation validation = Validation::if_installed);
    ~VulkanContext();
    VulkanContext(const VulkanContext&) = delete;
    VulkanContext& operator=(const VulkanContext&) = delete;

    raypick::VulkanHandles handles{vkGetInstanceProcAddr};
    VkQueue queue = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};

    [[nodiscard]] std::string name() const { return std::string("Vulkan on ") + properties.deviceName; }
    [[nodiscard]] int subpixel_bits() const {
        return static_cast<int>(properties.limits.subPixelPrecisionBits);
    }
    [[nodiscard]] bool is_validating() const { return messenger_ != VK_NULL_HANDLE; }
    /// Every warning and error of the validation layers in this program so far.
    static std::vector<std::string>& complaints();

    /// Waits for the last submission, and starts recording the next.
    VkCommandBuffer begin();
    /// Starts recording into a new command buffer, beside that one.
    VkCommandBuffer begin_another();
    /// These do not wait.
    void submit() { submit(commands_); }
    void submit(VkCommandBuffer commands) const;

private:
    void make_instance(Validation validation);
    void make_device();
    [[nodiscard]] VkCommandBuffer make_command_buffer() const;

    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    VkCommandPool pool_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace support
