// A buffer object, and the fence that says when the GPU has finished writing it.
#pragma once

#include <cstring>
#include <span>
#include <utility>

#include <raypick/detail/gpu/gl_functions.hpp>

namespace raypick::detail::gl {

/// A buffer with a fence. It may be destroyed at any time while its context is current, since OpenGL defers
/// deleting what is in use.
class FencedBuffer {
public:
    explicit FencedBuffer(const Functions& gl) : gl_(gl) {
        gl.GenBuffers(1, &name_);
        static_cast<void>(bind());  // A name becomes a buffer only when it is first bound.
    }
    ~FencedBuffer() {
        gl_.DeleteSync(fence_);
        gl_.DeleteBuffers(1, &name_);
    }
    FencedBuffer(const FencedBuffer&) = delete;
    FencedBuffer& operator=(const FencedBuffer&) = delete;

    [[nodiscard]] unsigned name() const { return name_; }

    /// Whether the buffer is gone with its context. A WebGL context comes back from a loss without its
    /// objects.
    [[nodiscard]] bool is_lost() const { return gl_.IsBuffer(name_) == 0; }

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

    [[nodiscard]] bool is_done() const { return wait_for(0) != timeout_expired; }

    /// Waits for the fence. In WebGL no fence is reached until the page's script returns, so there this only
    /// checks the context, and `read` does the waiting.
    [[nodiscard]] Result<void> wait() {
        // The wait is repeated until it ends, so this sets only how often the loop wakes.
        constexpr std::uint64_t timeout_ns = 1'000'000'000;
        unsigned status = timeout_expired;
        while ((status = wait_for(timeout_ns)) == timeout_expired) {
            if (gl_.dialect == Dialect::webgl) {
                gl_.DeleteSync(std::exchange(fence_, nullptr));
            }
        }
        return status != wait_failed ? Result<void>() : lost_error("wait for a fence");
    }

    [[nodiscard]] Result<void> read(std::span<std::byte> into) {
        if (auto done = wait(); !done) {
            return done;
        }
        const auto bound = bind();
        const auto size = static_cast<std::ptrdiff_t>(into.size());
        if (gl_.dialect == Dialect::webgl) {
            gl_.GetBufferSubData(pixel_pack_buffer, 0, size, into.data());
            return {};
        }
        const void* mapped = gl_.MapBufferRange(pixel_pack_buffer, 0, size, map_read_bit);
        if (mapped != nullptr) {
            std::memcpy(into.data(), mapped, into.size());
        }
        return mapped != nullptr && gl_.UnmapBuffer(pixel_pack_buffer) != 0 ? Result<void>()
                                                                            : lost_error("map a buffer");
    }

private:
    /// Returns what `glClientWaitSync` does, though WebGL ignores the timeout. It also flushes the commands,
    /// without which the fence might never be reached.
    [[nodiscard]] unsigned wait_for(std::uint64_t timeout_ns) const {
        if (fence_ == nullptr) {
            return already_signaled;
        }
        if (gl_.dialect != Dialect::webgl) {
            return gl_.ClientWaitSync(fence_, sync_flush_commands_bit, timeout_ns);
        }
        int status = 0;  // A lost context leaves it as it is.
        gl_.Flush();
        gl_.GetSynciv(fence_, sync_status, 1, nullptr, &status);
        if (status == 0) {
            return wait_failed;
        }
        return status == unsignaled ? timeout_expired : already_signaled;
    }

    static Error lost_error(const char* doing) {
        return make_error(ErrorCode::graphics_failure,
                          {"OpenGL failed to ", doing, ": the context may be lost, or out of memory"});
    }

    Functions gl_;
    unsigned name_ = 0;
    void* fence_ = nullptr;
};

}  // namespace raypick::detail::gl
