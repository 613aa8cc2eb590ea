// The state of a draw that decides where its pixels appear, in the graphics API's own terms.
#pragma once

#include <optional>

#include <raypick/view/convention.hpp>
#include <raypick/view/spaces.hpp>

namespace raypick {

/// The viewport exactly as passed to the graphics API, in framebuffer pixels. The height may be negative, as
/// in Vulkan.
struct Viewport {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
    double min_depth = 0;  ///< The stored depth at the low end of the clip range. It may exceed `max_depth`.
    double max_depth = 1;

    constexpr Viewport() = default;
    constexpr Viewport(detail::Number auto first_column, detail::Number auto first_row,
                       detail::Number auto columns, detail::Number auto rows, double low_end_depth = 0,
                       double high_end_depth = 1)
        : x(static_cast<double>(first_column)),
          y(static_cast<double>(first_row)),
          width(static_cast<double>(columns)),
          height(static_cast<double>(rows)),
          min_depth(low_end_depth),
          max_depth(high_end_depth) {}

    friend constexpr bool operator==(const Viewport&, const Viewport&) = default;
};

/// How far clockwise the image is stored from upright, as on Android. `pre_rotation_of` converts a Vulkan
/// swapchain's `preTransform`.
enum class PreRotation { none, clockwise_90, clockwise_180, clockwise_270 };

/// A depth buffer that a shader fills with a logarithm of the distance w along the viewing axis:
///
///     log(scale * (w - offset) + 1) / log(scale * (far_distance - offset) + 1)
///
/// That runs from 0 to 1, and is stored as the viewport stores the depths from the near plane to the far.
struct LogDepth {
    double far_distance = 0;  ///< The w at which the formula gives 1.
    double scale = 1;
    double offset = 0;  ///< The w at which it gives 0.

    friend constexpr bool operator==(const LogDepth&, const LogDepth&) = default;
};

/// Describes how a draw reaches the display, and how the cursor's coordinates relate to it.
struct Screen {
    Convention convention = opengl;
    /// The area that shows the framebuffer, in the cursor's units: the window, or a panel inside it.
    Size window = {};
    /// The framebuffer's size in pixels as stored, so a pre-rotation of 90 or 270 degrees swaps its sides.
    Size framebuffer = {};
    /// The viewport of the draw. If it is omitted, it is the whole framebuffer.
    std::optional<Viewport> viewport = {};
    /// The cursor position of the top left corner of `window`, for a view shown in a panel.
    WindowPoint panel_origin = {};
    /// Under a pre-rotation the cursor stays upright. Pass the rotated projection matrix and viewport, as
    /// they were drawn with.
    PreRotation pre_rotation = PreRotation::none;
    /// Set this if the depth buffer is logarithmic. An orthographic camera ignores it, since its w is
    /// always 1.
    std::optional<LogDepth> log_depth = {};
};

}  // namespace raypick
