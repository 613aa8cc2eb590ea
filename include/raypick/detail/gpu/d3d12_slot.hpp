// One slot of a D3D12Readback: a buffer on the readback heap, and the fence that follows the copy into it.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <thread>

#include <d3d12.h>

#include <raypick/detail/gpu/direct3d.hpp>
#include <raypick/detail/gpu/recorded.hpp>

namespace raypick::detail::d3d {

/// Records the copy of `rect` to the start of `buffer`. The texture is in `state` before it, and again after.
inline void record_copy(ID3D12GraphicsCommandList& commands, ID3D12Resource* texture,
                        D3D12_RESOURCE_STATES state, const CopyRect& rect, ID3D12Resource* buffer) {
    constexpr D3D12_RESOURCE_STATES copying = D3D12_RESOURCE_STATE_COPY_SOURCE;
    const auto transition = [&](D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after) {
        D3D12_RESOURCE_BARRIER barrier{};
        barrier.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION;
        barrier.Transition = {texture, 0, before, after};
        // A combined read state may already allow the copy, and a barrier that changes nothing is an error.
        if ((state & copying) == 0) {
            commands.ResourceBarrier(1, &barrier);
        }
    };
    D3D12_TEXTURE_COPY_LOCATION from{};
    from.pResource = texture;
    from.Type = D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX;
    D3D12_TEXTURE_COPY_LOCATION to{};
    to.pResource = buffer;
    to.Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT;
    to.PlacedFootprint.Footprint = {DXGI_FORMAT_R32G32B32A32_UINT, rect.width, rect.height, 1,
                                    static_cast<UINT>(rect.row_pitch(D3D12_TEXTURE_DATA_PITCH_ALIGNMENT))};
    const D3D12_BOX box{rect.x, rect.y, 0, rect.x + rect.width, rect.y + rect.height, 1};
    transition(state, copying);
    commands.CopyTextureRegion(&to, 0, 0, 0, &from, &box);
    transition(copying, state);
}

class ReadbackSlot {
public:
    explicit ReadbackSlot(ID3D12Device& device) : device_(device) {}
    ReadbackSlot(const ReadbackSlot&) = delete;
    ReadbackSlot& operator=(const ReadbackSlot&) = delete;

    /// A command list does not keep its resources alive. So this waits for one that was submitted, and gives
    /// the buffer to one that still may be, as private data that is released with the list.
    ~ReadbackSlot() {
        if (stage_ == RecordingStage::recorded) {
            // The buffer's address makes the key unique among the list's data.
            GUID key{0x72617970, 0x6963, 0x6B21, {}};
            const auto address = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(buffer_.get()));
            std::memcpy(key.Data4, &address, sizeof(address));
            commands_->SetPrivateDataInterface(key, buffer_.get());
        } else {
            static_cast<void>(wait());
        }
    }

    Result<void> copy(ID3D12GraphicsCommandList& commands, ID3D12Resource* texture,
                      D3D12_RESOURCE_STATES state, const CopyRect& rect) {
        auto ready = make_room(rect.row_pitch(D3D12_TEXTURE_DATA_PITCH_ALIGNMENT) * rect.height);
        ready = ready ? mark_unwritten() : ready;
        if (ready) {
            record_copy(commands, texture, state, rect, buffer_.get());
            commands_ = shared<ID3D12CommandList>(&commands);
            rect_ = rect;
            stage_ = RecordingStage::recorded;
        }
        return ready;
    }

    /// Whether it holds a copy in `commands` that is neither submitted nor discarded.
    [[nodiscard]] bool is_recorded_in(const ID3D12CommandList* commands) const {
        return commands_ && commands_.get() == commands;
    }
    [[nodiscard]] bool is_discarded() const { return stage_ == RecordingStage::discarded; }

    /// If the fence cannot be signalled, the request is done at once, and its `read` fails in the same way.
    Result<void> submitted(ID3D12CommandQueue& queue) {
        commands_.reset();
        stage_ = RecordingStage::submitted;
        return signalled_ = check(queue.Signal(fence_.get(), ++fence_value_), "signal a fence");
    }

    void discarded() {
        commands_.reset();
        stage_ = RecordingStage::discarded;
    }

    /// A removed device sets its fences to `UINT64_MAX`, so it counts as done, and `read` reports it.
    [[nodiscard]] bool is_done() const {
        return is_discarded() || (stage_ == RecordingStage::submitted &&
                                  (!signalled_ || fence_->GetCompletedValue() >= fence_value_));
    }

    [[nodiscard]] Result<void> wait() const {
        if (stage_ == RecordingStage::recorded) {
            return not_submitted_error();
        }
        while (!is_done()) {
#ifdef _WIN32
            // With no event, this call blocks. vkd3d on other systems has understood that only since 1.3.
            if (auto waited = check(fence_->SetEventOnCompletion(fence_value_, nullptr), "wait for a fence");
                !waited) {
                return waited;
            }
#else
            std::this_thread::yield();
#endif
        }
        return {};
    }

    [[nodiscard]] Result<void> read(std::span<IdTexel> texels) const {
        const std::size_t row_pitch = rect_.row_pitch(D3D12_TEXTURE_DATA_PITCH_ALIGNMENT);
        // The first range tells the driver which of its caches to invalidate, and the second that none is
        // dirty.
        const D3D12_RANGE to_read{0, row_pitch * rect_.height};
        const D3D12_RANGE written{0, 0};
        void* mapped = nullptr;
        auto done = check_device(device_);
        done = done ? signalled_ : done;
        done = done ? check(buffer_->Map(0, &to_read, &mapped), "map a buffer") : done;
        if (done) {
            unpad_rows(mapped, row_pitch, rect_, texels);
            buffer_->Unmap(0, &written);
        }
        if (done && is_unwritten(texels[0])) {
            return make_error(
                ErrorCode::invalid_argument,
                {"the request's command list was reset before it ran: call `discarded` when you drop one"});
        }
        return done;
    }

private:
    /// A list keeps its address when it is reset, so only the buffer can show that a copy was dropped with
    /// it.
    Result<void> mark_unwritten() const {
        const D3D12_RANGE to_read{0, 0};
        const D3D12_RANGE written{0, sizeof(unwritten_texel)};
        void* mapped = nullptr;
        auto done = check(buffer_->Map(0, &to_read, &mapped), "map a buffer");
        if (done) {
            std::memcpy(mapped, unwritten_texel.data(), sizeof(unwritten_texel));
            buffer_->Unmap(0, &written);
        }
        return done;
    }

    Result<void> make_room(std::size_t size) {
        void* made = nullptr;
        if (!fence_) {
            const HRESULT result =
                device_.CreateFence(0, D3D12_FENCE_FLAG_NONE, __uuidof(ID3D12Fence), &made);
            if (FAILED(result)) {
                return check(result, "make a fence");
            }
            fence_.reset(static_cast<ID3D12Fence*>(made));
        }
        if (size <= capacity_) {
            return {};
        }
        D3D12_HEAP_PROPERTIES heap{};
        heap.Type = D3D12_HEAP_TYPE_READBACK;
        const D3D12_RESOURCE_DESC description{D3D12_RESOURCE_DIMENSION_BUFFER,
                                              0,
                                              size,
                                              1,
                                              1,
                                              1,
                                              DXGI_FORMAT_UNKNOWN,
                                              {1, 0},
                                              D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                              D3D12_RESOURCE_FLAG_NONE};
        // A resource on the readback heap starts in this state, and never leaves it.
        const HRESULT result = device_.CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &description,
                                                               D3D12_RESOURCE_STATE_COPY_DEST, nullptr,
                                                               __uuidof(ID3D12Resource), &made);
        if (SUCCEEDED(result)) {
            buffer_.reset(static_cast<ID3D12Resource*>(made));
            capacity_ = size;
        }
        return check(result, "make a buffer");
    }

    ID3D12Device& device_;
    Reference<ID3D12Resource> buffer_;
    std::size_t capacity_ = 0;
    Reference<ID3D12Fence> fence_;  ///< Each slot has its own, so that the slots may use different queues.
    UINT64 fence_value_ = 0;
    Result<void> signalled_;
    Reference<ID3D12CommandList> commands_;  ///< This is set only while the stage is `recorded`.
    RecordingStage stage_ = RecordingStage::discarded;
    CopyRect rect_;
};

}  // namespace raypick::detail::d3d
