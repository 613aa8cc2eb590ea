// Draws IDs with Vulkan and no window.
#pragma once

#include <functional>

#include "support/gpu/vulkan_context.hpp"

namespace support {

class VulkanRenderer : public VulkanContext {
public:
    VulkanRenderer();
    ~VulkanRenderer();

    /// Its IDs are left in `COLOR_ATTACHMENT_OPTIMAL`.
    struct Drawn {
        VkCommandBuffer commands;
        VkImage ids;
        VkImage depths;
    };

    /// Begins the command buffer and records the frame, into attachments made afresh. Add to it, then
    /// `submit`.
    Drawn draw(const Frame& frame);
    Pixels render(const Frame& frame);

private:
    struct HostBuffer {
        VkBuffer handle;
        void* mapped;
    };

    VkPipeline make_pipeline(VkBool32 minus_one_to_one);
    VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);
    HostBuffer make_buffer(std::size_t size, const void* data);
    std::pair<VkImage, VkImageView> make_attachment(VkCommandBuffer commands, const Frame& frame,
                                                    VkImageAspectFlags aspect);
    void clean_up();

    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    std::array<VkPipeline, 2> pipelines_{};
    std::vector<std::function<void()>> frame_litter_;
};

}  // namespace support
