// What follows from a `DrawStyle` alone: whether it is valid, and how far it takes an object from its
// geometry.
#pragma once

#include <numbers>

#include <raypick/detail/errors.hpp>
#include <raypick/detail/math/arithmetic.hpp>
#include <raypick/detail/scene/shape_kind.hpp>
#include <raypick/scene/draw_style.hpp>

namespace raypick::detail {

inline bool is_overlay(const DrawStyle& style) {
    return style.depth_test == DepthTest::always;
}

/// Whether the camera turns or scales the object, so that it has no placement without one.
inline bool follows_camera(const DrawStyle& style) {
    return style.billboard != Billboard::none || style.pixels_per_unit > 0;
}

inline bool is_default(const DrawStyle& style) {
    return !style.cull && !style.mask && style.point_size == 0 && style.line_width == 0 && style.order == 0 &&
           style.depth_test == DepthTest::nearer && !style.capped &&
           style.point_shape == PointShape::square && style.point_units == SizeUnits::pixels &&
           !follows_camera(style) && style.mirroring == Mirroring::keeps_front;
}

inline Result<void> check_size(const char* name, double size, SizeUnits units) {
    if (!is_finite(size)) {
        return make_error(ErrorCode::not_finite, {"the style's ", name, " is a NaN or an infinity"});
    }
    if (size < 0) {
        return make_error(ErrorCode::invalid_argument, {"the style's ", name, " is negative"});
    }
    if (units == SizeUnits::pixels && size > max_style_pixels) {
        return make_error(ErrorCode::too_large, {"the style's ", name, " is more than 2^24 pixels"});
    }
    return {};
}

RAYPICK_LAZY
Result<void> check_style(const DrawStyle& style) {
    for (const auto& checked : {check_size("point_size", style.point_size, style.point_units),
                                check_size("line_width", style.line_width, SizeUnits::pixels),
                                check_size("pixels_per_unit", style.pixels_per_unit, SizeUnits::pixels)}) {
        if (!checked) {
            return checked;
        }
    }
    const auto is_past = [](auto value, auto last) {
        return static_cast<unsigned>(value) > static_cast<unsigned>(last);
    };
    if (is_past(style.cull.value_or(Cull::none), Cull::front) ||
        is_past(style.depth_test, DepthTest::always) || is_past(style.point_shape, PointShape::round) ||
        is_past(style.point_units, SizeUnits::world) || is_past(style.billboard, Billboard::axial_eye) ||
        is_past(style.mirroring, Mirroring::swaps_front)) {
        return make_error(ErrorCode::invalid_argument,
                          {"an enum of the style holds a number that has no name"});
    }
    return {};
}

/// The size of a *sprite*, which is a point that has a size or a segment that has a width.
struct SpriteSize {
    double half = 0;  ///< Half its width. It is zero for any other element.
    SizeUnits units = SizeUnits::pixels;
    PointShape shape = PointShape::square;

    SpriteSize() = default;
    SpriteSize(const DrawStyle& style, ShapeKind kind) {
        if (kind == ShapeKind::points) {
            half = style.point_size / 2;
            units = style.point_units;
            shape = style.point_shape;
        } else if (kind == ShapeKind::lines) {
            half = style.line_width / 2;
        }
    }

    /// Returns how far a corner of the sprite is from its geometry, if it is measured in these units.
    [[nodiscard]] double reach_in(SizeUnits wanted) const {
        return units == wanted ? std::numbers::sqrt2 * half : 0;
    }
};

}  // namespace raypick::detail
