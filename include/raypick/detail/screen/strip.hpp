// A tight bound on the screen for something long and thin, whichever way it lies.
#pragma once

#include <raypick/detail/screen/rect.hpp>

namespace raypick::detail {

/// A parallelogram round some points, along the line between the two that are furthest apart on one axis. A
/// rectangle round a diagonal sliver is nearly all empty, and this is not.
class Strip {
public:
    /// `each_point(visit)` calls `visit(point)` for one or more points in screen space.
    template <class EachPoint>
    RAYPICK_INLINE explicit Strip(EachPoint each_point) {
        each_point([this](const glm::dvec3& point) { rect_.grow(glm::dvec2(point)); });
        is_steep_ = rect_.hi.y - rect_.lo.y > rect_.hi.x - rect_.lo.x;
        const Rect range{turned(rect_.lo), turned(rect_.hi)};
        glm::dvec3 end(0);
        each_point([&](const glm::dvec3& point) {
            const glm::dvec3 at(turned(glm::dvec2(point)), point.z);
            start_ = at.x == range.lo.x ? at : start_;
            end = at.x == range.hi.x ? at : end;
        });
        length_ = end.x - start_.x;
        step_ = length_ > outline_thickness ? glm::dvec2(end.y - start_.y, end.z - start_.z) / length_
                                            : glm::dvec2(0);
        each_point([this](const glm::dvec3& point) {
            const glm::dvec3 from_start = glm::dvec3(turned(glm::dvec2(point)), point.z) - start_;
            const glm::dvec2 stray = glm::dvec2(from_start.y, from_start.z) - from_start.x * step_;
            least_stray_ = lesser(least_stray_, stray);
            most_stray_ = greater(most_stray_, stray.x);
        });
    }

    /// Around the points.
    [[nodiscard]] const Rect& rect() const { return rect_; }
    /// In pixels, along its axis and along the other.
    [[nodiscard]] double length() const { return length_; }
    [[nodiscard]] double width() const { return most_stray_ - least_stray_.x; }

    /// Swaps the axes if need be, so that the strip runs along x. It is its own inverse.
    template <class Vector>
    [[nodiscard]] RAYPICK_INLINE Vector turned(const Vector& v) const {
        return is_steep_ ? Vector(v.y, v.x) : v;
    }

    /// A stretch of the strip.
    struct Piece {
        double low;  ///< With `high`, its extent on the other axis.
        double high;
        double nearest;  ///< The least z.
    };

    /// Between two coordinates on its own axis.
    [[nodiscard]] RAYPICK_INLINE Piece between(double from, double to) const {
        const glm::dvec2 first = greater(from - start_.x, 0.0) * step_;
        const glm::dvec2 last = lesser(to - start_.x, length_) * step_;
        const glm::dvec2 least = glm::dvec2(start_.y, start_.z) + lesser(first, last) + least_stray_;
        return {least.x, start_.y + greater(first.x, last.x) + most_stray_, least.y};
    }

    /// A linear function of (x, y, 1) that is within half the `width` of zero all over the strip.
    [[nodiscard]] glm::dvec3 middle_line() const {
        return {turned(glm::dvec2(-step_.x, 1)),
                step_.x * start_.x - start_.y - (least_stray_.x + most_stray_) / 2};
    }

private:
    Rect rect_;
    bool is_steep_;
    // These are `turned`.
    glm::dvec3 start_{0};
    double length_;
    glm::dvec2 step_;            ///< Of the other axis and of z, for each pixel along the line.
    glm::dvec2 least_stray_{0};  ///< Of the same two, from the line.
    double most_stray_ = 0;
};

}  // namespace raypick::detail
