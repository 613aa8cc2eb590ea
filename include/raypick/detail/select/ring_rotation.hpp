// Turns the cursor's motion into an angle around a ring.
#pragma once

#include <raypick/detail/select/drag_constraint.hpp>

namespace raypick::detail {

class RingRotation {
public:
    /// The ring is in world space.
    RAYPICK_LAZY
    static Result<RingRotation> create(const Lens& lens, WindowPoint cursor, const glm::dvec3& center,
                                       const glm::dvec3& normal, double radius) {
        const auto local = LocalProjection::create(lens, cursor, center, normal);
        if (!local) {
            return local.error();
        }
        if (!is_finite(radius) || radius <= 0) {
            return make_error(ErrorCode::invalid_argument, {"the ring's radius must be positive"});
        }
        return RingRotation(DragConstraint::about_center(*local, unit(normal)), to_vec(cursor), radius,
                            lens.forward());
    }

    /// Returns the angle since the start, in radians.
    template <Scalar T>
    T update(const glm::dvec2& now) {
        const double turn = is_rolling_ ? glm::dot(now - last_, roll_rate_) : angle_between(last_, now);
        if (is_finite(now) && is_finite(static_cast<T>(angle_ + turn)) &&
            (is_rolling_ || now != constraint_.local.window)) {
            angle_ += turn;
            last_ = now;
        }
        return static_cast<T>(angle_);
    }

private:
    /// A ring whose radius is fewer cursor units than this is judged as if it had this many. However small it
    /// is, the cursor can go round it at a distance.
    static constexpr double min_screen_radius = 10 * cursor_resolution;

    RingRotation(const DragConstraint& constraint, const glm::dvec2& cursor, double radius,
                 const glm::dvec3& forward)
        : constraint_(constraint), last_(cursor) {
        // Where its two sides cannot be told from its centre, a ring is a line, and angles around it mean
        // nothing. Its near side then rolls with the cursor.
        const auto& [wide, narrow] = constraint.axes;
        const double screen_radius = greater(min_screen_radius, radius * wide.rate / constraint.local.w);
        if (constraint.is_ambiguous() || screen_radius * narrow.rate < cursor_resolution * wide.rate) {
            const double side = glm::dot(narrow.direction, forward) > 0 ? 1 : -1;
            is_rolling_ = true;
            roll_rate_ = wide.on_screen * (side * constraint.local.w / (radius * wide.rate));
        }
    }

    [[nodiscard]] double angle_between(const glm::dvec2& from, const glm::dvec2& to) const {
        const glm::dvec3 a = constraint_.affine_step(from - constraint_.local.window);
        const glm::dvec3 b = constraint_.affine_step(to - constraint_.local.window);
        const glm::dvec3 normal = glm::cross(constraint_.axes[0].direction, constraint_.axes[1].direction);
        return a == glm::dvec3(0) ? 0 : std::atan2(glm::dot(glm::cross(a, b), normal), glm::dot(a, b));
    }

    DragConstraint constraint_;
    glm::dvec2 last_;
    bool is_rolling_ = false;
    glm::dvec2 roll_rate_{0};  ///< The radians for each cursor unit of motion, while `is_rolling_`.
    double angle_ = 0;
};

}  // namespace raypick::detail
