// An area of the window to select in: a rectangle, a circle or a lasso.
#pragma once

#include <initializer_list>
#include <span>

#include <raypick/detail/compiler.hpp>
#include <raypick/detail/screen/region_shape.hpp>
#include <raypick/view/spaces.hpp>

namespace raypick {

/// The most points that a lasso may have: 65,536.
inline constexpr std::size_t max_lasso_points = detail::RegionShape::max_points;

/// A region's coordinates are in cursor units. Its outline counts as inside, and a region with no area
/// selects nothing. The call that uses a region fails if a point is not finite or a lasso has too many.
class Region {
public:
    /// `from` and `to` are opposite corners, dragged in any direction.
    RAYPICK_LAZY
    static Region rectangle(WindowPoint from, WindowPoint to) {
        const WindowPoint corners[] = {from, {to.x, from.y}, to, {from.x, to.y}};
        return {Kind::rectangle, corners, 4};
    }

    RAYPICK_LAZY
    static Region circle(WindowPoint center, double radius) { return {Kind::circle, &center, 1, radius}; }

    /// The last point is joined to the first. The lasso may be concave and cross itself: by the even-odd
    /// rule, a point is inside if a ray from it crosses the outline an odd number of times.
    RAYPICK_LAZY
    static Region lasso(std::span<const WindowPoint> points) {
        return {Kind::lasso, points.data(), points.size()};
    }
    RAYPICK_LAZY
    static Region lasso(std::initializer_list<WindowPoint> points) {
        return {Kind::lasso, points.begin(), points.size()};
    }

private:
    using Kind = detail::RegionShape::Kind;

    /// Copies at most one point more than the limit, which is enough for the query to refuse the region.
    RAYPICK_LAZY
    Region(Kind kind, const WindowPoint* points, std::size_t count, double radius = 0) {
        shape_.kind = kind;
        shape_.radius = radius;
        detail::deferred<Lazy>(shape_.points)
            .assign(points, points + (count > max_lasso_points ? max_lasso_points + 1 : count));
    }

    /// Gives the rest of the library access, by argument-dependent lookup.
    friend const detail::RegionShape& detail_shape(const Region& region) { return region.shape_; }

    detail::RegionShape shape_;
};

}  // namespace raypick
