// Where the editor's props and cameras start, and a pinhole camera in plain trigonometry. It uses no raypick.
#pragma once

#include <glm/glm.hpp>

namespace test {

// The middle of each prop. The pearl is inside the crate, and the gem is under the lawn, which is y = 0.
inline const glm::dvec3 crate{-3, 0.7, 2.5};
inline const glm::dvec3 ball{0, 0.7, 3};
inline const glm::dvec3 ring{3.5, 0.3, 2.5};
inline const glm::dvec3 gem{2, -0.6, 4.5};
inline constexpr double ball_radius = 0.7;
inline const glm::dvec3 tip_of_cone{-1.5, 1.7, 0};
inline const glm::dvec3 warm_light{-5.2, 1.2, 1.6};
inline const glm::dvec3 foot_of_palm{5.4, 0, 0.2};

/// A point of the palm's frond that grows toward +z, from the palm's foot. `along` runs from 0 at the crown
/// to 1 at the tip. The cards reach half a unit to each side.
inline glm::dvec3 on_frond(double along, double aside) {
    return {aside, 2.6 + along - 1.3 * along * along, 1.7 * along};
}

enum class Side { left, right };

/// The left five eighths of the window are in perspective, and the rest looks straight down.
struct KnownView {
    Side side;
    glm::dvec2 window;
    double yaw = side == Side::left ? 20 : 0;
    double pitch = side == Side::left ? 30 : 90;
    double distance = side == Side::left ? 22 : 24;
    glm::dvec3 target{0, side == Side::left ? -0.5 : 0, 0};

    /// Right, up and toward the eye.
    [[nodiscard]] glm::dmat3 axes() const {
        const double a = glm::radians(yaw);
        const double b = glm::radians(pitch);
        const glm::dvec3 right(std::cos(a), 0, -std::sin(a));
        const glm::dvec3 back(std::sin(a) * std::cos(b), std::sin(b), std::cos(a) * std::cos(b));
        return {right, glm::cross(back, right), back};
    }

    [[nodiscard]] double width() const { return window.x * (side == Side::left ? 5 : 3) / 8; }

    /// Pixels for each world unit, at a point.
    [[nodiscard]] double scale(const glm::dvec3& world) const {
        const double depth = distance - (side == Side::left ? glm::dot(world - target, axes()[2]) : 0);
        return 1.5 * glm::min(width(), window.y) / depth;
    }

    [[nodiscard]] glm::dvec2 exactly(const glm::dvec3& world) const {
        const glm::dvec3 seen = (world - target) * axes();
        const glm::dvec2 middle(side == Side::left ? width() / 2 : window.x - width() / 2, window.y / 2);
        return middle + scale(world) * glm::dvec2(seen.x, -seen.y);
    }

    /// The nearest place that the pointer can be.
    [[nodiscard]] glm::ivec2 operator()(const glm::dvec3& world) const { return glm::round(exactly(world)); }
};

}  // namespace test
