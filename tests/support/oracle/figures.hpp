// Plane geometry for the oracle. Nothing in this folder includes or calls the library.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <glm/glm.hpp>

namespace oracle {

/// `either` is for what is too close to call. `std::min` is "and", and `std::max` is "or".
enum class Answer : std::uint8_t { no, either, yes };

inline Answer negated(Answer answer) {
    return answer == Answer::either ? answer : (answer == Answer::no ? Answer::yes : Answer::no);
}

/// `no` below `low`, and `yes` above `high`.
inline Answer exceeds(double value, double low, double high) {
    return value > high ? Answer::yes : (value < low ? Answer::no : Answer::either);
}

/// A point this close to an outline, in pixels, may fall on either side of it. It is a little more than the
/// snapping of a rasteriser with eight subpixel bits.
inline constexpr double outline_doubt = 1.0 / 128;

/// In pixels from the top left of the window. One or two corners make a point or a segment.
using Polygon = std::vector<glm::dvec2>;

inline double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The distance from a polygon's outline: positive inside, by the even-odd rule.
inline double inset(const Polygon& polygon, const glm::dvec2& p) {
    double least = 1e300;
    bool is_inside = false;
    for (std::size_t i = 0, j = polygon.size() - 1; i < polygon.size(); j = i++) {
        const glm::dvec2 a = polygon[i];
        const glm::dvec2 ab = polygon[j] - a;
        const double part = std::clamp(glm::dot(p - a, ab) / std::max(glm::dot(ab, ab), 1e-300), 0.0, 1.0);
        least = std::min(least, glm::distance(p, a + part * ab));
        is_inside =
            is_inside != ((a.x > p.x) != (polygon[j].x > p.x) && p.y < a.y + ab.y * (p.x - a.x) / ab.x);
    }
    return is_inside ? least : -least;
}

inline bool outlines_cross(const Polygon& first, const Polygon& second) {
    for (std::size_t i = 0, j = first.size() - 1; i < first.size(); j = i++) {
        for (std::size_t k = 0, l = second.size() - 1; k < second.size(); l = k++) {
            if (turn(first[i], first[j], second[k]) * turn(first[i], first[j], second[l]) < 0 &&
                turn(second[k], second[l], first[i]) * turn(second[k], second[l], first[j]) < 0) {
                return true;
            }
        }
    }
    return false;
}

/// The part of a point, a segment or a convex polygon where a linear function is not negative.
template <class Point, class Height>
std::vector<Point> cut(const std::vector<Point>& corners, Height height) {
    std::vector<Point> kept;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point& from = corners[i];
        const Point& to = corners[(i + 1) % corners.size()];
        if (height(from) >= 0) {
            kept.push_back(from);
        }
        if ((height(from) < 0) != (height(to) < 0) && (corners.size() > 2 || i == 0)) {
            kept.push_back(glm::mix(from, to, height(from) / (height(from) - height(to))));
        }
    }
    return kept;
}

inline Polygon cut_to_box(Polygon polygon, const glm::dvec2& lo, const glm::dvec2& hi) {
    for (const int axis : {0, 1}) {
        polygon = cut(polygon, [&](const glm::dvec2& p) { return p[axis] - lo[axis]; });
        polygon = cut(polygon, [&](const glm::dvec2& p) { return hi[axis] - p[axis]; });
    }
    return polygon;
}

/// The centre of area of a convex polygon, or the middle of a segment.
inline glm::dvec2 centroid(const Polygon& polygon) {
    glm::dvec2 sum(0);
    double area = 0;
    for (std::size_t i = 2; i < polygon.size(); ++i) {
        const double part = turn(polygon[0], polygon[i - 1], polygon[i]);
        sum += part * (polygon[0] + polygon[i - 1] + polygon[i]) / 3.0;
        area += part;
    }
    return area != 0 ? sum / area : (polygon.front() + polygon.back()) / 2.0;
}

/// A region of the window.
struct Area {
    enum class Kind { rectangle, circle, lasso };

    Kind kind;
    Polygon outline;  ///< For a circle, only its centre.
    double radius = 0;

    [[nodiscard]] Answer holds(const glm::dvec2& point) const {
        return exceeds(radius + inset(outline, point), -outline_doubt, outline_doubt);
    }

    /// Whether its outline passes through a convex polygon.
    [[nodiscard]] bool cuts(const Polygon& polygon) const {
        const bool has_corner_outside =
            std::any_of(polygon.begin(), polygon.end(),
                        [this](const glm::dvec2& p) { return radius + inset(outline, p) < 0; });
        return (has_corner_outside && inset(polygon, outline[0]) > -radius) ||
               outlines_cross(polygon, outline);
    }

    [[nodiscard]] Answer touches(const Polygon& polygon) const {
        Answer answer = !polygon.empty() && cuts(polygon) ? Answer::yes : Answer::no;
        for (const glm::dvec2& corner : polygon) {
            answer = std::max(answer, holds(corner));
        }
        return answer;
    }

    [[nodiscard]] Answer encloses(const Polygon& polygon) const {
        Answer answer = !polygon.empty() && cuts(polygon) ? Answer::no : Answer::yes;
        for (const glm::dvec2& corner : polygon) {
            answer = std::min(answer, holds(corner));
        }
        return answer;
    }
};

}  // namespace oracle
