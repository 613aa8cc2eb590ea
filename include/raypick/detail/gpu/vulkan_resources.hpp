// A buffer with its memory, and a fence that follows the caller's own submission.
#pragma once

#include <cstring>
#include <span>
#include <utility>

#include <raypick/detail/gpu/vulkan_device.hpp>

namespace raypick::detail::vk {

/// Whether a buffer's memory is host-visible and mapped, or device-local.
enum class MemoryLocation { host, device };

/// A buffer and its memory. The GPU must have finished with it before it grows or is destroyed.
class Buffer {
public:
    Buffer(const Device& device, MemoryLocation location) : device_(device), location_(location) {}
    ~Buffer() { release(); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    [[nodiscard]] VkBuffer handle() const { return buffer_; }

    /// Makes room for at least `size` bytes. The contents are lost if the buffer has to grow.
    Result<void> reserve(VkDeviceSize size) {
        if (size <= capacity_) {
            return {};
        }
        release();
        const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                      nullptr,
                                      0,
                                      size,
                                      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                          VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                      VK_SHARING_MODE_EXCLUSIVE,
                                      0,
                                      nullptr};
        VkResult result = device_.CreateBuffer(device_.handle, &info, nullptr, &buffer_);
        if (result == VK_SUCCESS) {
            VkMemoryRequirements requirements{};
            device_.GetBufferMemoryRequirements(device_.handle, buffer_, &requirements);
            const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr,
                                                  requirements.size,
                                                  choose_memory_type(requirements.memoryTypeBits)};
            result = device_.AllocateMemory(device_.handle, &allocation, nullptr, &memory_);
        }
        result =
            result == VK_SUCCESS ? device_.BindBufferMemory(device_.handle, buffer_, memory_, 0) : result;
        result = result == VK_SUCCESS && location_ == MemoryLocation::host
                     ? device_.MapMemory(device_.handle, memory_, 0, VK_WHOLE_SIZE, 0, &mapped_)
                     : result;
        capacity_ = result == VK_SUCCESS ? size : 0;
        return check(result, "make a buffer");
    }

    // `write` flushes and `read` invalidates, since cached memory, which is quick to read, is often not
    // coherent. A range of the whole size needs no aligning, and is harmless on coherent memory.

    Result<void> write(std::span<const std::byte> bytes) {
        if (auto reserved = reserve(bytes.size()); !reserved || bytes.empty()) {
            return reserved;
        }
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

    void release() {
        device_.DestroyBuffer(device_.handle, std::exchange(buffer_, VkBuffer{}), nullptr);
        device_.FreeMemory(device_.handle, std::exchange(memory_, VkDeviceMemory{}), nullptr);
    }

    const Device& device_;
    MemoryLocation location_;
    VkBuffer buffer_{};
    VkDeviceMemory memory_{};
    void* mapped_ = nullptr;
    VkDeviceSize capacity_ = 0;
};

/// A fence that is signalled by an empty submission just after the caller's. The caller's own fences cannot
/// be polled, since it may reset them at any time. The destructor waits, so declare it after what it guards.
class Fence {
public:
    explicit Fence(const Device& device) : device_(device) {}
    ~Fence() {
        static_cast<void>(wait());
        device_.DestroyFence(device_.handle, fence_, nullptr);
    }
    Fence(const Fence&) = delete;
    Fence& operator=(const Fence&) = delete;

    /// Notes that commands have been recorded, which the caller has yet to submit.
    void recorded() { stage_ = Stage::recorded; }

    /// Submits the fence, if commands have been recorded since it was last submitted.
    Result<void> submitted(VkQueue queue) {
        if (stage_ != Stage::recorded) {
            return {};
        }
        const VkFenceCreateInfo info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0};
        VkResult result = fence_ == VkFence{} ? device_.CreateFence(device_.handle, &info, nullptr, &fence_)
                                              : device_.ResetFences(device_.handle, 1, &fence_);
        result = result == VK_SUCCESS ? device_.QueueSubmit(queue, 0, nullptr, fence_) : result;
        stage_ = result == VK_SUCCESS ? Stage::submitted : stage_;
        return check(result, "submit a fence");
    }

    /// Polls the fence. A lost device counts as done, so that the read that follows reports it.
    [[nodiscard]] bool is_done() const {
        return stage_ == Stage::unused ||
               (stage_ == Stage::submitted &&
                device_.WaitForFences(device_.handle, 1, &fence_, VK_TRUE, 0) != VK_TIMEOUT);
    }

    [[nodiscard]] Result<void> wait() const {
        if (stage_ == Stage::recorded) {
            return make_error(
                ErrorCode::in_use,
                {"the commands are recorded but not submitted: submit them, then call submitted(queue)"});
        }
        return stage_ == Stage::unused
                   ? Result<void>()
                   : check(device_.WaitForFences(device_.handle, 1, &fence_, VK_TRUE, UINT64_MAX),
                           "wait for a fence");
    }

private:
    enum class Stage { unused, recorded, submitted };

    const Device& device_;
    VkFence fence_{};
    Stage stage_ = Stage::unused;
};

}  // namespace raypick::detail::vk
