// Turns the cursor's motion into an angle round a ring.
#pragma once

#include <raypick/detail/select/slider.hpp>

namespace raypick::detail {

class RingTurn {
public:
    /// The ring is in world space.
    RAYPICK_LAZY
    static Result<RingTurn> create(const Lens& lens, WindowPoint cursor, const glm::dvec3& center,
                                   const glm::dvec3& normal, double radius) {
        const auto local = LocalProjection::create(lens, cursor, center, normal);
        if (!local) {
            return local.error();
        }
        if (!is_finite(radius) || radius <= 0) {
            return make_error(ErrorCode::invalid_argument, {"the ring's radius must be positive"});
        }
        return RingTurn(Slider::about_center(*local, unit(normal)), to_vec(cursor), radius, lens.forward());
    }

    /// Returns the angle since the start, in radians.
    template <Scalar T>
    T update(const glm::dvec2& now) {
        const double turn = is_rolling_ ? glm::dot(now - last_, roll_rate_) : angle_between(last_, now);
        if (is_finite(now) && is_finite(static_cast<T>(angle_ + turn)) &&
            (is_rolling_ || now != slider_.local.window)) {
            angle_ += turn;
            last_ = now;
        }
        return static_cast<T>(angle_);
    }

private:
    RingTurn(const Slider& slider, const glm::dvec2& cursor, double radius, const glm::dvec3& forward)
        : slider_(slider), last_(cursor) {
        // Seen nearly edge-on, a ring is a line, and angles round it mean nothing. Its near side rolls with
        // the cursor.
        if (slider.is_grazing(0.2)) {
            const auto& [wide, narrow] = slider.rails;
            const double side = glm::dot(narrow.direction, forward) > 0 ? 1 : -1;
            is_rolling_ = true;
            roll_rate_ = wide.on_screen * (side * slider.local.w / (radius * wide.rate));
        }
    }

    [[nodiscard]] double angle_between(const glm::dvec2& from, const glm::dvec2& to) const {
        const glm::dvec3 a = slider_.flat_step(from - slider_.local.window);
        const glm::dvec3 b = slider_.flat_step(to - slider_.local.window);
        const glm::dvec3 normal = glm::cross(slider_.rails[0].direction, slider_.rails[1].direction);
        return a == glm::dvec3(0) ? 0 : std::atan2(glm::dot(glm::cross(a, b), normal), glm::dot(a, b));
    }

    Slider slider_;
    glm::dvec2 last_;
    bool is_rolling_ = false;
    glm::dvec2 roll_rate_{0};  ///< Radians for each unit of the cursor's motion, while `is_rolling_`.
    double angle_ = 0;
};

}  // namespace raypick::detail
