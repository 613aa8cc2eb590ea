// How overlays share a depth buffer with everything else.
//
// An overlay is stored at one z for each order, far in front of any real fragment. So the usual depth test
// and the hierarchy of depths stack overlays with no help. Two of the same order always tie there, and their
// real depths, which the tile keeps in its notes, then decide.
#pragma once

#include <bit>
#include <cstdint>

#include <raypick/detail/math/arithmetic.hpp>

namespace raypick::detail {

/// Every overlay is stored at this z or nearer. Within the library's limits, no real z reaches 10^21.
inline constexpr float farthest_overlay_z = -0x1p100F;

inline float overlay_z_of(int order) {
    // Orders are this many rounding steps apart, which is more than any tie band of theirs. Those beyond the
    // limit share a z, and are told apart more slowly.
    constexpr int steps_per_order = 16;
    constexpr int limit = 1 << 20;
    return std::bit_cast<float>(
        std::bit_cast<std::uint32_t>(farthest_overlay_z) +
        static_cast<std::uint32_t>(steps_per_order * (clamped(order, -limit, limit) + limit)));
}

}  // namespace raypick::detail
