// Readback on WebGPU, through the standard webgpu.h of November 2024 or later. Opt in by including it, and
// link your implementation of that header.
#pragma once

#include <thread>
#include <vector>

#include <raypick/detail/gpu/webgpu_slot.hpp>
#include <raypick/gpu/readback.hpp>

namespace raypick {

/// A single-sampled `rgba32uint` texture with `CopySrc` usage, of the size of the camera's framebuffer. The
/// first layer of its first mip level is read.
struct WebGpuAttachment {
    /// An encoder that is not finished, after the render pass has ended.
    WGPUCommandEncoder encoder = nullptr;
    WGPUTexture texture = nullptr;
};

/// The backend of a `ReadbackRing` on WebGPU. It records its copies into your encoder. Polling it calls
/// `wgpuInstanceProcessEvents`, so your own callbacks may run then too.
class WebGpuReadback {
public:
    /// A reference to each is kept.
    [[nodiscard]] static Result<WebGpuReadback> create(WGPUInstance instance, WGPUDevice device) {
        if (instance == nullptr || device == nullptr) {
            return detail::make_error(ErrorCode::invalid_argument, {"the instance or the device is null"});
        }
        return WebGpuReadback(instance, device);
    }

    /// Call this just after submitting the command buffer that `encoder` made. Until then its requests stay
    /// pending. You may have released the encoder by now.
    void submitted(WGPUCommandEncoder encoder) {
        std::uint64_t oldest = UINT64_MAX;
        for (Slot& slot : slots_) {
            if (slot.is_recorded_in(encoder)) {
                slot.submitted();
                oldest = detail::lesser(oldest, slot.number());
            }
        }
        for (Slot& slot : slots_) {
            slot.passed_over_for(oldest);
        }
    }

    /// Call this if the commands of `encoder` will never be submitted. The ring skips their requests.
    void discarded(WGPUCommandEncoder encoder) {
        for (Slot& slot : slots_) {
            if (slot.is_recorded_in(encoder)) {
                slot.discarded();
            }
        }
    }

    // `ReadbackRing` calls the members below: see `ReadbackBackend`.
    Result<void> copy(std::size_t slot, const PixelRect& rect, const WebGpuAttachment& source) {
        if (source.encoder == nullptr || source.texture == nullptr) {
            return detail::make_error(ErrorCode::invalid_argument,
                                      {"the attachment's encoder or texture is null"});
        }
        const auto copied = detail::wgpu::info_of(source.texture).check(rect);
        if (!copied) {
            return copied.error();
        }
        if ((wgpuTextureGetUsage(source.texture) & WGPUTextureUsage_CopySrc) == 0) {
            return detail::make_error(ErrorCode::invalid_argument, {"the attachment's usage lacks CopySrc"});
        }
        slots_.resize(detail::greater(slots_.size(), slot + 1));
        return slots_[slot].copy(device_.get(), source.encoder, source.texture, *copied, ++request_count_);
    }

    [[nodiscard]] bool is_done(std::size_t slot) const {
        if (!slots_[slot].is_done()) {
            wgpuInstanceProcessEvents(instance_.get());
        }
        return slots_[slot].is_done();
    }

    [[nodiscard]] bool is_discarded(std::size_t slot) const {
        return slots_[slot].stage() == detail::RecordingStage::discarded;
    }

    /// This polls, since `wgpuInstanceWaitAny` can block only if the instance was made with that feature. In
    /// a browser it fails, because a buffer is mapped only after the page's script has returned.
    [[nodiscard]] Result<void> wait(std::size_t slot) const {
        if (slots_[slot].stage() == detail::RecordingStage::recorded) {
            return detail::not_submitted_error();
        }
        while (!is_done(slot)) {
#ifdef __EMSCRIPTEN__
            return detail::make_error(ErrorCode::in_use,
                                      {"a page cannot wait for WebGPU: poll on a later frame"});
#else
            std::this_thread::yield();
#endif
        }
        return {};
    }

    [[nodiscard]] Result<void> read(std::size_t slot, std::span<IdTexel> texels) {
        return slots_[slot].read(probe_.get(), texels);
    }

private:
    using Slot = detail::wgpu::ReadbackSlot;

    WebGpuReadback(WGPUInstance instance, WGPUDevice device)
        : instance_(instance),
          device_(device),
          probe_(detail::wgpu::make_readback_buffer(device, Slot::probe_size)) {
        wgpuInstanceAddRef(instance);
        wgpuDeviceAddRef(device);
    }

    detail::wgpu::Reference<WGPUInstance> instance_;
    detail::wgpu::Reference<WGPUDevice> device_;
    detail::wgpu::Reference<WGPUBuffer> probe_;
    std::vector<Slot> slots_;
    std::uint64_t request_count_ = 0;
};

}  // namespace raypick
