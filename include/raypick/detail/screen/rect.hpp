// Rectangles on the screen: of points, and of whole pixels.
//
// All of detail/screen works in upright pixels, as `ScreenMap::to_upright` gives them: framebuffer pixels
// from the top left of the image as the user sees it. Pixel (i, j) is the square from (i, j) to
// (i + 1, j + 1), and its sample is at its centre.
#pragma once

#include <raypick/detail/camera/screen_map.hpp>

namespace raypick::detail {

/// A rectangle that includes its boundary. It is empty by default.
struct Rect {
    glm::dvec2 lo{unbounded<double>};
    glm::dvec2 hi{-unbounded<double>};

    [[nodiscard]] bool empty() const { return lo.x > hi.x || lo.y > hi.y; }
    [[nodiscard]] glm::dvec2 center() const { return lo / 2.0 + hi / 2.0; }
    [[nodiscard]] bool contains(const glm::dvec2& point) const { return contains(Rect{point, point}); }
    [[nodiscard]] bool contains(const Rect& inner) const {
        return lo.x <= inner.lo.x && inner.hi.x <= hi.x && lo.y <= inner.lo.y && inner.hi.y <= hi.y;
    }
    [[nodiscard]] bool overlaps(const Rect& other) const {
        return lo.x <= other.hi.x && other.lo.x <= hi.x && lo.y <= other.hi.y && other.lo.y <= hi.y;
    }
    [[nodiscard]] Rect within(const Rect& other) const {
        return {greater(lo, other.lo), lesser(hi, other.hi)};
    }
    [[nodiscard]] Rect padded(double margin) const { return {lo - margin, hi + margin}; }

    void grow(const glm::dvec2& point) { grow(Rect{point, point}); }
    void grow(const Rect& other) {
        lo = lesser(lo, other.lo);
        hi = greater(hi, other.hi);
    }
};

/// Rounds `value` down and clamps it from `least` to `most`. A NaN gives one of the two limits.
RAYPICK_INLINE int floor_within(double value, int least, int most) {
    const double kept = lesser<double>(most, greater<double>(least, value));
    const auto whole = static_cast<int>(kept);
    return whole - static_cast<int>(kept < whole);
}

RAYPICK_INLINE int ceil_within(double value, int least, int most) {
    return -floor_within(-value, -most, -least);
}

/// The pixels from `first` to `last`, both included. It is empty by default.
struct PixelBox {
    glm::ivec2 first{0};
    glm::ivec2 last{-1};

    [[nodiscard]] bool empty() const { return first.x > last.x || first.y > last.y; }
    [[nodiscard]] glm::ivec2 size() const { return last - first + 1; }
    [[nodiscard]] Rect rect() const { return {glm::dvec2(first), glm::dvec2(last + 1)}; }
    [[nodiscard]] PixelBox within(const PixelBox& other) const {
        return {greater(first, other.first), lesser(last, other.last)};
    }
    [[nodiscard]] PixelBox padded(int margin) const { return {first - margin, last + margin}; }

    /// A point on the edge between two pixels is in the one to its right, or below it.
    [[nodiscard]] bool contains(const glm::dvec2& point) const {
        return first.x <= point.x && point.x < last.x + 1 && first.y <= point.y && point.y < last.y + 1;
    }

    /// Returns those of these pixels that hold a point of `area`.
    [[nodiscard]] RAYPICK_INLINE PixelBox touched_by(const Rect& area) const {
        return {{floor_within(area.lo.x, first.x, last.x + 1), floor_within(area.lo.y, first.y, last.y + 1)},
                {floor_within(area.hi.x, first.x - 1, last.x), floor_within(area.hi.y, first.y - 1, last.y)}};
    }

    /// Returns those of these pixels whose samples are in `area`.
    [[nodiscard]] RAYPICK_INLINE PixelBox sampled_in(const Rect& area) const {
        return {{ceil_within(area.lo.x - 0.5, first.x, last.x + 1),
                 ceil_within(area.lo.y - 0.5, first.y, last.y + 1)},
                {floor_within(area.hi.x - 0.5, first.x - 1, last.x),
                 floor_within(area.hi.y - 0.5, first.y - 1, last.y)}};
    }

    /// Returns those of these pixels whose samples are among the four that surround some point of `area`.
    [[nodiscard]] RAYPICK_INLINE PixelBox surrounding(const Rect& area) const {
        return touched_by(area.padded(0.5));
    }
};

inline glm::dvec2 sample_of(const glm::ivec2& pixel) {
    return glm::dvec2(pixel) + 0.5;
}

/// A point this far outside a region or the viewport, in pixels, is on its outline and so inside it. The
/// rounding of `float` matrices moves a point by less than this, and no user can aim so finely.
inline constexpr double outline_thickness = 1.0 / 1024;

/// Returns the part of the framebuffer that the viewport covers.
inline Rect viewport_rect(const ScreenMap& map) {
    return Rect{map.drawn_lo(), map.drawn_hi()}.padded(outline_thickness);
}

/// Returns every pixel that any viewport can touch.
inline PixelBox all_pixels() {
    return PixelBox{glm::ivec2(0), glm::ivec2(static_cast<int>(ScreenMap::max_side))}.padded(1);
}

/// Returns the pixels whose samples `ScreenMap::is_drawn` accepts.
inline PixelBox drawn_pixels(const ScreenMap& map) {
    const auto first_from = [](const glm::dvec2& edge) {
        return all_pixels().sampled_in({edge, edge}).first;
    };
    return {first_from(map.drawn_lo()), first_from(map.drawn_hi()) - 1};
}

/// The largest pick radius, in cursor units. It spans any window, and keeps pixel coordinates finite.
inline constexpr double max_pick_radius = 4 * ScreenMap::max_side;

/// Clamps a caller's radius, in cursor units. A negative radius or a NaN becomes zero.
inline double usable_radius(double radius) {
    return is_nan(radius) ? 0 : clamped(radius, 0.0, max_pick_radius);
}

}  // namespace raypick::detail
