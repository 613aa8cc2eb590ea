// A sprite on the screen: the square or the disc of a point that has a size, or the rectangle of a segment
// that has a width.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include <raypick/detail/scene/rounding.hpp>
#include <raypick/detail/screen/screen_polygon.hpp>

namespace raypick::detail {

/// Rounds a screen coordinate to the subpixel grid of graphics hardware. A point that was placed on a pixel's
/// edge is then exactly on it, however its matrices round.
RAYPICK_INLINE double snapped(double pixels) {
    // Doubles of this size are one step of the grid apart.
    constexpr double to_grid = 1.5 * max_sample_margin / epsilon<double>;
    return rounded(rounded(pixels + to_grid) - to_grid);
}

class Sprite {
public:
    /// Makes a point's sprite. `half` is in pixels.
    RAYPICK_INLINE Sprite(const glm::dvec3& screen, double half, PointShape shape)
        : from_{{snapped(screen.x), snapped(screen.y)}, screen.z, 1, {0, 0}},
          to_(from_),
          half_(half),
          overhang_(half),
          form_(shape == PointShape::round ? Form::disc : Form::square) {}

    /// Makes a segment's sprite. It covers nothing if the two ends are in one place on the screen.
    Sprite(const ScreenVertex& from, const ScreenVertex& to, double half)
        : from_(from), to_(to), half_(half), form_(Form::segment) {
        from_.point = {snapped(from.point.x), snapped(from.point.y)};
        to_.point = {snapped(to.point.x), snapped(to.point.y)};
        length_ = glm::distance(from_.point, to_.point);
        if (length_ > 0) {
            axis_ = (to_.point - from_.point) / length_;
            // Depths come from the true ends, so that the sprite hides nothing that lies on the segment.
            const glm::dvec2 travel = to.point - from.point;
            const glm::dvec2 rate = travel / glm::dot(travel, travel);
            fraction_ = {rate, -glm::dot(rate, from.point)};
        }
    }

    /// Returns a point's sprite with this many more pixels on every side. For a segment, it returns such a
    /// square at its middle.
    [[nodiscard]] RAYPICK_INLINE Sprite around_middle(double pixels) const {
        return {(from_.screen() + to_.screen()) / 2.0, half_ + pixels,
                form_ == Form::disc ? PointShape::round : PointShape::square};
    }

    [[nodiscard]] RAYPICK_INLINE Rect rect() const {
        const glm::dvec2 reach = overhang_ * glm::abs(axis_) + half_ * glm::abs(normal());
        return {lesser(from_.point, to_.point) - reach, greater(from_.point, to_.point) + reach};
    }

    /// Returns those of `pixels` whose samples are in its rectangle. By the top-left rule of every graphics
    /// API, a sample on the right or the bottom edge is not, so a point of a whole size covers that many
    /// squared.
    [[nodiscard]] RAYPICK_INLINE PixelBox bounds_in(const PixelBox& pixels) const {
        const Rect area = rect();
        return {pixels.sampled_in(area).first, pixels.sampled_in({area.hi, area.hi}).first - 1};
    }

    /// Calls `visit(first_pixel, last_x)` for each row of `pixels` in which it covers samples, until that
    /// returns false.
    template <class Visit>
    RAYPICK_INLINE bool each_span(const PixelBox& pixels, Visit visit) const {
        const PixelBox bounds = bounds_in(pixels);
        for (int y = bounds.first.y; y <= bounds.last.y && bounds.first.x <= bounds.last.x; ++y) {
            glm::ivec2 columns(bounds.first.x, bounds.last.x + 1);
            if (form_ != Form::square) {
                const Interval<double> span = span_at(y + 0.5);
                columns = {ceil_within(span.enter - 0.5, columns[0], columns[1]),
                           ceil_within(span.exit - 0.5, columns[0], columns[1])};
            }
            if (columns[0] < columns[1] && !visit(glm::ivec2(columns[0], y), columns[1] - 1)) {
                return false;
            }
        }
        return true;
    }

    /// Returns whether it covers any point of the screen, its boundary included.
    [[nodiscard]] bool covers(const glm::dvec2& point) const {
        const Interval<double> span = span_at(point.y);
        return length_ + overhang_ > 0 && rect().contains(point) && span.enter <= point.x &&
               point.x <= span.exit;
    }

    [[nodiscard]] RAYPICK_INLINE double nearest() const { return lesser(from_.z, to_.z); }
    [[nodiscard]] RAYPICK_INLINE double z_at(const glm::dvec2& point) const {
        return form_ == Form::segment ? glm::mix(from_.z, to_.z, fraction_at(point)) : from_.z;
    }

    /// Returns the place along a segment, or in a point's square. Beyond the sprite it is the nearest place.
    [[nodiscard]] glm::dvec2 barycentric_at(const glm::dvec2& point) const {
        return form_ == Form::segment
                   ? along(from_, to_, fraction_at(point)).barycentric
                   : clamped((point - from_.point) / greater(2 * half_, tiny<double>) + 0.5, glm::dvec2(0),
                             glm::dvec2(1));
    }

    /// A disc's outline has this many sides, which keeps it within a two-hundredth of the radius.
    static constexpr std::size_t disc_sides = 32;
    using Outline = std::array<ScreenVertex, disc_sides>;

    /// Returns a convex polygon around the sprite, in `storage`. Only the corners' `point`s are set.
    [[nodiscard]] ScreenPolygon outline(Outline& storage) const {
        if (form_ == Form::disc) {
            constexpr double step = 2 * std::numbers::pi / disc_sides;
            for (std::size_t i = 0; i < disc_sides; ++i) {
                const double angle = (static_cast<double>(i) + 0.5) * step;
                storage[i].point =
                    from_.point + half_ / std::cos(step / 2) * glm::dvec2(std::cos(angle), std::sin(angle));
            }
            return storage;
        }
        storage[0].point = from_.point - overhang_ * axis_ - half_ * normal();
        storage[1].point = to_.point + overhang_ * axis_ - half_ * normal();
        storage[2].point = to_.point + overhang_ * axis_ + half_ * normal();
        storage[3].point = from_.point - overhang_ * axis_ + half_ * normal();
        return {storage.data(), 4};
    }

private:
    enum class Form { square, disc, segment };

    [[nodiscard]] RAYPICK_INLINE glm::dvec2 normal() const { return {-axis_.y, axis_.x}; }
    [[nodiscard]] RAYPICK_INLINE double fraction_at(const glm::dvec2& point) const {
        return clamped(glm::dot(fraction_, glm::dvec3(point, 1)), 0.0, 1.0);
    }

    /// Returns the range of x that it covers at a `y` within its rectangle.
    [[nodiscard]] RAYPICK_INLINE Interval<double> span_at(double y) const {
        const double down = y - from_.point.y;
        if (form_ == Form::disc) {
            const double across = std::sqrt(greater(0.0, half_ * half_ - down * down));
            return {from_.point.x - across, from_.point.x + across};
        }
        Interval<double> span{-unbounded<float>, unbounded<float>};
        const auto keep_between = [&](const glm::dvec2& direction, double least, double most) {
            // A pair of sides that runs along the rows is the top and the bottom of `rect`.
            if (direction.x != 0) {
                const double a = from_.point.x + (least - direction.y * down) / direction.x;
                const double b = from_.point.x + (most - direction.y * down) / direction.x;
                span = {greater(span.enter, lesser(a, b)), lesser(span.exit, greater(a, b))};
            }
        };
        keep_between(axis_, -overhang_, length_ + overhang_);
        keep_between(normal(), -half_, half_);
        return span;
    }

    ScreenVertex from_;
    ScreenVertex to_;
    glm::dvec2 axis_{1, 0};  ///< The direction from `from_` to `to_`, of unit length.
    glm::dvec3 fraction_{
        0, 0, 0.5};  ///< The fraction of the way along a segment, as a linear function of (x, y, 1).
    // These are in pixels.
    double length_ = 0;
    double half_;          ///< How far it reaches to each side of its axis.
    double overhang_ = 0;  ///< How far it reaches past each end.
    Form form_;
};

}  // namespace raypick::detail
