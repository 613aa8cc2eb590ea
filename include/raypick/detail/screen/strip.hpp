// A tight screen-space bound for something long and thin, whichever way it lies.
#pragma once

#include <raypick/detail/screen/rect.hpp>

namespace raypick::detail {

/// A parallelogram around some points. It follows the line between the two extreme points on the major axis,
/// which is whichever of x and y they spread further along. A rectangle around a diagonal sliver is nearly
/// all empty, and a strip is not.
class Strip {
public:
    /// `each_point(visit)` calls `visit(point)` for one or more points in screen space.
    template <class EachPoint>
    RAYPICK_INLINE explicit Strip(EachPoint each_point) {
        each_point([this](const glm::dvec3& point) { rect_.grow(glm::dvec2(point)); });
        is_steep_ = rect_.hi.y - rect_.lo.y > rect_.hi.x - rect_.lo.x;
        const Rect range{to_major_axis(rect_.lo), to_major_axis(rect_.hi)};
        glm::dvec3 end(0);
        each_point([&](const glm::dvec3& point) {
            const glm::dvec3 at(to_major_axis(glm::dvec2(point)), point.z);
            start_ = at.x == range.lo.x ? at : start_;
            end = at.x == range.hi.x ? at : end;
        });
        length_ = end.x - start_.x;
        step_ = length_ > outline_thickness ? glm::dvec2(end.y - start_.y, end.z - start_.z) / length_
                                            : glm::dvec2(0);
        each_point([this](const glm::dvec3& point) {
            const glm::dvec3 from_start = glm::dvec3(to_major_axis(glm::dvec2(point)), point.z) - start_;
            const glm::dvec2 offset = glm::dvec2(from_start.y, from_start.z) - from_start.x * step_;
            min_offset_ = lesser(min_offset_, offset);
            max_offset_ = greater(max_offset_, offset.x);
        });
    }

    /// Returns the axis-aligned box around the points.
    [[nodiscard]] const Rect& rect() const { return rect_; }
    /// Returns the size along the minor axis, in pixels.
    [[nodiscard]] double width() const { return max_offset_ - min_offset_.x; }

    /// Swaps x and y if need be, so that x is the major axis. It is its own inverse.
    template <class Vector>
    [[nodiscard]] RAYPICK_INLINE Vector to_major_axis(const Vector& v) const {
        return is_steep_ ? Vector(v.y, v.x) : v;
    }

    /// A stretch of the strip.
    struct Piece {
        double low;  ///< The piece covers `low` to `high` on the minor axis.
        double high;
        double nearest;  ///< A lower bound on z.
    };

    /// Returns the piece between two coordinates on the major axis.
    [[nodiscard]] RAYPICK_INLINE Piece between(double from, double to) const {
        const glm::dvec2 first = greater(from - start_.x, 0.0) * step_;
        const glm::dvec2 last = lesser(to - start_.x, length_) * step_;
        const glm::dvec2 least = glm::dvec2(start_.y, start_.z) + lesser(first, last) + min_offset_;
        return {least.x, start_.y + greater(first.x, last.x) + max_offset_, least.y};
    }

    /// Returns a linear function of (x, y, 1) that is within half the `width` of zero all over the strip.
    [[nodiscard]] glm::dvec3 middle_line() const {
        return {to_major_axis(glm::dvec2(-step_.x, 1)),
                step_.x * start_.x - start_.y - (min_offset_.x + max_offset_) / 2};
    }

private:
    Rect rect_;
    bool is_steep_;
    // In the members below, x is the major axis.
    glm::dvec3 start_{0};
    double length_;
    glm::dvec2 step_;  ///< The change in the minor coordinate and in z, for each pixel along the line.
    glm::dvec2 min_offset_{0};  ///< The least offsets of those two from the line.
    double max_offset_ = 0;
};

}  // namespace raypick::detail
