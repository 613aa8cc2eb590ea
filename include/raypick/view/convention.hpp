// The rules of each graphics API that lie between clip space and the screen.
#pragma once

#include <raypick/detail/compiler.hpp>

namespace raypick {

/// The range of z / w that survives clipping.
enum class ClipDepth { minus_one_to_one, zero_to_one };

/// Which end of that range the projection matrix puts the near plane at.
enum class DepthOrder {
    standard,  ///< The near plane is at the low end.
    reversed,  ///< The near plane is at the high end: "reversed Z".
};

/// The way that NDC +y points in the framebuffer, for a viewport of positive height.
enum class NdcY { toward_higher_rows, toward_row_zero };

/// Where row 0 of the framebuffer appears on the display.
enum class RowZero { top, bottom };

/// How a graphics API maps clip space to the display. Start from one of the constants below, and name what
/// you changed: `opengl.zero_to_one().reversed_z()`.
struct Convention {
    ClipDepth clip_depth = ClipDepth::minus_one_to_one;
    DepthOrder depth_order = DepthOrder::standard;
    NdcY ndc_y = NdcY::toward_higher_rows;
    RowZero row_zero = RowZero::bottom;

    /// Returns a copy for a projection matrix that puts the near plane at the high end of the clip range.
    [[nodiscard]] constexpr Convention reversed_z() const {
        Convention changed = *this;
        changed.depth_order = DepthOrder::reversed;
        return changed;
    }
    /// Returns a copy that matches `glClipControl(…, GL_ZERO_TO_ONE)`.
    [[nodiscard]] constexpr Convention zero_to_one() const {
        Convention changed = *this;
        changed.clip_depth = ClipDepth::zero_to_one;
        return changed;
    }
    /// Returns a copy that matches Vulkan's `negativeOneToOne`, from `VK_EXT_depth_clip_control`.
    [[nodiscard]] constexpr Convention minus_one_to_one() const {
        Convention changed = *this;
        changed.clip_depth = ClipDepth::minus_one_to_one;
        return changed;
    }
    /// Returns a copy that matches `glClipControl(GL_UPPER_LEFT, …)`. That call only negates NDC y: rows
    /// still count from the same end.
    [[nodiscard]] constexpr Convention upper_left() const {
        Convention changed = *this;
        changed.ndc_y = NdcY::toward_row_zero;
        return changed;
    }
    /// Returns a copy for an image that is turned upside down on its way to the display, by a blit or by
    /// texture coordinates.
    [[nodiscard]] constexpr Convention shown_flipped() const {
        Convention changed = *this;
        changed.row_zero = row_zero == RowZero::top ? RowZero::bottom : RowZero::top;
        return changed;
    }

    friend constexpr bool operator==(const Convention&, const Convention&) = default;
};

inline constexpr Convention opengl{ClipDepth::minus_one_to_one, DepthOrder::standard,
                                   NdcY::toward_higher_rows, RowZero::bottom};
/// Use this with a negative viewport height too, and pass the same `Viewport` that you give to Vulkan.
inline constexpr Convention vulkan{ClipDepth::zero_to_one, DepthOrder::standard, NdcY::toward_higher_rows,
                                   RowZero::top};
inline constexpr Convention direct3d{ClipDepth::zero_to_one, DepthOrder::standard, NdcY::toward_row_zero,
                                     RowZero::top};
inline constexpr Convention metal = direct3d;
inline constexpr Convention webgpu = direct3d;

}  // namespace raypick
