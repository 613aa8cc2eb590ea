// What the Direct3D 11 and 12 renderers share.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/gpu/frame.hpp"

namespace support {

/// The two shaders of ids.hlsl, compiled for shader model 5.
std::span<const unsigned char> vertex_dxbc();
std::span<const unsigned char> pixel_dxbc();

/// Throws if the `HRESULT` is a failure.
inline void succeed(long result) {
    if (result < 0) {
        throw std::runtime_error("a Direct3D call failed with " +
                                 std::to_string(static_cast<std::uint32_t>(result)));
    }
}

/// Releases COM objects when it is cleared or destroyed.
class ComObjects {
public:
    /// `create` is given the address to put the object at, and returns an `HRESULT`.
    template <class Interface, class Create>
    Interface* make(Create create) {
        Interface* object = nullptr;
        succeed(create(&object));
        return keep(object);
    }

    template <class Interface>
    Interface* keep(Interface* object) {
        objects_.emplace_back(object, [](Interface* each) { each->Release(); });
        return object;
    }

    void clear() { objects_.clear(); }

private:
    std::vector<std::shared_ptr<void>> objects_;
};

}  // namespace support
