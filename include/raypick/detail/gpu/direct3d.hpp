// Shared by Direct3D 11 and 12: references to COM objects, errors, and the format of an ID attachment. It
// needs the header of neither.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <memory>

#include <raypick/detail/gpu/attachment.hpp>

namespace raypick::detail::d3d {

struct Release {
    template <class Interface>
    void operator()(Interface* object) const {
        object->Release();
    }
};

/// Owns one reference to a COM object.
template <class Interface>
using Reference = std::unique_ptr<Interface, Release>;

/// Takes a reference of its own to an object that the caller keeps.
template <class Interface>
Reference<Interface> shared(Interface* object) {
    object->AddRef();
    return Reference<Interface>(object);
}

/// Turns a failed `HRESULT` into an error. `doing` completes the message "Direct3D failed to …".
inline Result<void> check(long result, const char* doing) {
    if (result >= 0) {
        return {};
    }
    std::array<char, sizeof("0x00000000")> code{};
    std::snprintf(code.data(), code.size(), "0x%08X", static_cast<unsigned>(result));
    return make_error(ErrorCode::graphics_failure, {"Direct3D failed to ", doing, ": HRESULT ", code.data()});
}

/// Fails, giving the reason, if the device has been removed. Its copies then finish without having been made.
template <class Device>
Result<void> check_device(Device& device) {
    return check(device.GetDeviceRemovedReason(), "copy the IDs, since the device was removed");
}

/// `Description` is a `D3D11_TEXTURE2D_DESC` or a `D3D12_RESOURCE_DESC`.
template <class Description>
AttachmentInfo info_of(const Description& texture) {
    using Format = decltype(texture.Format);
    const bool holds_ids = texture.Format == Format::DXGI_FORMAT_R32G32B32A32_UINT ||
                           texture.Format == Format::DXGI_FORMAT_R32G32B32A32_TYPELESS;
    return {texture.Width, texture.Height, texture.SampleDesc.Count,
            holds_ids ? nullptr : "DXGI_FORMAT_R32G32B32A32_UINT"};
}

}  // namespace raypick::detail::d3d
