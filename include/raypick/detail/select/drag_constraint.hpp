// Turns the cursor's motion into motion along an axis or in a plane.
//
// The cursor's ray meets the line or plane at infinity on the horizon, and behind the eye beyond it. The code
// here inverts the projection exactly, except within a few cursor units of the horizon, where the picture
// cannot tell one depth from another. The horizon of a line is its vanishing point.
#pragma once

#include <array>
#include <optional>

#include <raypick/shapes/plane.hpp>
#include <raypick/view/camera.hpp>

namespace raypick::detail {

/// Places on the screen that are fewer than this many cursor units apart cannot be told apart by hand.
inline constexpr double cursor_resolution = 2;
/// A line or plane that is grabbed on its horizon moves as if it were foreshortened to this fraction, which
/// is a view at about three degrees. A lower value would make it move faster.
inline constexpr double stand_in_foreshortening = 0.05;
/// A handle whose w is below this counts as behind the eye. The limit keeps the division by w finite.
inline constexpr double min_handle_w = 1e-100;
/// An axis that is foreshortened below this fraction points at the eye, and its direction on the screen is
/// only rounding error.
inline constexpr double end_on_foreshortening = 1e-6;

/// The projection from the world to the window, and its derivative at one world point.
struct LocalProjection {
    glm::dmat4 to_window;
    glm::dvec2 window;
    double w;
    double full_rate;  ///< The length of `rate` for a unit step perpendicular to the view.
    double view_size;  ///< The longer side of the viewport, in cursor units. It is zero in perspective.

    RAYPICK_LAZY
    static Result<LocalProjection> create(const Lens& lens, WindowPoint cursor, const glm::dvec3& point,
                                          const glm::dvec3& direction) {
        if (!is_finite(to_vec(cursor)) || !is_finite(point) || !is_finite(direction)) {
            return make_error(ErrorCode::not_finite, {"the cursor or the handle is not finite"});
        }
        const glm::dmat4 to_window = lens.world_to_window();
        const glm::dvec4 at = to_window * glm::dvec4(point, 1);
        if (unit(direction) == glm::dvec3(0) || !is_finite(at) || at.w < min_handle_w) {
            return make_error(ErrorCode::invalid_argument,
                              {"the handle has no direction, or is behind the eye"});
        }
        const glm::dvec2 size = (lens.map().drawn_hi() - lens.map().drawn_lo()) / lens.map().hidpi_scale();
        LocalProjection local{to_window, glm::dvec2(at) / at.w, at.w, 0,
                              lens.is_perspective() ? 0 : greater(size.x, size.y)};
        const glm::dvec3 across = unit(perpendicular_to(lens.forward()));
        local.full_rate = greater(glm::length(local.rate(across)),
                                  glm::length(local.rate(glm::cross(across, lens.forward()))));
        return local;
    }

    /// Returns the motion in the window for a small world step, times w.
    [[nodiscard]] glm::dvec2 rate(const glm::dvec3& step) const {
        const glm::dvec4 change = to_window * glm::dvec4(step, 0);
        return glm::dvec2(change) - window * change.w;
    }

    /// Returns the change in w for a world step.
    [[nodiscard]] double w_rate(const glm::dvec3& step) const {
        return glm::dot(glm::dvec3(row(to_window, 3)), step);
    }

    /// Returns the least length of `rate` at which the picture shows motion in a unit direction. In
    /// perspective the vanishing point must be distinct from this point. Parallel rays have none, and there
    /// the two ends of a line as long as the view is wide must be distinct.
    [[nodiscard]] double least_rate(const glm::dvec3& direction) const {
        return cursor_resolution * (view_size > 0 ? full_rate / view_size : std::abs(w_rate(direction)));
    }
};

/// Turns the cursor's motion into motion along one direction, or along two that span a plane.
class DragConstraint {
public:
    RAYPICK_LAZY
    static Result<DragConstraint> along_axis(const Lens& lens, WindowPoint cursor, const glm::dvec3& point,
                                             const glm::dvec3& axis) {
        // The ray passes closest to the axis where it meets the plane through the axis that faces it.
        const Ray<double> ray = ray_at(lens, cursor);
        const auto hit =
            intersect(ray, Plane<double>{point, glm::cross(axis, glm::cross(ray.direction, axis))});
        const auto grabbed =
            hit ? std::optional(point + unit(axis) * glm::dot(hit->position - point, unit(axis)))
                : std::nullopt;
        return anchored(lens, cursor, point, grabbed, axis,
                        [](const LocalProjection& at, const glm::dvec3& direction) {
                            // An axis that points at the eye shows no direction, so moving up the screen
                            // moves forwards along it.
                            return DragConstraint(at, {DragAxis::create(at, direction, {0, -1}), DragAxis{}});
                        });
    }

    RAYPICK_LAZY
    static Result<DragConstraint> in_plane(const Lens& lens, WindowPoint cursor, const glm::dvec3& point,
                                           const glm::dvec3& normal) {
        const auto hit = intersect(ray_at(lens, cursor), Plane<double>{point, normal});
        return anchored(lens, cursor, point, hit ? std::optional(hit->position) : std::nullopt, normal,
                        about_center<>);
    }

    /// Makes the constraint for a plane. Its axes are the two directions in the plane whose images on the
    /// screen are perpendicular, with the less foreshortened first.
    RAYPICK_LAZY
    static DragConstraint about_center(const LocalProjection& local, const glm::dvec3& normal) {
        const glm::dvec3 u = unit(perpendicular_to(normal));
        const glm::dvec3 v = glm::cross(normal, u);
        const glm::dvec2 a = local.rate(u);
        const glm::dvec2 b = local.rate(v);
        const double turn = std::atan2(2 * glm::dot(a, b), glm::dot(a, a) - glm::dot(b, b)) / 2;
        const DragAxis wide = DragAxis::create(local, std::cos(turn) * u + std::sin(turn) * v, {1, 0});
        return {local,
                {wide, DragAxis::create(local, glm::cross(normal, wide.direction),
                                        {-wide.on_screen.y, wide.on_screen.x})}};
    }

    /// One world direction of motion, and its image in the window.
    struct DragAxis {
        glm::dvec3 direction{0};
        glm::dvec2 on_screen{0};  ///< The image's direction, of unit length.
        double rate = 1;
        bool is_ambiguous = false;  ///< Whether the picture cannot show the motion, and `rate` is a stand-in.

        static DragAxis create(const LocalProjection& local, const glm::dvec3& direction,
                               const glm::dvec2& if_end_on) {
            const glm::dvec2 rate = local.rate(direction);
            const double length = glm::length(rate);
            const bool is_end_on = length <= end_on_foreshortening * local.full_rate;
            const bool is_ambiguous = is_end_on || length < local.least_rate(direction);
            return {direction, is_end_on ? if_end_on : rate / length,
                    is_ambiguous ? greater(length, stand_in_foreshortening * local.full_rate) : length,
                    is_ambiguous};
        }
    };

    LocalProjection local;
    std::array<DragAxis, 2> axes;

    /// Returns the step for a motion of the cursor, before the correction for perspective. It has the true
    /// step's direction even past the horizon.
    [[nodiscard]] glm::dvec3 affine_step(const glm::dvec2& motion) const {
        const auto along = [&motion](const DragAxis& drag_axis) {
            return drag_axis.direction * (glm::dot(motion, drag_axis.on_screen) / drag_axis.rate);
        };
        return along(axes[0]) + along(axes[1]);
    }

    /// Returns the world step for a motion of the cursor. Once the cursor is at the horizon, the point goes
    /// on receding at a steady rate.
    [[nodiscard]] glm::dvec3 step(const glm::dvec2& motion) const {
        // These two are the distance of the cursor from the horizon, and the least that counts, as fractions
        // of that distance at the start. The first is also the ratio of w before the step to w after it.
        const double remaining = 1 - local.w_rate(affine_step(motion));
        const double least = cursor_resolution * std::hypot(local.w_rate(axes[0].direction) / axes[0].rate,
                                                            local.w_rate(axes[1].direction) / axes[1].rate);
        return affine_step(motion) * (local.w / greater(remaining, lesser(least, 1.0)));
    }

    [[nodiscard]] bool is_ambiguous() const { return axes[0].is_ambiguous || axes[1].is_ambiguous; }

private:
    DragConstraint(const LocalProjection& projection, const std::array<DragAxis, 2>& directions)
        : local(projection), axes(directions) {}

    /// Measures from the point that was `grabbed`, so that it stays under the cursor, unless that is on the
    /// horizon.
    template <class Make>
    static Result<DragConstraint> anchored(const Lens& lens, WindowPoint cursor, const glm::dvec3& point,
                                           const std::optional<glm::dvec3>& grabbed,
                                           const glm::dvec3& direction, Make make) {
        if (const auto at_grab = LocalProjection::create(lens, cursor, grabbed.value_or(point), direction)) {
            if (const DragConstraint constraint = make(*at_grab, unit(direction));
                !constraint.is_ambiguous()) {
                return constraint;
            }
        }
        const auto at_point = LocalProjection::create(lens, cursor, point, direction);
        return at_point ? Result(make(*at_point, unit(direction))) : at_point.error();
    }

    RAYPICK_LAZY
    static Ray<double> ray_at(const Lens& lens, WindowPoint cursor) {
        return lens.ray(lens.map().to_ndc(cursor)).value_or(Ray<double>{});
    }
};

}  // namespace raypick::detail
