// Checks the size of an ID image.
#pragma once

#include <cstdint>

#include <raypick/detail/errors.hpp>
#include <raypick/detail/math/arithmetic.hpp>
#include <raypick/select/pixel_rect.hpp>

namespace raypick::detail {

/// The limit on a rectangle's position and sides, in pixels. Their sums then fit in an `int`.
inline constexpr double max_rect_coordinate = 0x1p24;

/// Returns the number of pixels in `rect`. Fails if it has a negative side, or is too large or too far out.
inline Result<std::size_t> count_pixels(const PixelRect& rect) {
    const std::int64_t count = std::int64_t{rect.width} * rect.height;
    if (rect.width < 0 || rect.height < 0 ||
        largest_magnitude(glm::dvec3(rect.first.x, rect.first.y, greater(rect.width, rect.height))) >
            max_rect_coordinate) {
        return make_error(ErrorCode::invalid_argument,
                          {"the rectangle has a negative side, or lies past 2^24"});
    }
    if (count > static_cast<std::int64_t>(max_id_pixels)) {
        return make_error(ErrorCode::too_large,
                          {"the rectangle has ", count, " pixels, and the limit is ", max_id_pixels});
    }
    return static_cast<std::size_t>(count);
}

}  // namespace raypick::detail
