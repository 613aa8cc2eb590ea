// Readback on Direct3D 11. Opt in by including it. It links nothing, and leaves the context's state as it
// was.
#pragma once

#include <thread>
#include <vector>

#include <d3d11.h>

#include <raypick/detail/gpu/direct3d.hpp>
#include <raypick/gpu/readback.hpp>

namespace raypick {

/// A single-sampled `DXGI_FORMAT_R32G32B32A32_UINT` texture, or a typeless one, of the size of the camera's
/// framebuffer. Its first subresource is read. It may still be bound as a render target.
struct D3D11Attachment {
    ID3D11Texture2D* texture = nullptr;
};

/// The backend of a `ReadbackRing` on Direct3D 11. It keeps a staging texture and an event query for each
/// slot. Use it only on the thread that uses the context.
class D3D11Readback {
public:
    /// `context` must be the immediate context, since a deferred one cannot read. A reference to it is kept.
    [[nodiscard]] static Result<D3D11Readback> create(ID3D11DeviceContext* context) {
        if (context == nullptr || context->GetType() != D3D11_DEVICE_CONTEXT_IMMEDIATE) {
            return detail::make_error(ErrorCode::invalid_argument,
                                      {"the context is null or deferred: pass the immediate context"});
        }
        return D3D11Readback(context);
    }

    // `ReadbackRing` calls the members below: see `ReadbackBackend`.
    Result<void> copy(std::size_t slot, const PixelRect& rect, const D3D11Attachment& source) {
        if (source.texture == nullptr) {
            return detail::make_error(ErrorCode::invalid_argument, {"the attachment's texture is null"});
        }
        D3D11_TEXTURE2D_DESC description{};
        source.texture->GetDesc(&description);
        const auto copied = detail::d3d::info_of(description).check(rect);
        if (!copied) {
            return copied.error();
        }
        slots_.resize(detail::greater(slots_.size(), slot + 1));
        Slot& target = slots_[slot];
        if (auto ready = make_room(target, *copied); !ready) {
            return ready;
        }
        // A predicate that the caller has set would apply to the copy too.
        ID3D11Predicate* predicate = nullptr;
        BOOL predicate_value = FALSE;
        context_->GetPredication(&predicate, &predicate_value);
        const Reference<ID3D11Predicate> kept(predicate);
        context_->SetPredication(nullptr, FALSE);
        const D3D11_BOX box{copied->x, copied->y, 0, copied->x + copied->width, copied->y + copied->height,
                            1};
        context_->CopySubresourceRegion(target.staging.get(), 0, 0, 0, 0, source.texture, 0, &box);
        context_->SetPredication(predicate, predicate_value);
        context_->End(target.finished.get());
        target.rect = *copied;
        return {};
    }

    /// Polls the query, which also flushes the copy. `Map` could poll too, but it blocks on some drivers even
    /// when told not to. A removed device counts as done, so that the read that follows reports it.
    [[nodiscard]] bool is_done(std::size_t slot) const {
        return context_->GetData(slots_[slot].finished.get(), nullptr, 0, 0) != S_FALSE;
    }

    [[nodiscard]] Result<void> wait(std::size_t slot) const {
        while (!is_done(slot)) {
            std::this_thread::yield();
        }
        return {};
    }

    [[nodiscard]] Result<void> read(std::size_t slot, std::span<IdTexel> texels) const {
        ID3D11Texture2D* staging = slots_[slot].staging.get();
        D3D11_MAPPED_SUBRESOURCE mapped{};
        auto done = detail::d3d::check_device(*device_);
        done =
            done ? detail::d3d::check(context_->Map(staging, 0, D3D11_MAP_READ, 0, &mapped), "map a texture")
                 : done;
        if (done) {
            detail::unpad_rows(mapped.pData, mapped.RowPitch, slots_[slot].rect, texels);
            context_->Unmap(staging, 0);
        }
        return done;
    }

private:
    template <class Interface>
    using Reference = detail::d3d::Reference<Interface>;

    struct Slot {
        Reference<ID3D11Texture2D> staging;
        Reference<ID3D11Query> finished;
        UINT width = 0;  ///< The size of `staging`, in pixels.
        UINT height = 0;
        detail::CopyRect rect;
    };

    explicit D3D11Readback(ID3D11DeviceContext* context) : context_(detail::d3d::shared(context)) {
        ID3D11Device* device = nullptr;
        context->GetDevice(&device);
        device_.reset(device);
    }

    Result<void> make_room(Slot& slot, const detail::CopyRect& rect) const {
        if (!slot.finished) {
            const D3D11_QUERY_DESC event{D3D11_QUERY_EVENT, 0};
            ID3D11Query* query = nullptr;
            if (auto made = detail::d3d::check(device_->CreateQuery(&event, &query), "make a query"); !made) {
                return made;
            }
            slot.finished.reset(query);
        }
        if (rect.width <= slot.width && rect.height <= slot.height) {
            return {};
        }
        const D3D11_TEXTURE2D_DESC description{detail::greater(rect.width, slot.width),
                                               detail::greater(rect.height, slot.height),
                                               1,
                                               1,
                                               DXGI_FORMAT_R32G32B32A32_UINT,
                                               {1, 0},
                                               D3D11_USAGE_STAGING,
                                               0,
                                               D3D11_CPU_ACCESS_READ,
                                               0};
        ID3D11Texture2D* texture = nullptr;
        auto made = detail::d3d::check(device_->CreateTexture2D(&description, nullptr, &texture),
                                       "make a staging texture");
        if (made) {
            slot.staging.reset(texture);
            slot.width = description.Width;
            slot.height = description.Height;
        }
        return made;
    }

    Reference<ID3D11Device> device_;
    Reference<ID3D11DeviceContext> context_;
    std::vector<Slot> slots_;
};

}  // namespace raypick
