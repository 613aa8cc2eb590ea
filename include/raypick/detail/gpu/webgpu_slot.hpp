// One slot of a WebGpuReadback: a buffer, and the request to map it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include <raypick/detail/gpu/attachment.hpp>
#include <raypick/detail/gpu/buffer_size.hpp>
#include <raypick/detail/gpu/recorded.hpp>

// Dawn, Emscripten and wgpu-native's releases put the header in a folder, and some packages do not.
#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h>
#else
#include <webgpu.h>
#endif

namespace raypick::detail::wgpu {

/// WebGPU's rule for `bytesPerRow` in a copy to a buffer.
inline constexpr std::size_t row_alignment = 256;

struct Release {
    void operator()(WGPUInstance instance) const { wgpuInstanceRelease(instance); }
    void operator()(WGPUDevice device) const { wgpuDeviceRelease(device); }
    void operator()(WGPUBuffer buffer) const { wgpuBufferRelease(buffer); }
    void operator()(WGPUCommandEncoder encoder) const { wgpuCommandEncoderRelease(encoder); }
};

/// Owns one reference to an object. Commands hold their own, so it may be released at any time.
template <class Handle>
using Reference = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

inline AttachmentInfo info_of(WGPUTexture texture) {
    return {wgpuTextureGetWidth(texture), wgpuTextureGetHeight(texture), wgpuTextureGetSampleCount(texture),
            wgpuTextureGetFormat(texture) == WGPUTextureFormat_RGBA32Uint ? nullptr : "rgba32uint"};
}

/// How a request to map a buffer ended. The callback shares it, because that may come on another thread, or
/// after the slot is gone.
struct Mapping {
    std::atomic<bool> is_done = false;
    bool has_succeeded = false;
    std::string message;

    static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void* owner, void* /*unused*/) {
        const std::unique_ptr<std::shared_ptr<Mapping>> shared(static_cast<std::shared_ptr<Mapping>*>(owner));
        Mapping& mapping = **shared;
        mapping.has_succeeded = status == WGPUMapAsyncStatus_Success;
        if (message.data != nullptr) {
            mapping.message = message.length == WGPU_STRLEN ? std::string(message.data)
                                                            : std::string(message.data, message.length);
        }
        mapping.is_done = true;
    }
};

class ReadbackSlot {
public:
    Result<void> copy(WGPUDevice device, WGPUCommandEncoder encoder, WGPUTexture texture,
                      const CopyRect& rect) {
        if (auto ready = make_room(device, rect.row_pitch(row_alignment) * rect.height); !ready) {
            return ready;
        }
        // Members are set by name, since their order has changed between releases of the header.
        WGPUTexelCopyTextureInfo from{};
        from.texture = texture;
        from.origin = {rect.x, rect.y, 0};
        from.aspect = WGPUTextureAspect_All;
        WGPUTexelCopyBufferInfo to{};
        to.buffer = buffer_.get();
        to.layout.bytesPerRow = static_cast<std::uint32_t>(rect.row_pitch(row_alignment));
        to.layout.rowsPerImage = rect.height;
        const WGPUExtent3D extent{rect.width, rect.height, 1};
        wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &extent);
        // The reference keeps a later encoder from being given the same address.
        wgpuCommandEncoderAddRef(encoder);
        encoder_.reset(encoder);
        rect_ = rect;
        stage_ = RecordingStage::recorded;
        return {};
    }

    /// Whether it holds a copy in `encoder` that is neither submitted nor discarded.
    [[nodiscard]] bool is_recorded_in(WGPUCommandEncoder encoder) const {
        return encoder_ && encoder_.get() == encoder;
    }
    [[nodiscard]] RecordingStage stage() const { return stage_; }

    /// Asks for the buffer to be mapped. That must wait until now, since commands that use a buffer cannot be
    /// submitted while it is being mapped.
    void submitted() {
        encoder_.reset();
        stage_ = RecordingStage::submitted;
        mapping_ = std::make_shared<Mapping>();
        WGPUBufferMapCallbackInfo callback{};
        callback.mode = WGPUCallbackMode_AllowProcessEvents;
        callback.callback = Mapping::on_mapped;
        callback.userdata1 = new std::shared_ptr<Mapping>(mapping_);
        wgpuBufferMapAsync(buffer_.get(), WGPUMapMode_Read, 0, size(), callback);
    }

    void discarded() {
        encoder_.reset();
        stage_ = RecordingStage::discarded;
    }

    /// A mapping fails on a lost device, so that counts as done, and `read` reports it.
    [[nodiscard]] bool is_done() const {
        return stage_ == RecordingStage::discarded || (mapping_ && mapping_->is_done);
    }

    /// This may be called once for each copy. It unmaps the buffer, since a browser holds a copy of it until
    /// then.
    [[nodiscard]] Result<void> read(std::span<IdTexel> texels) {
        const void* mapped =
            mapping_->has_succeeded ? wgpuBufferGetConstMappedRange(buffer_.get(), 0, size()) : nullptr;
        if (mapped == nullptr) {
            return make_error(
                ErrorCode::graphics_failure,
                {"WebGPU failed to map a buffer, so the device may be lost: ", mapping_->message});
        }
        unpad_rows(mapped, rect_.row_pitch(row_alignment), rect_, texels);
        let_go_of_mapping();
        return {};
    }

private:
    [[nodiscard]] std::size_t size() const { return rect_.row_pitch(row_alignment) * rect_.height; }

    void let_go_of_mapping() {
        if (mapping_ && mapping_->has_succeeded) {
            wgpuBufferUnmap(buffer_.get());
        } else if (mapping_) {
            buffer_.reset();  // It may be invalid, as after running out of memory.
        }
        mapping_.reset();
        stage_ = RecordingStage::discarded;
    }

    /// Leaves an unmapped buffer of at least `size` bytes.
    Result<void> make_room(WGPUDevice device, std::size_t size) {
        let_go_of_mapping();
        if (buffer_ && size <= wgpuBufferGetSize(buffer_.get())) {
            return {};
        }
        // A buffer that is too large would be invalid, and would make the caller's whole command buffer so.
        WGPULimits limits{};
        wgpuDeviceGetLimits(device, &limits);
        if (auto fits = check_buffer_size(size, limits.maxBufferSize); !fits) {
            return fits;
        }
        WGPUBufferDescriptor description{};
        description.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
        description.size = size;
        buffer_.reset(wgpuDeviceCreateBuffer(device, &description));
        return buffer_ ? Result<void>()
                       : make_error(ErrorCode::graphics_failure, {"WebGPU failed to make a buffer"});
    }

    Reference<WGPUBuffer> buffer_;
    Reference<WGPUCommandEncoder> encoder_;  ///< This is set only while the stage is `recorded`.
    std::shared_ptr<Mapping> mapping_;       ///< This is set only while it is `submitted`.
    RecordingStage stage_ = RecordingStage::discarded;
    CopyRect rect_;
};

}  // namespace raypick::detail::wgpu
