#include "support/gpu/direct3d.hpp"

namespace support {

std::span<const unsigned char> vertex_dxbc() {
    static constexpr unsigned char bytes[] = {
#include "ids.vs.inc"
    };
    return bytes;
}

std::span<const unsigned char> pixel_dxbc() {
    static constexpr unsigned char bytes[] = {
#include "ids.ps.inc"
    };
    return bytes;
}

}  // namespace support
