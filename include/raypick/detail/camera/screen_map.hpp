// The one place that applies a Screen: every flip, scale, offset and depth range is here.
//
//   window ──panel, HiDPI──▶ upright pixels ──pre-rotation, row order──▶ framebuffer ──viewport──▶ NDC
#pragma once

#include <optional>

#include <raypick/detail/errors.hpp>
#include <raypick/detail/math/arithmetic.hpp>
#include <raypick/view/screen.hpp>

namespace raypick::detail {

template <class Space>
glm::dvec2 to_vec(const Point2<Space>& point) {
    return {point.x, point.y};
}

inline glm::dvec2 to_vec(const Size& size) {
    return {size.width, size.height};
}

/// Returns the screen's viewport, which is the whole framebuffer if it was omitted.
RAYPICK_LAZY
Viewport viewport_of(const Screen& screen) {
    return screen.viewport.value_or(Viewport{0, 0, screen.framebuffer.width, screen.framebuffer.height});
}

/// Converts between the 2D spaces of a valid `Screen`, and between NDC z and stored depth. *Upright pixels*
/// count framebuffer pixels from the top left of the image as the user sees it, with y down.
class ScreenMap {
public:
    /// The longest side that is allowed. Up to this, a pixel index fits an `int` and is exact in `float`.
    static constexpr double max_side = 1 << 24;

    /// Fails if the screen is not finite, or if one of its sizes is empty or too large.
    RAYPICK_LAZY
    static Result<ScreenMap> create(const Screen& screen) {
        const Deferred<ScreenMap, Lazy> map(screen);
        const Viewport& viewport = map.viewport_;
        if (!is_finite(glm::dvec4(to_vec(screen.window), map.framebuffer_size_)) ||
            !is_finite(glm::dvec4(viewport.x, viewport.y, viewport.width, viewport.height)) ||
            !is_finite(glm::dvec4(to_vec(screen.panel_origin), viewport.min_depth, viewport.max_depth))) {
            return make_error(ErrorCode::not_finite,
                              {"the screen is not finite: it holds a NaN or an infinity"});
        }
        for (const auto& checked : {check_size("the viewport", {viewport.width, std::abs(viewport.height)}),
                                    check_size("the framebuffer", map.framebuffer_size_),
                                    check_size("the window", to_vec(screen.window))}) {
            if (!checked) {
                return checked.error();
            }
        }
        if (screen.log_depth &&
            !(is_finite(map.log_range()) && screen.log_depth->scale > 0 && map.log_range() > 0)) {
            return make_error(
                ErrorCode::invalid_argument,
                {"the log_depth needs a positive scale, and a finite far_distance beyond its offset"});
        }
        return map;
    }

    [[nodiscard]] const Screen& screen() const { return screen_; }

    /// Converts a cursor position to upright pixels.
    [[nodiscard]] glm::dvec2 to_upright(WindowPoint point) const {
        // Multiplying first keeps a cursor that lies on a pixel's edge exactly on it.
        const glm::dvec2 product = (to_vec(point) - to_vec(screen_.panel_origin)) * upright_size();
        return {rounded(product.x) / rounded(screen_.window.width),
                rounded(product.y) / rounded(screen_.window.height)};
    }

    [[nodiscard]] WindowPoint upright_to_window(const glm::dvec2& upright) const {
        const glm::dvec2 window =
            upright * to_vec(screen_.window) / upright_size() + to_vec(screen_.panel_origin);
        return {window.x, window.y};
    }

    [[nodiscard]] FramebufferPoint upright_to_framebuffer(const glm::dvec2& upright) const {
        const glm::dvec2 stored = mirror(swap_axes(upright));
        return {stored.x, stored.y};
    }

    [[nodiscard]] glm::dvec2 to_upright(FramebufferPoint point) const {
        return swap_axes(mirror(to_vec(point)));
    }

    [[nodiscard]] FramebufferPoint to_framebuffer(WindowPoint point) const {
        return upright_to_framebuffer(to_upright(point));
    }

    [[nodiscard]] FramebufferPoint to_framebuffer(Ndc ndc) const {
        return {viewport_.x + (1 + ndc.x) * viewport_.width / 2,
                viewport_.y + (1 + row_sign() * ndc.y) * viewport_.height / 2};
    }

    [[nodiscard]] Ndc to_ndc(FramebufferPoint point) const {
        return {2 * (point.x - viewport_.x) / viewport_.width - 1,
                row_sign() * (2 * (point.y - viewport_.y) / viewport_.height - 1)};
    }

    [[nodiscard]] Ndc to_ndc(WindowPoint point) const { return to_ndc(to_framebuffer(point)); }
    [[nodiscard]] WindowPoint to_window(FramebufferPoint point) const {
        return upright_to_window(to_upright(point));
    }
    [[nodiscard]] WindowPoint to_window(Ndc ndc) const { return to_window(to_framebuffer(ndc)); }

    /// Whether a position in upright pixels lies in both the viewport and the framebuffer. The top and left
    /// edges count and the others do not, so two viewports side by side never both claim a cursor.
    [[nodiscard]] bool is_drawn(const glm::dvec2& upright) const {
        return is_finite(upright) && drawn_lo_.x <= upright.x && upright.x < drawn_hi_.x &&
               drawn_lo_.y <= upright.y && upright.y < drawn_hi_.y;
    }

    /// The corners, in upright pixels, of the rectangle that `is_drawn` accepts.
    [[nodiscard]] const glm::dvec2& drawn_lo() const { return drawn_lo_; }
    [[nodiscard]] const glm::dvec2& drawn_hi() const { return drawn_hi_; }

    /// Returns the pixel under a cursor, or nothing outside the viewport. It rounds down before it flips,
    /// since the other order is one row off for a cursor at whole coordinates.
    RAYPICK_LAZY
    [[nodiscard]] Deferred<std::optional<Pixel>, Lazy> pixel_at(WindowPoint point) const {
        const glm::dvec2 upright = to_upright(point);
        if (!is_drawn(upright)) {
            return std::nullopt;
        }
        const FramebufferPoint center = upright_to_framebuffer(glm::floor(upright) + 0.5);
        return Pixel{static_cast<int>(center.x), static_cast<int>(center.y)};
    }

    /// The HiDPI scale, in pixels per cursor unit, along the window's x and y.
    [[nodiscard]] glm::dvec2 hidpi_scale() const { return upright_size() / to_vec(screen_.window); }

    /// The HiDPI scale as one number, which is the larger if the two axes differ.
    [[nodiscard]] double pixels_per_cursor_unit() const { return greater(hidpi_scale().x, hidpi_scale().y); }

    /// The size of one pixel in NDC.
    [[nodiscard]] glm::dvec2 pixel_in_ndc() const {
        return {2 / viewport_.width, 2 / std::abs(viewport_.height)};
    }

    /// The NDC z of the near plane and of the far plane.
    [[nodiscard]] double near_z() const { return is_reversed() ? 1 : low_z(); }
    [[nodiscard]] double far_z() const { return is_reversed() ? low_z() : 1; }

    [[nodiscard]] double to_stored_depth(double ndc_z) const {
        return viewport_.min_depth +
               (ndc_z - low_z()) / (1 - low_z()) * (viewport_.max_depth - viewport_.min_depth);
    }

    /// Inverts `to_stored_depth`. Returns nothing if the viewport's depth range is a single value, or if the
    /// depth is not finite.
    RAYPICK_LAZY
    [[nodiscard]] std::optional<double> to_ndc_z(double stored_depth) const {
        const double range = viewport_.max_depth - viewport_.min_depth;
        if (range == 0 || !is_finite(stored_depth)) {
            return std::nullopt;
        }
        return low_z() + (stored_depth - viewport_.min_depth) / range * (1 - low_z());
    }

    /// Returns the NDC z that is stored as a logarithmic depth buffer stores clip `w`. The screen must have a
    /// `log_depth`. The result is finite even where the logarithm is not.
    [[nodiscard]] double log_z_at(double w) const {
        const LogDepth& formula = *screen_.log_depth;
        const double log =
            std::log1p(clamped(formula.scale * (w - formula.offset), epsilon<double> - 1, unbounded<double>));
        return near_z() + (far_z() - near_z()) * log / log_range();
    }

    /// Inverts `log_z_at`.
    [[nodiscard]] double w_at_log_z(double z) const {
        const LogDepth& formula = *screen_.log_depth;
        return formula.offset +
               std::expm1((z - near_z()) / (far_z() - near_z()) * log_range()) / formula.scale;
    }

    /// Returns what the depth buffer holds for a clip-space point with a positive w.
    [[nodiscard]] double stored_depth_of(const glm::dvec4& clip, bool is_perspective) const {
        return to_stored_depth(screen_.log_depth && is_perspective ? log_z_at(clip.w) : clip.z / clip.w);
    }

private:
    /// Returns the denominator of the `LogDepth` formula, or zero if it has none.
    [[nodiscard]] double log_range() const {
        const double span =
            screen_.log_depth->scale * (screen_.log_depth->far_distance - screen_.log_depth->offset);
        return span > 0 ? std::log1p(span) : 0;
    }

    RAYPICK_LAZY
    explicit ScreenMap(const Screen& screen)
        : screen_(screen), framebuffer_size_(to_vec(screen.framebuffer)), viewport_(viewport_of(screen)) {
        const glm::dvec2 a = to_upright(FramebufferPoint{viewport_.x, viewport_.y});
        const glm::dvec2 b =
            to_upright(FramebufferPoint{viewport_.x + viewport_.width, viewport_.y + viewport_.height});
        drawn_lo_ = greater(lesser(a, b), glm::dvec2(0));
        drawn_hi_ = lesser(greater(a, b), upright_size());
    }

    RAYPICK_LAZY
    static Result<void> check_size(const char* name, const glm::dvec2& size) {
        const auto whole = [](double side) {
            constexpr double max_printed = 1e9;  // This fits a 32-bit `long`.
            return std::lround(clamped(side, -max_printed, max_printed));
        };
        if (lesser(size.x, size.y) < 1 / max_side) {
            return make_error(ErrorCode::empty_viewport,
                              {name, " is empty (", whole(size.x), " x ", whole(size.y),
                               "): the window is minimised, or a size in the Screen was left out"});
        }
        if (greater(size.x, size.y) > max_side) {
            return make_error(ErrorCode::too_large, {name, " has a side longer than ", whole(max_side)});
        }
        return {};
    }

    [[nodiscard]] bool is_reversed() const { return screen_.convention.depth_order == DepthOrder::reversed; }
    /// The low end of the NDC depth range. The high end is always 1.
    [[nodiscard]] double low_z() const {
        return screen_.convention.clip_depth == ClipDepth::zero_to_one ? 0 : -1;
    }
    /// Returns 1 if framebuffer rows increase with NDC y, and otherwise -1.
    [[nodiscard]] double row_sign() const {
        return screen_.convention.ndc_y == NdcY::toward_higher_rows ? 1 : -1;
    }
    [[nodiscard]] glm::dvec2 upright_size() const { return swap_axes(framebuffer_size_); }

    // Pre-rotation and row order together are a swap of the axes and a mirroring of some of them. Each of the
    // two steps is its own inverse.
    [[nodiscard]] glm::dvec2 swap_axes(const glm::dvec2& v) const {
        const PreRotation rotation = screen_.pre_rotation;
        return rotation == PreRotation::clockwise_90 || rotation == PreRotation::clockwise_270
                   ? glm::dvec2(v.y, v.x)
                   : v;
    }
    [[nodiscard]] glm::dvec2 mirror(const glm::dvec2& v) const {
        const PreRotation rotation = screen_.pre_rotation;
        const bool columns = rotation == PreRotation::clockwise_90 || rotation == PreRotation::clockwise_180;
        const bool rows =
            (rotation == PreRotation::clockwise_180 || rotation == PreRotation::clockwise_270) !=
            (screen_.convention.row_zero == RowZero::bottom);
        return {columns ? framebuffer_size_.x - v.x : v.x, rows ? framebuffer_size_.y - v.y : v.y};
    }

    Screen screen_;
    glm::dvec2 framebuffer_size_;
    Viewport viewport_;
    glm::dvec2 drawn_lo_{0};
    glm::dvec2 drawn_hi_{0};
};

}  // namespace raypick::detail
