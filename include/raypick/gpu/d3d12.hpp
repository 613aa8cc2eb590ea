// Readback on Direct3D 12. Opt in by including it. It links nothing.
#pragma once

#include <memory>
#include <vector>

#include <d3d12.h>

#include <raypick/detail/gpu/d3d12_slot.hpp>
#include <raypick/gpu/readback.hpp>

namespace raypick {

/// A single-sampled `DXGI_FORMAT_R32G32B32A32_UINT` texture, or a typeless one, of the size of the camera's
/// framebuffer. Its first subresource is read.
struct D3D12Attachment {
    /// A command list that is open, after the draws, outside any render pass and with no predication.
    ID3D12GraphicsCommandList* commands = nullptr;
    ID3D12Resource* texture = nullptr;
    /// The texture's state before the copy, which is restored after it.
    D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_RENDER_TARGET;
};

/// The backend of a `ReadbackRing` on Direct3D 12. It records its copies into your command list. Destroying
/// it waits for the copies that were submitted.
class D3D12Readback {
public:
    /// A reference to `device` is kept.
    [[nodiscard]] static Result<D3D12Readback> create(ID3D12Device* device) {
        if (device == nullptr) {
            return detail::make_error(ErrorCode::invalid_argument, {"the device is null"});
        }
        return D3D12Readback(device);
    }

    /// Call this just after `queue` has executed `commands`. Until then the requests in that list stay
    /// pending.
    Result<void> submitted(ID3D12CommandQueue* queue, const ID3D12CommandList* commands) {
        if (queue == nullptr) {
            return detail::make_error(ErrorCode::invalid_argument, {"the queue is null"});
        }
        Result<void> outcome;
        for (const auto& slot : state_->ring) {
            const auto signalled = slot->is_recorded_in(commands) ? slot->submitted(*queue) : Result<void>();
            outcome = outcome ? signalled : outcome;
        }
        return outcome;
    }

    /// Call this if `commands` will be reset or released without being executed. The ring skips its requests.
    void discarded(const ID3D12CommandList* commands) {
        for (const auto& slot : state_->ring) {
            if (slot->is_recorded_in(commands)) {
                slot->discarded();
            }
        }
    }

    // `ReadbackRing` calls the members below: see `ReadbackBackend`.
    Result<void> copy(std::size_t slot, const PixelRect& rect, const D3D12Attachment& source) {
        if (source.commands == nullptr || source.texture == nullptr) {
            return detail::make_error(ErrorCode::invalid_argument,
                                      {"the attachment's command list or texture is null"});
        }
        const auto copied = detail::d3d::info_of(source.texture->GetDesc()).check(rect);
        if (!copied) {
            return copied.error();
        }
        while (state_->ring.size() <= slot) {
            state_->ring.push_back(std::make_unique<detail::d3d::ReadbackSlot>(*state_->device));
        }
        return state_->ring[slot]->copy(*source.commands, source.texture, source.state, *copied);
    }

    [[nodiscard]] bool is_done(std::size_t slot) const { return state_->ring[slot]->is_done(); }
    [[nodiscard]] bool is_discarded(std::size_t slot) const { return state_->ring[slot]->is_discarded(); }
    [[nodiscard]] Result<void> wait(std::size_t slot) const { return state_->ring[slot]->wait(); }
    [[nodiscard]] Result<void> read(std::size_t slot, std::span<IdTexel> texels) const {
        return state_->ring[slot]->read(texels);
    }

private:
    struct State {
        detail::d3d::Reference<ID3D12Device> device;
        std::vector<std::unique_ptr<detail::d3d::ReadbackSlot>> ring = {};
    };

    explicit D3D12Readback(ID3D12Device* device)
        : state_(std::make_unique<State>(State{detail::d3d::shared(device)})) {}

    std::unique_ptr<State> state_;
};

}  // namespace raypick
