// What every backend checks about an ID attachment, and how its rows lie in a staging buffer.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <raypick/detail/errors.hpp>
#include <raypick/select/id_image.hpp>

namespace raypick::detail {

/// A `PixelRect` that lies within an attachment, in the unsigned terms that the graphics APIs take.
struct CopyRect {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    [[nodiscard]] std::size_t row_bytes() const { return width * sizeof(IdTexel); }
    /// Returns the distance between rows, in bytes, if it must be a multiple of `alignment`.
    [[nodiscard]] std::size_t row_pitch(std::size_t alignment) const {
        return (row_bytes() + alignment - 1) / alignment * alignment;
    }
};

/// This is put in a staging buffer to find whether a copy overwrites it. No ID shader writes it: its depth is
/// a NaN.
inline constexpr std::array<std::uint32_t, 4> unwritten_texel{0x72617970, 0x69636B21, 0xFFFFFFFF, 0xFFFFFFFF};

inline bool is_unwritten(const IdTexel& texel) {
    return std::bit_cast<std::array<std::uint32_t, 4>>(texel) == unwritten_texel;
}

inline Error too_small_error() {
    return make_error(
        ErrorCode::out_of_range,
        {"the pixels are outside the attachment, which is smaller than the camera's framebuffer"});
}

inline Error multisampled_error() {
    return make_error(ErrorCode::invalid_argument,
                      {"the attachment is multisampled: draw IDs into one with a single sample"});
}

/// What an API says of an attachment.
struct AttachmentInfo {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    std::uint32_t sample_count = 1;
    /// The API's name for four 32-bit unsigned integers if the attachment has another format, or else null.
    const char* missing_format = nullptr;

    /// Fails if `rect` cannot be copied from the attachment as `IdTexel`s.
    [[nodiscard]] Result<CopyRect> check(const PixelRect& rect) const {
        if (missing_format != nullptr) {
            return make_error(ErrorCode::invalid_argument,
                              {"the attachment's format is not ", missing_format});
        }
        if (sample_count != 1) {
            return multisampled_error();
        }
        const CopyRect copied{
            static_cast<std::uint32_t>(rect.first.x), static_cast<std::uint32_t>(rect.first.y),
            static_cast<std::uint32_t>(rect.width), static_cast<std::uint32_t>(rect.height)};
        const bool is_inside = rect.first.x >= 0 && rect.first.y >= 0 && copied.x + copied.width <= width &&
                               copied.y + copied.height <= height;
        return is_inside ? Result(copied) : too_small_error();
    }
};

/// Copies the rows of `rect`, which start `row_pitch` bytes apart in `mapped`, into `texels` with no padding.
inline void unpad_rows(const void* mapped, std::size_t row_pitch, const CopyRect& rect,
                       std::span<IdTexel> texels) {
    for (std::size_t row = 0; row < rect.height; ++row) {
        std::memcpy(&texels[row * rect.width], static_cast<const std::byte*>(mapped) + row * row_pitch,
                    rect.row_bytes());
    }
}

}  // namespace raypick::detail
