// Ray marching: steps along a ray until a function changes sign, then refines the crossing by bisection.
#pragma once

#include <optional>
#include <utility>

#include <raypick/detail/errors.hpp>
#include <raypick/detail/fields/signed_value.hpp>
#include <raypick/detail/math/slabs.hpp>

namespace raypick::detail {

/// How far to step from a sample, in the field's units: as far as the slope bound allows, but no less than a
/// minimum that follows from `base_step`.
struct StepRule {
    double base_step;             ///< The step of a `DensityField`, or the tolerance of a `DistanceField`.
    double growth = 0;            ///< Added to `base_step` for each unit of distance along the ray.
    double max_slope = 0;         ///< The function's Lipschitz bound, or zero if it has none.
    bool near_miss_hits = false;  ///< Whether passing within `base_step` of the surface is a hit.
};

/// Marches one ray, and offers a sink the crossings in order. `value(Vec3<T>)` is negative inside the solid,
/// and is called only with points in the box.
template <Scalar T, class Value>
class Marcher {
public:
    Marcher(const Value& value, const Aabb<T>& box, const Ray<double>& ray, const StepRule& rule,
            HitSink<Hit<double>>& sink)
        : value_(value),
          box_(box),
          ray_(ray),
          direction_length_(glm::length(ray.direction)),
          rule_(rule),
          sink_(sink) {}

    /// `seam` is as in `FieldTraits`.
    MarchStatus run(int max_steps, double seam) {
        // Points in the seam take the value on the box's face.
        const auto crossing = intersect_line_box(ray_.origin, ray_.direction,
                                                 {glm::dvec3(box_.lo) - seam, glm::dvec3(box_.hi) + seam});
        const double start = crossing ? greater(crossing->span.enter, ray_.t_min) : 1;
        const double end = crossing ? lesser(crossing->span.exit, ray_.t_max) : 0;
        if (start > end) {
            return {};
        }
        Sample last = sample(start);
        if (last.value == 0 && !saw_non_finite_ && !report(start, std::nullopt)) {
            return {};
        }
        for (int step = 1; last.t < end && (last.t < sink_.t_max || near_miss_) && !saw_non_finite_; ++step) {
            const double t = lesser(last.t + step_from(last), end);
            if (step >= max_steps || t <= last.t) {
                return {.out_of_steps = finish_near_miss()};
            }
            const Sample next = sample(t);
            if (!saw_non_finite_ && !check_step(last, next)) {
                return status();
            }
            last = next;
        }
        // A ray that is still approaching the surface at the box's face is not a near miss: it crosses the
        // surface in the next chunk, if at all.
        if (!saw_non_finite_ && !(last.t == crossing->span.exit && check_seam(last, start, seam))) {
            finish_near_miss();
        }
        return status();
    }

private:
    /// Sphere tracing shortens its steps down to the tolerance over this, so that it tells apart walls that
    /// are closer together than the tolerance. Tuned: a larger divisor costs more steps along a grazing ray.
    static constexpr double min_step_divisor = 64;
    /// A step spans at least this many rounding errors of the position, so that it reaches a new point.
    static constexpr double min_step_in_roundings = 4;
    /// Ends a bisection that cannot reach the rounding error of the position, which is zero at the origin.
    static constexpr int max_bisections = 80;
    /// The search for the closest approach halves its radius this often: once for each bit of a `float`.
    static constexpr int near_miss_halvings = 24;
    /// The slope at the box's face is measured over this many seam widths. A seam is about a rounding error
    /// wide, so a much shorter baseline would measure noise.
    static constexpr double seam_baseline = 32;
    /// A crossing that this slope puts within this many seam widths past the face is reported on the face.
    static constexpr double seam_lookahead = 4;
    /// The offset for central differences, as a fraction of the size of the coordinates. Tuned: a longer one
    /// blurs detail, and a shorter one magnifies rounding error.
    static constexpr double difference_step = std::same_as<T, float> ? 0x1p-12 : 0x1p-22;
    /// Near the origin, the size of the coordinates is taken to be at least the box's size over this.
    static constexpr double min_scale_divisor = 64;
    /// A normal that contradicts its crossing is taken again with an offset this many times shorter.
    static constexpr double retry_divisor = 64;

    enum class Contact { crossing, near_miss };

    struct Sample {
        double t;
        double value;
    };

    /// A stretch of the ray that is within the tolerance of the surface, and has not crossed it.
    struct NearMiss {
        Sample before;   ///< The sample before the stretch.
        Sample closest;  ///< The sample with the smallest value so far.
    };

    [[nodiscard]] MarchStatus status() const {
        if (saw_non_finite_) {
            return {.error = make_error(ErrorCode::not_finite, {"the field returned a NaN or an infinity"})};
        }
        return {};
    }

    [[nodiscard]] Vec3<T> clamp_to_box(const glm::dvec3& point) const {
        return clamped(Vec3<T>(point), box_.lo, box_.hi);
    }

    Sample sample(double t) {
        const double value = value_(clamp_to_box(ray_.at(t)));
        saw_non_finite_ = saw_non_finite_ || !is_finite(value);
        return {t, value};
    }

    [[nodiscard]] double base_step_at(double t) const {
        return rule_.base_step + rule_.growth * std::abs(t) * direction_length_;
    }
    [[nodiscard]] double min_step_at(double t) const {
        return rule_.near_miss_hits ? greater(base_step_at(t) / min_step_divisor,
                                              lesser(base_step_at(t), min_step_in_roundings * rounding_at(t)))
                                    : base_step_at(t);
    }
    /// The distance from a sample within which the slope bound rules out any surface.
    [[nodiscard]] double safe_distance(const Sample& at) const {
        return rule_.max_slope > 0 ? std::abs(at.value) / rule_.max_slope : 0;
    }
    /// The next step, in units of `t`.
    [[nodiscard]] double step_from(const Sample& at) const {
        return greater(safe_distance(at), min_step_at(at.t)) / direction_length_;
    }
    [[nodiscard]] bool is_within_tolerance(const Sample& at) const {
        return rule_.near_miss_hits && safe_distance(at) <= base_step_at(at.t);
    }

    /// Reports a crossing between two successive samples, or else tracks a near miss. Returns
    /// whether to go on.
    bool check_step(const Sample& last, const Sample& next) {
        if (last.value != 0 && (next.value == 0 || (last.value < 0) != (next.value < 0))) {
            near_miss_.reset();
            return report(bisect(last, next), last.value > 0);
        }
        // A near miss ends once the ray is twice as far off as at its closest, even if another surface is
        // within the tolerance too.
        if (!is_within_tolerance(next) ||
            (near_miss_ &&
             safe_distance(next) > 2 * (safe_distance(near_miss_->closest) + min_step_at(next.t)))) {
            return finish_near_miss();
        }
        if (std::abs(next.value) < std::abs((near_miss_ ? near_miss_->closest : last).value)) {
            near_miss_ = NearMiss{near_miss_ ? near_miss_->before : last, next};
        }
        return true;
    }

    /// Returns the `t` of the crossing between two samples. It bisects down to the rounding error of the
    /// position, and then interpolates.
    double bisect(Sample before, Sample after) {
        for (int iteration = 0; iteration < max_bisections && after.value != 0 && !saw_non_finite_ &&
                                (after.t - before.t) * direction_length_ > rounding_at(after.t);
             ++iteration) {
            const Sample middle = sample((before.t + after.t) / 2);
            (middle.value != 0 && (middle.value < 0) == (before.value < 0) ? before : after) = middle;
        }
        return after.value == 0
                   ? after.t
                   : before.t + (after.t - before.t) * before.value / (before.value - after.value);
    }

    /// The rounding error in `T` of the position at `t`, in the field's units.
    [[nodiscard]] double rounding_at(double t) const { return epsilon<T> * largest_magnitude(ray_.at(t)); }

    /// Reports the closest approach of the current near miss, if there is one. If the search for it finds a
    /// wall thinner than a step, it reports that wall's crossings instead. Returns whether to go on.
    bool finish_near_miss() {
        if (!near_miss_) {
            return true;
        }
        auto [before, best] = *std::exchange(near_miss_, std::nullopt);
        const double side = before.value < 0 ? -1 : 1;
        double radius = 2 * step_from(best);
        const Sample after = sample(best.t + radius);
        for (int iteration = 0; iteration < near_miss_halvings; ++iteration) {
            radius /= 2;
            for (const double t :
                 {greater(best.t - radius, before.t), lesser(best.t + radius, lesser(after.t, ray_.t_max))}) {
                const Sample trial = sample(t);
                if (side * trial.value <= 0) {
                    return report(bisect(before, trial), side > 0) &&
                           (trial.value == 0 || side * after.value <= 0 ||
                            report(bisect(trial, after), side < 0));
                }
                best = side * trial.value < side * best.value ? trial : best;
            }
        }
        return report(best.t, side > 0, Contact::near_miss);
    }

    /// Takes the sample on the box's exit face, and reports a crossing that the slope puts just past it.
    /// Returns whether the ray is still approaching the surface there.
    bool check_seam(const Sample& last, double start, double seam) {
        if (seam == 0 || last.value == 0) {
            return false;
        }
        const Sample earlier = sample(greater(start, last.t - seam_baseline * seam / direction_length_));
        const double fall = (last.value < 0 ? -1 : 1) * (earlier.value - last.value);
        if (!saw_non_finite_ && seam_baseline / seam_lookahead * std::abs(last.value) <= fall) {
            report(last.t, last.value > 0);
        }
        return !saw_non_finite_ && fall > 0;
    }

    /// Returns the direction of the gradient by central differences, which are one-sided at the box's faces.
    /// Zero if the gradient is zero or not finite.
    [[nodiscard]] glm::dvec3 unit_gradient(const glm::dvec3& point, double delta) const {
        glm::dvec3 slope(0);
        for (int axis = 0; axis < 3; ++axis) {
            glm::dvec3 offset(0);
            offset[axis] = delta;
            const Vec3<T> low = clamp_to_box(point - offset);
            const Vec3<T> high = clamp_to_box(point + offset);
            slope[axis] = high[axis] > low[axis]
                              ? (value_(high) - value_(low)) / static_cast<double>(high[axis] - low[axis])
                              : 0;
        }
        return is_finite(slope) ? unit(slope) : glm::dvec3(0);
    }

    /// Returns the normal from the gradient just off the surface, since differences that straddle a thin wall
    /// cancel out. It first moves along the ray, in the direction `ray_sign`, and then twice along the latest
    /// normal, to the side where the value has the sign `side`.
    [[nodiscard]] glm::dvec3 normal_near(const glm::dvec3& point, double delta, double ray_sign,
                                         double side) const {
        glm::dvec3 normal =
            unit_gradient(point + ray_.direction * (2 * delta * ray_sign / direction_length_), delta);
        for (int iteration = 0; iteration < 2; ++iteration) {
            normal = unit_gradient(point + 2 * delta * side * normal, delta);
        }
        return normal;
    }

    /// Offers the sink a hit at `t`. `entering` is whether the ray comes from outside the solid, and is empty
    /// for a ray that starts on the surface. Returns whether to go on.
    bool report(double t, std::optional<bool> entering, Contact contact = Contact::crossing) {
        if (saw_non_finite_ || t > sink_.t_max) {
            return false;
        }
        const glm::dvec3 point = ray_.at(t);
        const double scale =
            greater(largest_magnitude(point), largest_magnitude(glm::dvec3(box_.size())) / min_scale_divisor);
        const double delta = scale * difference_step;
        const bool from_outside = entering.value_or(true);
        const double ray_sign = from_outside || contact == Contact::near_miss ? -1 : 1;
        const double side = from_outside || contact == Contact::crossing ? 1 : -1;
        const auto agrees = [&](const glm::dvec3& normal) {
            return normal != glm::dvec3(0) && (!entering || contact == Contact::near_miss ||
                                               (glm::dot(normal, ray_.direction) <= 0) == *entering);
        };
        // In a narrow crack the normal can contradict the crossing. Then try a shorter offset, and failing
        // that use the ray's direction.
        glm::dvec3 normal = normal_near(point, delta, ray_sign, side);
        normal = agrees(normal) ? normal : normal_near(point, delta / retry_divisor, ray_sign, side);
        normal = agrees(normal) ? normal
                                : ray_.direction / (from_outside ? -direction_length_ : direction_length_);
        sink_.add({.t = t,
                   .position = ray_.at(t),
                   .normal = normal,
                   .front_facing = entering.value_or(glm::dot(normal, ray_.direction) <= 0)});
        return !sink_.finished && sink_.t_max > t;
    }

    const Value& value_;
    Aabb<T> box_;
    Ray<double> ray_;
    double direction_length_;
    StepRule rule_;
    HitSink<Hit<double>>& sink_;
    std::optional<NearMiss> near_miss_;
    bool saw_non_finite_ = false;
};

/// Returns an error unless a field's box is finite, and small enough to march through.
template <Scalar T>
std::optional<Error> check_field_box(const Aabb<T>& box) {
    constexpr double max_extent = 1e30;  // leaves room for arithmetic below the largest `float`, 3.4e38
    const bool is_usable =
        is_finite(box.lo) && is_finite(box.hi) &&
        (box.empty() || largest_magnitude(glm::dvec3(box.hi) - glm::dvec3(box.lo)) < max_extent);
    return is_usable ? std::nullopt
                     : std::optional(make_error(ErrorCode::not_finite, {"the field's box must be finite"}));
}

inline bool is_positive(double value) {
    return is_finite(value) && value > 0;
}

}  // namespace raypick::detail
