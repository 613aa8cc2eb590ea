// Ear clipping: cut off a convex corner whose triangle holds no other corner, until three are left.
#include <algorithm>

#include "support/triangulate.hpp"

namespace support {
namespace {

/// Positive if the path turns counter-clockwise at `b`.
double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The corners as seen along the axis that is nearest to their normal, so that they run counter-clockwise.
std::vector<glm::dvec2> flattened(const Model& model, std::span<const std::uint32_t> corners) {
    const auto at = [&](std::size_t nth) { return glm::dvec3(model.positions[corners[nth]]); };
    glm::dvec3 normal(0);
    for (std::size_t nth = 2; nth < corners.size(); ++nth) {
        normal += glm::cross(at(nth - 1) - at(0), at(nth) - at(0));
    }
    const glm::dvec3 size = glm::abs(normal);
    const glm::length_t axis = size.x > std::max(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
    std::vector<glm::dvec2> points;
    for (std::size_t nth = 0; nth < corners.size(); ++nth) {
        points.emplace_back(at(nth)[(axis + 1) % 3] * (normal[axis] < 0 ? -1 : 1), at(nth)[(axis + 2) % 3]);
    }
    return points;
}

/// A dent on the triangle's outline spoils it too, unless it is at one of the triangle's own corners.
bool is_ear(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c,
            const std::vector<glm::dvec2>& dents) {
    return turn(a, b, c) > 0 && std::none_of(dents.begin(), dents.end(), [&](const glm::dvec2& p) {
               return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                      turn(c, a, p) >= 0;
           });
}

}  // namespace

void add_polygon(Model& model, std::span<const std::uint32_t> corners) {
    const std::size_t count = corners.size();
    const std::vector<glm::dvec2> points = flattened(model, corners);
    std::vector<std::size_t> next;
    std::vector<glm::dvec2> dents;  // Only a corner that is not convex can get in an ear's way.
    for (std::size_t nth = 0; nth < count; ++nth) {
        next.push_back((nth + 1) % count);
        if (turn(points[(nth + count - 1) % count], points[nth], points[next[nth]]) <= 0) {
            dents.push_back(points[nth]);
        }
    }
    std::size_t tries = 0;
    for (std::size_t a = 0, left = count; left >= 3;) {
        const std::size_t b = next[a];
        const std::size_t c = next[b];
        // If a lap finds no ear, a corner with no area goes. If there is none, the outline crosses itself.
        const std::size_t laps = tries++ / left;
        if (left == 3 || is_ear(points[a], points[b], points[c], dents) ||
            (laps == 1 && turn(points[a], points[b], points[c]) == 0) || laps == 2) {
            model.indices.insert(model.indices.end(), {corners[a], corners[b], corners[c]});
            next[a] = c;
            tries = 0;
            --left;
        } else {
            a = b;
        }
    }
}

}  // namespace support
