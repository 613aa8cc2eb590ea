// Records the copy of part of an image to a buffer that the host will read.
#pragma once

#include <raypick/detail/gpu/attachment.hpp>
#include <raypick/detail/gpu/vulkan_device.hpp>

namespace raypick::detail::vk {

/// Records the copy and its barriers. The image is in `layout` before the copy, and again after it.
inline void record_copy(const Device& device, VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                        const CopyRect& rect, VkBuffer buffer) {
    // The caller's use of the image is unknown, so both transitions order against all of it.
    constexpr VkPipelineStageFlags any_stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    constexpr VkImageLayout copying = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const auto transition = [&](VkPipelineStageFlags from_stage, VkAccessFlags from, VkImageLayout before,
                                VkPipelineStageFlags to_stage, VkAccessFlags to, VkImageLayout after) {
        const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                           nullptr,
                                           from,
                                           to,
                                           before,
                                           after,
                                           VK_QUEUE_FAMILY_IGNORED,
                                           VK_QUEUE_FAMILY_IGNORED,
                                           image,
                                           {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        device.CmdPipelineBarrier(commands, from_stage, to_stage, 0, 0, nullptr, 0, nullptr, 1, &barrier);
    };
    transition(any_stage, VK_ACCESS_MEMORY_WRITE_BIT, layout, VK_PIPELINE_STAGE_TRANSFER_BIT,
               VK_ACCESS_TRANSFER_READ_BIT, copying);
    const VkOffset3D offset{static_cast<std::int32_t>(rect.x), static_cast<std::int32_t>(rect.y), 0};
    const VkBufferImageCopy region{
        0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, offset, {rect.width, rect.height, 1}};
    device.CmdCopyImageToBuffer(commands, image, copying, buffer, 1, &region);
    transition(VK_PIPELINE_STAGE_TRANSFER_BIT, 0, copying, any_stage, any_access, layout);
}

}  // namespace raypick::detail::vk
