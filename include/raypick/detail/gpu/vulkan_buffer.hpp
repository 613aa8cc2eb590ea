// A Vulkan buffer with its memory.
#pragma once

#include <cstring>
#include <memory>
#include <span>

#include <raypick/detail/gpu/vulkan_device.hpp>

namespace raypick::detail::vk {

/// Whether a buffer's memory is host-visible and mapped, or device-local.
enum class MemoryLocation { host, device };

/// A buffer of a fixed size, and its memory. It is shared with the `Recording`s that refer to it.
class Buffer {
public:
    Buffer(const Device& device, MemoryLocation location) : device_(device), location_(location) {}
    ~Buffer() {
        device_.DestroyBuffer(device_.handle, buffer_, nullptr);
        device_.FreeMemory(device_.handle, memory_, nullptr);
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    static Result<std::shared_ptr<Buffer>> create(const Device& device, MemoryLocation location,
                                                  VkDeviceSize size) {
        auto buffer = std::make_shared<Buffer>(device, location);
        const auto made = check(buffer->allocate(size), "make a buffer");
        return made ? Result(std::move(buffer)) : made.error();
    }

    [[nodiscard]] VkBuffer handle() const { return buffer_; }
    [[nodiscard]] VkDeviceSize capacity() const { return capacity_; }

    // `write` flushes and `read` invalidates, since cached memory, which is quick to read, is often not
    // coherent. A range of the whole size needs no aligning, and is harmless on coherent memory.

    Result<void> write(std::span<const std::byte> bytes) {
        std::memcpy(mapped_, bytes.data(), bytes.size());
        const VkMappedMemoryRange range = whole_range();
        return check(device_.FlushMappedMemoryRanges(device_.handle, 1, &range), "flush a buffer");
    }

    [[nodiscard]] Result<void> read(std::span<std::byte> into) const {
        const VkMappedMemoryRange range = whole_range();
        auto invalidated =
            check(device_.InvalidateMappedMemoryRanges(device_.handle, 1, &range), "invalidate a buffer");
        std::memcpy(into.data(), mapped_, into.size());
        return invalidated;
    }

private:
    VkResult allocate(VkDeviceSize size) {
        const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                      nullptr,
                                      0,
                                      size,
                                      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                          VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                      VK_SHARING_MODE_EXCLUSIVE,
                                      0,
                                      nullptr};
        VkResult result = device_.create(device_.CreateBuffer, info, buffer_);
        if (result == VK_SUCCESS) {
            VkMemoryRequirements requirements{};
            device_.GetBufferMemoryRequirements(device_.handle, buffer_, &requirements);
            const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr,
                                                  requirements.size,
                                                  choose_memory_type(requirements.memoryTypeBits)};
            result = device_.create(device_.AllocateMemory, allocation, memory_);
        }
        result =
            result == VK_SUCCESS ? device_.BindBufferMemory(device_.handle, buffer_, memory_, 0) : result;
        result = result == VK_SUCCESS && location_ == MemoryLocation::host
                     ? device_.MapMemory(device_.handle, memory_, 0, VK_WHOLE_SIZE, 0, &mapped_)
                     : result;
        capacity_ = size;
        return result;
    }

    [[nodiscard]] VkMappedMemoryRange whole_range() const {
        return {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, nullptr, memory_, 0, VK_WHOLE_SIZE};
    }

    /// Returns a memory type from the bit mask `allowed`, preferring a cached one on the host. The
    /// specification promises every buffer a host-visible type and a device-local one.
    [[nodiscard]] std::uint32_t choose_memory_type(std::uint32_t allowed) const {
        const VkMemoryPropertyFlags needed = location_ == MemoryLocation::host
                                                 ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
                                                 : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
        for (const VkMemoryPropertyFlags wanted :
             {location_ == MemoryLocation::host ? needed | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : needed,
              needed}) {
            for (std::uint32_t type = 0; type < device_.memory.memoryTypeCount; ++type) {
                if ((allowed >> type & 1U) != 0 &&
                    (device_.memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
                    return type;
                }
            }
        }
        return 0;
    }

    const Device& device_;
    MemoryLocation location_;
    VkBuffer buffer_{};
    VkDeviceMemory memory_{};
    void* mapped_ = nullptr;
    VkDeviceSize capacity_ = 0;
};

}  // namespace raypick::detail::vk
