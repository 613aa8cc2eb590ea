// Turns the cursor's motion into motion along an axis or in a plane.
//
// Intersecting the cursor's ray with the line or plane goes to infinity at the horizon and comes back from
// behind. These invert the same projection, but bound the two quantities that misbehave: how foreshortened
// the line or plane may count as, and how many times its first depth the dragged point may recede.
#pragma once

#include <array>
#include <optional>

#include <raypick/shapes/plane.hpp>
#include <raypick/view/camera.hpp>

namespace raypick::detail {

/// A line or plane within about three degrees of the line of sight moves as if it were at three degrees.
inline constexpr double least_foreshortening = 0.05;
/// The point follows the cursor exactly up to this many times its first depth, and steadily after that.
inline constexpr double most_recession = 20;

/// The projection about one world point.
struct LocalProjection {
    glm::dmat4 to_window;
    glm::dvec2 window;
    double w;
    double full_rate;  ///< The length of `rate` for a unit step square to the view.

    RAYPICK_LAZY
    static Result<LocalProjection> create(const Lens& lens, WindowPoint cursor, const glm::dvec3& point,
                                          const glm::dvec3& direction) {
        if (!is_finite(to_vec(cursor)) || !is_finite(point) || !is_finite(direction)) {
            return make_error(ErrorCode::not_finite, {"the cursor or the handle is not finite"});
        }
        const glm::dmat4 to_window = lens.world_to_window();
        const glm::dvec4 at = to_window * glm::dvec4(point, 1);
        if (unit(direction) == glm::dvec3(0) || !is_finite(at) || at.w < 1e-100) {
            return make_error(ErrorCode::invalid_argument,
                              {"the handle has no direction, or is behind the eye"});
        }
        LocalProjection local{to_window, glm::dvec2(at) / at.w, at.w, 0};
        const glm::dvec3 across = square_to(lens.forward());
        local.full_rate = greater(glm::length(local.rate(across)),
                                  glm::length(local.rate(glm::cross(across, lens.forward()))));
        return local;
    }

    static glm::dvec3 square_to(const glm::dvec3& v) {
        return unit(glm::cross(v, major_axis(v) == 0 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0)));
    }

    /// The window's motion for a world step, times w.
    [[nodiscard]] glm::dvec2 rate(const glm::dvec3& step) const {
        const glm::dvec4 change = to_window * glm::dvec4(step, 0);
        return glm::dvec2(change) - window * change.w;
    }

    /// `step` would give the wanted motion if w stayed 1. This is the step that gives it in truth.
    [[nodiscard]] glm::dvec3 in_perspective(const glm::dvec3& step) const {
        return step * (w / greater(remaining(step), 1 / most_recession));
    }

    /// 1 for no step, and 0 at the horizon.
    [[nodiscard]] double remaining(const glm::dvec3& step) const {
        return 1 - glm::dot(glm::dvec3(row(to_window, 3)), step);
    }
};

/// Turns the cursor's motion into motion along one direction, or along two that span a plane.
class Slider {
public:
    RAYPICK_LAZY
    static Result<Slider> along_axis(const Lens& lens, WindowPoint cursor, const glm::dvec3& point,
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
                            // An axis that points at the eye shows no direction, and then up on the screen is
                            // forwards.
                            return Slider(at, {Rail::create(at, direction, {0, -1}), Rail{}});
                        });
    }

    RAYPICK_LAZY
    static Result<Slider> in_plane(const Lens& lens, WindowPoint cursor, const glm::dvec3& point,
                                   const glm::dvec3& normal) {
        const auto hit = intersect(ray_at(lens, cursor), Plane<double>{point, normal});
        return anchored(lens, cursor, point, hit ? std::optional(hit->position) : std::nullopt, normal,
                        about_center<>);
    }

    /// The plane's two directions whose images on the screen are square to each other: the least
    /// foreshortened first.
    RAYPICK_LAZY
    static Slider about_center(const LocalProjection& local, const glm::dvec3& normal) {
        const glm::dvec3 u = LocalProjection::square_to(normal);
        const glm::dvec3 v = glm::cross(normal, u);
        const glm::dvec2 a = local.rate(u);
        const glm::dvec2 b = local.rate(v);
        const double turn = std::atan2(2 * glm::dot(a, b), glm::dot(a, a) - glm::dot(b, b)) / 2;
        const Rail wide = Rail::create(local, std::cos(turn) * u + std::sin(turn) * v, {1, 0});
        return {local,
                {wide, Rail::create(local, glm::cross(normal, wide.direction),
                                    {-wide.on_screen.y, wide.on_screen.x})}};
    }

    struct Rail {
        glm::dvec3 direction{0};
        glm::dvec2 on_screen{0};  ///< Of unit length.
        double rate = 1;

        static Rail create(const LocalProjection& local, const glm::dvec3& direction,
                           const glm::dvec2& if_unseen) {
            const glm::dvec2 rate = local.rate(direction);
            const double length = glm::length(rate);
            return {direction, length > 1e-6 * local.full_rate ? rate / length : if_unseen,
                    greater(length, least_foreshortening * local.full_rate)};
        }
    };

    LocalProjection local;
    std::array<Rail, 2> rails;

    /// As for `LocalProjection::in_perspective`. It has the true step's direction even past the horizon.
    [[nodiscard]] glm::dvec3 flat_step(const glm::dvec2& motion) const {
        const auto along = [&motion](const Rail& rail) {
            return rail.direction * (glm::dot(motion, rail.on_screen) / rail.rate);
        };
        return along(rails[0]) + along(rails[1]);
    }

    [[nodiscard]] bool is_grazing(double foreshortening) const {
        return lesser(rails[0].rate, rails[1].direction == glm::dvec3(0) ? rails[0].rate : rails[1].rate) <=
               foreshortening * local.full_rate;
    }

private:
    Slider(const LocalProjection& projection, const std::array<Rail, 2>& directions)
        : local(projection), rails(directions) {}

    /// Measures from the point that was `grabbed`, so that it stays under the cursor, unless that is too
    /// close to the horizon to mean much.
    template <class Make>
    static Result<Slider> anchored(const Lens& lens, WindowPoint cursor, const glm::dvec3& point,
                                   const std::optional<glm::dvec3>& grabbed, const glm::dvec3& direction,
                                   Make make) {
        if (const auto at_grab = LocalProjection::create(lens, cursor, grabbed.value_or(point), direction)) {
            if (const Slider slider = make(*at_grab, unit(direction));
                !slider.is_grazing(least_foreshortening)) {
                return slider;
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
