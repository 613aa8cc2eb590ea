// Converts an area in upright pixels to the framebuffer's own columns and rows.
#pragma once

#include <raypick/detail/screen/rect.hpp>
#include <raypick/select/pixel_rect.hpp>

namespace raypick::detail {

/// Returns the viewport's pixels that an area touches. The area is in upright pixels.
inline PixelRect pixels_in(const ScreenMap& map, const Rect& area) {
    if (area.empty() || !is_finite(area.lo) || !is_finite(area.hi)) {
        return {};
    }
    const glm::dvec2 lo = glm::floor(greater(area.lo, map.drawn_lo()));
    const glm::dvec2 hi = lesser(glm::floor(area.hi), glm::ceil(map.drawn_hi()) - 1.0);
    if (lo.x > hi.x || lo.y > hi.y) {
        return {};
    }
    const glm::ivec2 a(to_vec(map.upright_to_framebuffer(lo + 0.5)));
    const glm::ivec2 b(to_vec(map.upright_to_framebuffer(hi + 0.5)));
    return {{lesser(a.x, b.x), lesser(a.y, b.y)}, std::abs(a.x - b.x) + 1, std::abs(a.y - b.y) + 1};
}

}  // namespace raypick::detail
