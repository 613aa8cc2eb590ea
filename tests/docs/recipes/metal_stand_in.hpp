// Stands in for the few names of Apple's metal-cpp that the recipe uses, so that its C++ is compiled and run.
// It copies when a command buffer is waited for. It says nothing of how Metal behaves.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <list>
#include <vector>

namespace NS {

using UInteger = std::size_t;

/// Every object lives as long as its device, so nothing is counted.
template <class Object>
struct SharedPtr {
    Object* object = nullptr;

    [[nodiscard]] Object* get() const { return object; }
    Object* operator->() const { return object; }
};

template <class Object>
SharedPtr<Object> TransferPtr(Object* object) {
    return {object};
}
template <class Object>
SharedPtr<Object> RetainPtr(Object* object) {
    return {object};
}

}  // namespace NS

namespace MTL {

struct Origin {
    NS::UInteger x, y, z;
};
struct Size {
    NS::UInteger width, height, depth;
};

enum ResourceOptions { ResourceStorageModeShared };
enum CommandBufferStatus {
    CommandBufferStatusNotEnqueued = 0,
    CommandBufferStatusCommitted = 2,
    CommandBufferStatusCompleted = 4,
    CommandBufferStatusError = 5,
};

struct Buffer {
    std::vector<char> bytes;

    void* contents() { return bytes.data(); }
};

struct Texture {
    NS::UInteger columns;
    std::vector<std::array<std::uint32_t, 4>> texels;

    [[nodiscard]] NS::UInteger width() const { return columns; }
    [[nodiscard]] NS::UInteger height() const { return texels.size() / columns; }
};

struct Device {
    std::list<Buffer> buffers;

    Buffer* newBuffer(NS::UInteger length, ResourceOptions /*options*/) {
        return &buffers.emplace_back(Buffer{std::vector<char>(length)});
    }
};

struct BlitCommandEncoder {
    std::function<void()> run;

    void copyFromTexture(const Texture* texture, NS::UInteger /*slice*/, NS::UInteger /*level*/,
                         Origin origin, Size size, Buffer* buffer, NS::UInteger offset,
                         NS::UInteger bytes_per_row, NS::UInteger /*bytes_per_image*/) {
        run = [=] {
            for (NS::UInteger row = 0; row < size.height; ++row) {
                std::memcpy(&buffer->bytes.at(offset + row * bytes_per_row),
                            &texture->texels.at((origin.y + row) * texture->columns + origin.x),
                            16 * size.width);
            }
        };
    }
    void endEncoding() {}
};

struct CommandBuffer {
    BlitCommandEncoder blit;
    CommandBufferStatus state = CommandBufferStatusNotEnqueued;

    BlitCommandEncoder* blitCommandEncoder() { return &blit; }
    [[nodiscard]] CommandBufferStatus status() const { return state; }
    void commit() { state = CommandBufferStatusCommitted; }
    void waitUntilCompleted() {
        blit.run();
        state = CommandBufferStatusCompleted;
    }
};

}  // namespace MTL
