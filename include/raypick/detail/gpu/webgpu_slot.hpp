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

/// Returns a buffer that can be copied to and then mapped, or null.
inline Reference<WGPUBuffer> make_readback_buffer(WGPUDevice device, std::size_t size) {
    WGPUBufferDescriptor description{};
    description.label = {"raypick readback", WGPU_STRLEN};
    description.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
    description.size = size;
    return Reference<WGPUBuffer>(wgpuDeviceCreateBuffer(device, &description));
}

/// How a request to map a buffer ended. The callback shares it, because that may come on another thread, or
/// after the slot is gone.
struct Mapping {
    std::atomic<bool> is_done = false;
    WGPUMapAsyncStatus status = WGPUMapAsyncStatus_Error;
    std::string message;

    static std::shared_ptr<Mapping> request(WGPUBuffer buffer, std::size_t size) {
        auto mapping = std::make_shared<Mapping>();
        WGPUBufferMapCallbackInfo callback{};
        callback.mode = WGPUCallbackMode_AllowProcessEvents;
        callback.callback = on_mapped;
        callback.userdata1 = new std::shared_ptr<Mapping>(mapping);
        wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size, callback);
        return mapping;
    }

    [[nodiscard]] bool has_succeeded() const { return is_done && status == WGPUMapAsyncStatus_Success; }

private:
    static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void* owner, void* /*unused*/) {
        const std::unique_ptr<std::shared_ptr<Mapping>> shared(static_cast<std::shared_ptr<Mapping>*>(owner));
        Mapping& mapping = **shared;
        mapping.status = status;
        if (message.data != nullptr) {
            mapping.message = message.length == WGPU_STRLEN ? std::string(message.data)
                                                            : std::string(message.data, message.length);
        }
        mapping.is_done = true;
    }
};

class ReadbackSlot {
public:
    /// The size of the buffer that `read` needs, in bytes.
    static constexpr std::size_t probe_size = 4;

    /// Later requests have a higher `number`.
    Result<void> copy(WGPUDevice device, WGPUCommandEncoder encoder, WGPUTexture texture,
                      const CopyRect& rect, std::uint64_t number) {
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
        number_ = number;
        submissions_missed_ = 0;
        return {};
    }

    /// Whether it holds a copy in `encoder` that is neither submitted nor discarded.
    [[nodiscard]] bool is_recorded_in(WGPUCommandEncoder encoder) const {
        return encoder_ && encoder_.get() == encoder;
    }
    [[nodiscard]] RecordingStage stage() const { return stage_; }
    [[nodiscard]] std::uint64_t number() const { return number_; }

    /// Asks for the buffer to be mapped. That must wait until now, since commands that use a buffer cannot be
    /// submitted while it is being mapped.
    void submitted() {
        encoder_.reset();
        stage_ = RecordingStage::submitted;
        mapping_ = Mapping::request(buffer_.get(), size());
    }

    /// Notes a submission whose oldest request has the number `oldest`. A later one than that is only waiting
    /// its turn. If the copy is given up, its buffer is left to the encoder, which may still be submitted.
    void passed_over_for(std::uint64_t oldest) {
        submissions_missed_ = oldest < number_ ? 0 : submissions_missed_ + 1;
        if (stage_ == RecordingStage::recorded && submissions_missed_ == max_submissions_missed) {
            discarded();
            buffer_.reset();
        }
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
    [[nodiscard]] Result<void> read(WGPUBuffer probe, std::span<IdTexel> texels) {
        // If the device is lost after a mapping has begun, wgpu-native 27 reports success and then aborts the
        // program when the range is asked for. But it refuses a new mapping at once, so `probe` is asked
        // first.
        if (mapping_->has_succeeded()) {
            const auto probed = Mapping::request(probe, probe_size);
            if (probed->is_done && !probed->has_succeeded()) {
                mapping_ = probed;
            } else {
                wgpuBufferUnmap(probe);
            }
        }
        const void* mapped =
            mapping_->has_succeeded() ? wgpuBufferGetConstMappedRange(buffer_.get(), 0, size()) : nullptr;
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
        if (mapping_ && mapping_->has_succeeded()) {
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
        buffer_ = make_readback_buffer(device, size);
        return buffer_ ? Result<void>()
                       : make_error(ErrorCode::graphics_failure, {"WebGPU failed to make a buffer"});
    }

    Reference<WGPUBuffer> buffer_;
    Reference<WGPUCommandEncoder> encoder_;  ///< This is set only while the stage is `recorded`.
    std::shared_ptr<Mapping> mapping_;       ///< This is set only while it is `submitted`.
    RecordingStage stage_ = RecordingStage::discarded;
    std::uint64_t number_ = 0;
    std::uint64_t submissions_missed_ = 0;
    CopyRect rect_;
};

}  // namespace raypick::detail::wgpu
