// A buffer of IDs from any renderer, as it was read back.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <raypick/core/math.hpp>
#include <raypick/core/result.hpp>
#include <raypick/detail/select/pixel_count.hpp>
#include <raypick/select/pixel_rect.hpp>
#include <raypick/view/spaces.hpp>

namespace raypick {

/// How an ID is stored in a pixel. The colour formats have the ID's lowest byte in red.
enum class IdFormat {
    uint32,  ///< The ID is a native 32-bit integer.
    rgba8,
    rgb8,  ///< A pixel has four bytes, of which alpha is ignored, so IDs are below 2²⁴.
    bgra8,
};

enum class DepthFormat {
    float32,
    unorm16,
    unorm24_low,   ///< The depth is in the low bits of 32, as Direct3D and Vulkan copy it.
    unorm24_high,  ///< The depth is in the high bits, as in OpenGL's `GL_UNSIGNED_INT_24_8`.
};

/// Whether a buffer starts with the lowest-numbered row of its rectangle, as every API's readback does.
enum class RowOrder { as_framebuffer, reversed };

/// A buffer with one value for each pixel. All sizes are in bytes.
struct ImageChannel {
    std::span<const std::byte> bytes = {};
    std::size_t offset = 0;  ///< The offset of the first pixel's value.
    /// The distance between pixels. Zero means the size of one value. For a multisampled buffer, give the
    /// size of all a pixel's samples: the first is read, and IDs are never averaged.
    std::size_t pixel_stride = 0;
    std::size_t row_pitch = 0;  ///< The distance between rows. Zero means that they have no padding.
};

struct IdImageLayout {
    PixelRect rect = {};  ///< The part of the framebuffer that was read.
    ImageChannel ids = {};
    IdFormat id_format = IdFormat::uint32;
    std::uint32_t background = 0;  ///< The value that the IDs were cleared to.
    RowOrder row_order = RowOrder::as_framebuffer;
    ImageChannel depths = {};  ///< This channel is optional.
    DepthFormat depth_format = DepthFormat::float32;
    ImageChannel primitives = {};  ///< This channel is optional, and holds 32-bit integers.
};

/// What one pixel holds.
struct IdSample {
    std::uint32_t id = 0;
    std::optional<std::uint32_t> primitive = {};
    std::optional<double> depth = {};  ///< The value in the depth buffer, not a distance.
    Pixel pixel = {};
};

/// Returns the red, green, blue and alpha for an ID, to be written with no blending, dithering or sRGB
/// conversion. Fails if the format cannot hold the ID.
RAYPICK_LAZY
[[nodiscard]] Result<std::array<std::uint8_t, 4>> encode_id(std::uint64_t id, IdFormat format) {
    const unsigned bits = format == IdFormat::rgb8 ? 24 : 32;
    if (id >> bits != 0) {
        return detail::make_error(ErrorCode::too_large, {"the ID does not fit in ", bits, " bits"});
    }
    const auto byte = [id](unsigned nth) { return static_cast<std::uint8_t>(id >> (8 * nth)); };
    return std::array{byte(0), byte(1), byte(2), format == IdFormat::rgb8 ? std::uint8_t{255} : byte(3)};
}

/// Reads the pixels of an ID image. It borrows the buffers of its layout.
class IdImageView {
public:
    /// Fails if a buffer ends before its last pixel does. The last row needs no padding.
    RAYPICK_LAZY
    [[nodiscard]] static Result<IdImageView> create(IdImageLayout layout) {
        const PixelRect& rect = layout.rect;
        if (const auto count = detail::count_pixels(rect); !count) {
            return count.error();
        }
        const auto check_optional = [&rect](ImageChannel& channel, std::size_t size, const char* name) {
            return channel.bytes.empty() ? Result<void>() : check(rect, channel, size, name);
        };
        for (const auto& checked :
             {check(rect, layout.ids, 4, "ID"), check_optional(layout.primitives, 4, "primitive"),
              check_optional(layout.depths, layout.depth_format == DepthFormat::unorm16 ? 2 : 4, "depth")}) {
            if (!checked) {
                return checked.error();
            }
        }
        return IdImageView(layout);
    }

    [[nodiscard]] const PixelRect& rect() const { return layout_.rect; }

    /// Returns what a pixel holds, or nothing if it is background or outside the rectangle.
    RAYPICK_LAZY
    [[nodiscard]] std::optional<IdSample> at(Pixel pixel) const {
        const std::uint32_t id = rect().contains(pixel) ? id_at(pixel) : layout_.background;
        if (id == layout_.background) {
            return std::nullopt;
        }
        return IdSample{id,
                        layout_.primitives.bytes.empty()
                            ? std::nullopt
                            : std::optional(read<std::uint32_t>(layout_.primitives, pixel)),
                        layout_.depths.bytes.empty() ? std::nullopt : depth_at(pixel), pixel};
    }

private:
    static constexpr double unorm16_max = 65535;
    static constexpr double unorm24_max = 16777215;
    /// A size in an error message is clamped to this, so that it fits in a `long long`.
    static constexpr double max_reported_size = 1e18;

    explicit IdImageView(const IdImageLayout& layout) : layout_(layout) {}

    /// Checks that a channel holds all of `rect`, and fills in the strides that were left at zero.
    RAYPICK_LAZY
    static Result<void> check(const PixelRect& rect, ImageChannel& channel, std::size_t value_size,
                              const char* name) {
        channel.pixel_stride = channel.pixel_stride == 0 ? value_size : channel.pixel_stride;
        const double row =
            (rect.width - 1) * static_cast<double>(channel.pixel_stride) + static_cast<double>(value_size);
        channel.row_pitch = channel.row_pitch == 0
                                ? static_cast<std::size_t>(rect.width) * channel.pixel_stride
                                : channel.row_pitch;
        if (rect.width == 0 || rect.height == 0) {
            return {};
        }
        if (channel.pixel_stride < value_size || static_cast<double>(channel.row_pitch) < row) {
            return detail::make_error(
                ErrorCode::invalid_argument,
                {"the ", name, " buffer's pixels or rows overlap: strides are in bytes"});
        }
        const double needed = static_cast<double>(channel.offset) +
                              (rect.height - 1) * static_cast<double>(channel.row_pitch) + row;
        if (needed > static_cast<double>(channel.bytes.size())) {
            return detail::make_error(
                ErrorCode::out_of_range,
                {"the ", name, " buffer is too short: it has ", channel.bytes.size(), " bytes and needs ",
                 std::llround(detail::lesser(needed, max_reported_size))});
        }
        return {};
    }

    template <class Value>
    [[nodiscard]] Value read(const ImageChannel& channel, Pixel pixel) const {
        const int nth = pixel.y - rect().first.y;
        const auto row =
            static_cast<std::size_t>(layout_.row_order == RowOrder::reversed ? rect().height - 1 - nth : nth);
        Value value{};
        std::memcpy(&value,
                    &channel.bytes[channel.offset + row * channel.row_pitch +
                                   static_cast<std::size_t>(pixel.x - rect().first.x) * channel.pixel_stride],
                    sizeof(Value));
        return value;
    }

    [[nodiscard]] std::uint32_t id_at(Pixel pixel) const {
        if (layout_.id_format == IdFormat::uint32) {
            return read<std::uint32_t>(layout_.ids, pixel);
        }
        auto bytes = read<std::array<std::uint8_t, 4>>(layout_.ids, pixel);
        if (layout_.id_format == IdFormat::bgra8) {
            std::swap(bytes[0], bytes[2]);
        }
        const std::uint32_t alpha = layout_.id_format == IdFormat::rgb8 ? 0 : bytes[3];
        return bytes[0] | std::uint32_t{bytes[1]} << 8U | std::uint32_t{bytes[2]} << 16U | alpha << 24U;
    }

    RAYPICK_LAZY
    [[nodiscard]] std::optional<double> depth_at(Pixel pixel) const {
        if (layout_.depth_format == DepthFormat::float32) {
            const auto depth = read<float>(layout_.depths, pixel);
            return detail::is_finite(depth) ? std::optional<double>(depth) : std::nullopt;
        }
        if (layout_.depth_format == DepthFormat::unorm16) {
            return read<std::uint16_t>(layout_.depths, pixel) / unorm16_max;
        }
        const auto word = read<std::uint32_t>(layout_.depths, pixel);
        return (layout_.depth_format == DepthFormat::unorm24_high ? word >> 8U : word & 0xFFFFFFU) /
               unorm24_max;
    }

    IdImageLayout layout_;
};

/// One pixel of the image that raypick draws on the CPU, and that its shaders write to an RGBA32UI
/// attachment.
struct IdTexel {
    std::uint32_t id = 0;  ///< Zero is the background.
    std::uint32_t primitive = 0;
    float depth = 0;  ///< The value in the depth buffer, not a distance.
    std::uint32_t spare = 0;
};

/// An ID image that owns its pixels, in the framebuffer's row order.
struct IdImage {
    PixelRect rect;
    std::vector<IdTexel> texels;

    /// Returns a view that borrows this image, which must outlive it. The view has no pixels if `texels` does
    /// not fill `rect`.
    RAYPICK_LAZY
    [[nodiscard]] IdImageView view() const& RAYPICK_BORROWED {
        const auto channel = [this](std::size_t offset) {
            return ImageChannel{std::as_bytes(std::span(detail::deferred<Lazy>(texels))), offset,
                                sizeof(IdTexel)};
        };
        const auto made = IdImageView::create({.rect = rect,
                                               .ids = channel(offsetof(IdTexel, id)),
                                               .depths = channel(offsetof(IdTexel, depth)),
                                               .primitives = channel(offsetof(IdTexel, primitive))});
        return made ? *made : *IdImageView::create({});
    }
    void view() const&& = delete;
};

}  // namespace raypick
