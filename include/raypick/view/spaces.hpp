// One type for each 2D space. None converts to another, so a flip or a scale cannot be applied twice.
#pragma once

#include <raypick/detail/camera/point.hpp>

namespace raypick {

/// A position as the toolkit reports the cursor: continuous, in its units, from the top left, y down.
struct WindowPoint : detail::Point2<WindowPoint> {
    using Point2::Point2;
};

/// A position as `gl_FragCoord` or `SV_Position` gives it: continuous, in pixels, y counted from row 0.
struct FramebufferPoint : detail::Point2<FramebufferPoint> {
    using Point2::Point2;
};

/// Normalised device coordinates: clip x and y over w. The viewport spans -1 to 1 on both axes.
struct Ndc : detail::Point2<Ndc> {
    using Point2::Point2;
};

/// A column and a row of the framebuffer, as a readback takes them.
struct Pixel {
    int x = 0;
    int y = 0;

    /// Returns the point at which the rasteriser samples this pixel.
    [[nodiscard]] constexpr FramebufferPoint center() const { return {x + 0.5, y + 0.5}; }

    friend constexpr bool operator==(const Pixel&, const Pixel&) = default;
};

struct Size {
    double width = 0;
    double height = 0;

    constexpr Size() = default;
    constexpr Size(detail::Number auto across, detail::Number auto down)
        : width(static_cast<double>(across)), height(static_cast<double>(down)) {}

    friend constexpr bool operator==(const Size&, const Size&) = default;
};

}  // namespace raypick
