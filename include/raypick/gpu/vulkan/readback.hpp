// The Vulkan backend of a ReadbackRing: a staging buffer and a fence for each slot.
#pragma once

#include <memory>
#include <vector>

#include <raypick/detail/gpu/vulkan_copy.hpp>
#include <raypick/detail/gpu/vulkan_resources.hpp>
#include <raypick/gpu/readback.hpp>
#include <raypick/gpu/vulkan/device.hpp>

namespace raypick {

/// A single-sampled `VK_FORMAT_R32G32B32A32_UINT` image with `TRANSFER_SRC` usage, outside any render pass.
struct VulkanAttachment {
    /// A command buffer that is recording, after the draws.
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkImage image = VK_NULL_HANDLE;
    VkExtent2D extent = {};
    /// The image's layout before the copy, which is restored after it.
    VkImageLayout layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
};

/// The backend to give a `ReadbackRing` on Vulkan. It records its copies into your command buffer.
class VulkanReadback {
public:
    [[nodiscard]] static Result<VulkanReadback> create(const VulkanHandles& handles) {
        const auto device = detail::vk::Device::load(handles);
        return device ? Result(VulkanReadback(*device)) : device.error();
    }

    /// Call this just after submitting a command buffer that holds requests. Until then they stay pending.
    Result<void> submitted(VkQueue queue) {
        for (const auto& slot : state_->ring) {
            if (auto fenced = slot->fence.submitted(queue); !fenced) {
                return fenced;
            }
        }
        return {};
    }

    // `ReadbackRing` calls the members below: see `ReadbackBackend`.
    Result<void> copy(std::size_t slot, const PixelRect& rect, const VulkanAttachment& source) {
        const VkExtent3D extent{static_cast<std::uint32_t>(rect.width),
                                static_cast<std::uint32_t>(rect.height), 1};
        if (rect.first.x < 0 || rect.first.y < 0 ||
            static_cast<std::uint32_t>(rect.first.x) + extent.width > source.extent.width ||
            static_cast<std::uint32_t>(rect.first.y) + extent.height > source.extent.height) {
            return detail::make_error(ErrorCode::out_of_range,
                                      {"the image is smaller than the camera's framebuffer"});
        }
        const detail::vk::Device& device = state_->device;
        while (state_->ring.size() <= slot) {
            state_->ring.push_back(std::make_unique<Slot>(device));
        }
        Slot& target = *state_->ring[slot];
        if (auto reserved = target.buffer.reserve(*detail::count_pixels(rect) * sizeof(IdTexel)); !reserved) {
            return reserved;
        }
        detail::vk::record_copy(device, source.commands, source.image, source.layout,
                                {rect.first.x, rect.first.y, 0}, extent, target.buffer.handle());
        target.fence.recorded();
        return {};
    }

    [[nodiscard]] bool is_done(std::size_t slot) const { return state_->ring[slot]->fence.is_done(); }
    [[nodiscard]] Result<void> wait(std::size_t slot) const { return state_->ring[slot]->fence.wait(); }
    [[nodiscard]] Result<void> read(std::size_t slot, std::span<IdTexel> texels) const {
        const auto done = wait(slot);
        return done ? state_->ring[slot]->buffer.read(std::as_writable_bytes(texels)) : done;
    }

private:
    struct Slot {
        detail::vk::Buffer buffer;
        detail::vk::Fence fence;

        explicit Slot(const detail::vk::Device& device)
            : buffer(device, detail::vk::MemoryLocation::host), fence(device) {}
    };

    struct State {
        detail::vk::Device device;
        std::vector<std::unique_ptr<Slot>> ring = {};
    };

    explicit VulkanReadback(const detail::vk::Device& device)
        : state_(std::make_unique<State>(State{device})) {}

    std::unique_ptr<State> state_;
};

}  // namespace raypick
