// The Vulkan backend of a ReadbackRing: a staging buffer for each slot.
#pragma once

#include <memory>
#include <vector>

#include <raypick/detail/gpu/vulkan_copy.hpp>
#include <raypick/detail/gpu/vulkan_recordings.hpp>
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

    /// Call this just after submitting a command buffer that holds requests. Until then they stay pending,
    /// and so do the requests in any command buffer that has not been submitted.
    Result<void> submitted(VkQueue queue) { return state_->recordings.submitted(queue); }

    /// Call this if a command buffer that holds requests will never be submitted. The ring skips them.
    void discarded(VkCommandBuffer commands) { state_->recordings.discarded(commands); }

    // `ReadbackRing` calls the members below: see `ReadbackBackend`.
    Result<void> copy(std::size_t slot, const PixelRect& rect, const VulkanAttachment& source) {
        if (source.image == VkImage{} || source.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
            return detail::make_error(ErrorCode::invalid_argument,
                                      {"the attachment's image is null, or its layout is undefined"});
        }
        const auto copied = detail::AttachmentInfo{source.extent.width, source.extent.height}.check(rect);
        if (!copied) {
            return copied.error();
        }
        auto& recordings = state_->recordings;
        auto& ring = state_->ring;
        ring.resize(detail::greater(ring.size(), slot + 1));
        const auto buffer = recordings.reuse_or_create(ring[slot].buffer, detail::vk::MemoryLocation::host,
                                                       copied->row_bytes() * copied->height);
        if (!buffer) {
            return buffer.error();
        }
        const auto recording = recordings.add(source.commands, {*buffer}, [&] {
            detail::vk::record_copy(state_->device, source.commands, source.image, source.layout, *copied,
                                    (*buffer)->handle());
        });
        if (!recording) {
            return recording.error();
        }
        ring[slot] = {*buffer, *recording};
        return {};
    }

    [[nodiscard]] bool is_done(std::size_t slot) const {
        return state_->recordings.is_done(recording_of(slot));
    }
    [[nodiscard]] bool is_discarded(std::size_t slot) const { return recording_of(slot).is_discarded(); }
    [[nodiscard]] Result<void> wait(std::size_t slot) const {
        return state_->recordings.wait(recording_of(slot));
    }
    [[nodiscard]] Result<void> read(std::size_t slot, std::span<IdTexel> texels) const {
        const auto done = wait(slot);
        return done ? state_->ring[slot].buffer->read(std::as_writable_bytes(texels)) : done;
    }

private:
    struct Slot {
        std::shared_ptr<detail::vk::Buffer> buffer;
        std::shared_ptr<detail::vk::Recording> recording;
    };

    struct State {
        detail::vk::Device device;
        detail::vk::Recordings recordings{device};
        std::vector<Slot> ring;

        explicit State(const detail::vk::Device& loaded) : device(loaded) {}
    };

    explicit VulkanReadback(const detail::vk::Device& device) : state_(std::make_unique<State>(device)) {}

    [[nodiscard]] detail::vk::Recording& recording_of(std::size_t slot) const {
        return *state_->ring[slot].recording;
    }

    std::unique_ptr<State> state_;
};

}  // namespace raypick
