// A `Region` in upright pixels, set up for many overlap and containment tests.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <raypick/detail/screen/lasso.hpp>
#include <raypick/detail/screen/region_shape.hpp>

namespace raypick::detail {

/// Where a rectangle lies relative to a region. `crossing` is always a safe answer.
enum class Overlap { outside, crossing, inside };

class RegionTest {
public:
    /// No coordinate of a region may be larger than this, in cursor units. The limit is far outside any
    /// window, and keeps products of coordinates from overflowing.
    static constexpr double max_coordinate = 1e12;

    RAYPICK_LAZY
    static Result<RegionTest> create(const RegionShape& region, const ScreenMap& map) {
        if (region.points.size() > RegionShape::max_points) {
            return make_error(ErrorCode::too_large,
                              {"the lasso has more than ", RegionShape::max_points, " points"});
        }
        for (std::size_t i = 0; i < region.points.size(); ++i) {
            const glm::dvec3 point(to_vec(region.points[i]), region.radius);
            if (!is_finite(point) || largest_magnitude(point) > max_coordinate) {
                return make_error(
                    is_finite(point) ? ErrorCode::too_large : ErrorCode::not_finite,
                    {"point ", i, " of the region, or its radius, is not finite or is past 10^12"});
            }
        }
        return RegionTest(region, map);
    }

    /// Returns a region that holds every point.
    RAYPICK_LAZY
    static RegionTest everywhere() {
        return RegionTest({glm::dvec2(-unbounded<float>), glm::dvec2(unbounded<float>)});
    }

    /// Returns the box around the outline, without `outline_thickness`. It is empty if the region has no
    /// area.
    [[nodiscard]] const Rect& extent() const { return extent_; }
    /// Returns the box around every point that the region contains.
    [[nodiscard]] const Rect& bounds() const { return bounds_; }

    [[nodiscard]] RAYPICK_INLINE bool contains(const glm::dvec2& point) const {
        return bounds_.contains(point) &&
               (kind_ == Kind::rectangle ||
                (kind_ == Kind::circle ? is_in_circle(point - center_) : lasso_.contains(point)));
    }

    RAYPICK_LAZY
    [[nodiscard]] SampleMask samples_in(const glm::ivec2& block) const {
        const PixelBox pixels = PixelBox{block, block + block_side - 1}.sampled_in(bounds_);
        SampleMask samples = detail::samples_in(block, pixels);
        if (kind_ == Kind::lasso && samples != 0) {
            return samples & lasso_.samples_in(block);
        }
        if (kind_ == Kind::circle &&
            overlap({sample_of(pixels.first), sample_of(pixels.last)}) != Overlap::inside) {
            for (const unsigned i : SetBits{samples}) {
                samples ^= SampleMask{!is_in_circle(sample_of(pixel_in(block, i)) - center_)} << i;
            }
        }
        return samples;
    }

    RAYPICK_LAZY
    [[nodiscard]] Overlap overlap(const Rect& rect) const {
        if (!rect.overlaps(bounds_)) {
            return Overlap::outside;
        }
        if (kind_ == Kind::rectangle) {
            return bounds_.contains(rect) ? Overlap::inside : Overlap::crossing;
        }
        if (kind_ == Kind::circle) {
            if (is_in_circle(greater(center_ - rect.lo, rect.hi - center_))) {
                return Overlap::inside;
            }
            return is_in_circle(clamped(center_, rect.lo, rect.hi) - center_) ? Overlap::crossing
                                                                              : Overlap::outside;
        }
        const Rect thick = rect.padded(outline_thickness);
        const glm::dvec2 middle = rect.center();
        const bool is_crossed = lasso_.any_edge_near(thick, [&](const LassoEdge& edge) {
            const glm::dvec2 along = edge.bottom - edge.top;
            return std::abs(cross_2d(along, middle - edge.top)) <=
                   glm::dot(glm::abs(glm::dvec2(along.y, along.x)), thick.hi - middle);
        });
        return is_crossed ? Overlap::crossing : (contains(middle) ? Overlap::inside : Overlap::outside);
    }

    /// Returns the middle of the part of a polygon that is in the region, if any part is. The polygon must
    /// have been clipped to `bounds`, so for a rectangle this is exact. Where a circle or a lasso leaves out
    /// the polygon's centroid, the result is another point that is in both.
    RAYPICK_LAZY
    [[nodiscard]] std::optional<glm::dvec2> middle_in(ScreenPolygon polygon) const {
        const glm::dvec2 middle = centroid_of(polygon);
        if (kind_ == Kind::rectangle || contains(middle)) {
            return middle;
        }
        if (kind_ == Kind::lasso) {
            const auto on_lasso = lasso_point_in(polygon);
            const auto corner = std::find_if(deferred<Lazy>(polygon).begin(), polygon.end(),
                                             [this](const ScreenVertex& at) { return contains(at.point); });
            return on_lasso || corner == polygon.end() ? on_lasso : corner->point;
        }
        const glm::dvec2 closest = closest_in(polygon, center_, inverse_radii_);
        const double spare = 1 - glm::length((closest - center_) * inverse_radii_);
        return spare < 0 ? std::nullopt
                         : std::optional(
                               glm::mix(closest, middle,
                                        spare / greater(2 * glm::length((middle - closest) * inverse_radii_),
                                                        tiny<double>)));
    }

    RAYPICK_LAZY
    [[nodiscard]] bool encloses(ScreenPolygon polygon) const {
        return std::all_of(deferred<Lazy>(polygon).begin(), polygon.end(),
                           [this](const ScreenVertex& corner) { return contains(corner.point); }) &&
               (kind_ != Kind::lasso || polygon.empty() || !lasso_point_in(polygon));
    }

private:
    using Kind = RegionShape::Kind;

    RAYPICK_LAZY
    explicit RegionTest(const Rect& rect) : extent_(rect), bounds_(rect) {}

    RAYPICK_LAZY
    RegionTest(const RegionShape& region, const ScreenMap& map) : kind_(region.kind) {
        if (kind_ == Kind::circle && region.radius > 0 && !region.points.empty()) {
            const WindowPoint center = region.points[0];
            center_ = map.to_upright(center);
            inverse_radii_ = 1.0 / (region.radius * map.hidpi_scale() + outline_thickness);
            extent_ = {map.to_upright(WindowPoint{center.x - region.radius, center.y - region.radius}),
                       map.to_upright(WindowPoint{center.x + region.radius, center.y + region.radius})};
        } else if (kind_ != Kind::circle) {
            auto corners = corners_of(deferred<Lazy>(region).points);
            for (glm::dvec2& corner : corners) {
                corner = map.to_upright(WindowPoint{corner.x, corner.y});
                extent_.grow(corner);
            }
            if (kind_ == Kind::lasso) {
                lasso_ = Lasso(corners, viewport_rect(map));
                extent_ = lasso_.bounds();
            }
        }
        bounds_ = extent_.padded(outline_thickness);
    }

    /// Drops each point that is collinear with its neighbours. That also removes a stroke that doubles back
    /// on itself.
    RAYPICK_LAZY
    static std::vector<glm::dvec2> corners_of(std::span<const WindowPoint> points) {
        const auto in_line = [](const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
            return cross_2d(b - a, c - b) == 0;
        };
        Deferred<std::vector<glm::dvec2>, Lazy> corners;
        corners.reserve(points.size());
        for (const WindowPoint& point : points) {
            while (corners.size() >= 2 &&
                   in_line(corners[corners.size() - 2], corners.back(), to_vec(point))) {
                corners.pop_back();
            }
            corners.push_back(to_vec(point));
        }
        // The same is done where the last point joins the first.
        auto first = corners.begin();
        while (corners.end() - first >= 3) {
            if (in_line(corners[corners.size() - 2], corners.back(), first[0])) {
                corners.pop_back();
            } else if (in_line(corners.back(), first[0], first[1])) {
                ++first;
            } else {
                corners.erase(corners.begin(), first);
                return corners;
            }
        }
        return {};
    }

    [[nodiscard]] bool is_in_circle(const glm::dvec2& offset) const {
        const glm::dvec2 scaled = offset * inverse_radii_;
        return glm::dot(scaled, scaled) <= 1;
    }

    RAYPICK_LAZY
    [[nodiscard]] std::optional<glm::dvec2> lasso_point_in(ScreenPolygon polygon) const {
        std::optional<glm::dvec2> point;
        return lasso_.any_edge_near(
                   rect_of(polygon),
                   [&](const LassoEdge& edge) {
                       return (point = overlap_midpoint(polygon, edge.top, edge.bottom)).has_value();
                   })
                   ? point
                   : std::nullopt;
    }

    Kind kind_ = Kind::rectangle;
    Rect extent_;
    Rect bounds_;
    // A circle of the window is an ellipse where the HiDPI scale differs between the axes.
    glm::dvec2 center_{0};
    glm::dvec2 inverse_radii_{0};
    Lasso lasso_;
};

}  // namespace raypick::detail
