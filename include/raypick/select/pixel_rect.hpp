// A rectangle of whole pixels of the framebuffer.
#pragma once

#include <cstddef>
#include <cstdint>

#include <raypick/view/spaces.hpp>

namespace raypick {

/// A rectangle of `width` columns and `height` rows, of which `first` has the lowest numbers.
struct PixelRect {
    Pixel first = {};
    int width = 0;
    int height = 0;

    [[nodiscard]] bool contains(Pixel pixel) const {
        return pixel.x >= first.x && pixel.y >= first.y && std::int64_t{pixel.x} - first.x < width &&
               std::int64_t{pixel.y} - first.y < height;
    }

    friend bool operator==(const PixelRect&, const PixelRect&) = default;
};

/// The most pixels that an ID image may have. It bounds the memory that a mistaken rectangle can ask for.
inline constexpr std::size_t max_id_pixels = std::size_t{1} << 28;

}  // namespace raypick
