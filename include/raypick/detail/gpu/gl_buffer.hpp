// A buffer object, and the fence that says when the GPU has finished writing it.
#pragma once

#include <cstring>
#include <span>

#include <raypick/detail/gpu/gl_functions.hpp>

namespace raypick::detail::gl {

/// A buffer with a fence. It may be destroyed at any time while its context is current, since OpenGL defers
/// deleting what is in use.
class FencedBuffer {
public:
    explicit FencedBuffer(const Functions& gl) : gl_(gl) { gl.GenBuffers(1, &name_); }
    ~FencedBuffer() {
        gl_.DeleteSync(fence_);
        gl_.DeleteBuffers(1, &name_);
    }
    FencedBuffer(const FencedBuffer&) = delete;
    FencedBuffer& operator=(const FencedBuffer&) = delete;

    [[nodiscard]] unsigned name() const { return name_; }

    /// Binds the buffer until the result is destroyed. It uses the pixel pack target, which takes any buffer.
    [[nodiscard]] ScopedState<unsigned> bind() const {
        return {gl_.BindBuffer, pixel_pack_buffer, gl_.get(pixel_pack_buffer_binding), name_};
    }

    /// Replaces the buffer's storage with `size` bytes. With no `data`, the storage is for the GPU to fill.
    void allocate(std::size_t size, const void* data = nullptr) const {
        const auto bound = bind();
        gl_.BufferData(pixel_pack_buffer, static_cast<std::ptrdiff_t>(size), data,
                       data != nullptr ? static_draw : stream_read);
    }

    void set_fence() { gl_.DeleteSync(std::exchange(fence_, gl_.FenceSync(sync_gpu_commands_complete, 0))); }

    /// Polls the fence. It also flushes the commands, without which the fence might never be reached.
    [[nodiscard]] bool is_done() const {
        return fence_ == nullptr || gl_.ClientWaitSync(fence_, sync_flush_commands_bit, 0) != timeout_expired;
    }

    [[nodiscard]] Result<void> wait() const {
        // The wait is repeated until it ends, so this sets only how often the loop wakes.
        constexpr std::uint64_t timeout_ns = 1'000'000'000;
        unsigned status = timeout_expired;
        while (fence_ != nullptr && status == timeout_expired) {
            status = gl_.ClientWaitSync(fence_, sync_flush_commands_bit, timeout_ns);
        }
        return status != wait_failed ? Result<void>()
                                     : make_error(ErrorCode::graphics_failure, {"glClientWaitSync failed"});
    }

    [[nodiscard]] Result<void> read(std::span<std::byte> into) const {
        const auto bound = bind();
        const void* mapped =
            gl_.MapBufferRange(pixel_pack_buffer, 0, static_cast<std::ptrdiff_t>(into.size()), map_read_bit);
        if (mapped != nullptr) {
            std::memcpy(into.data(), mapped, into.size());
        }
        return mapped != nullptr && gl_.UnmapBuffer(pixel_pack_buffer) != 0
                   ? Result<void>()
                   : make_error(ErrorCode::graphics_failure, {"OpenGL could not map the buffer"});
    }

private:
    Functions gl_;
    unsigned name_ = 0;
    void* fence_ = nullptr;
};

}  // namespace raypick::detail::gl
