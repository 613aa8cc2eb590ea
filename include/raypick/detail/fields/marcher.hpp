// Steps along a ray through a function until its sign changes, then closes in on the crossing.
#pragma once

#include <optional>
#include <utility>

#include <raypick/detail/errors.hpp>
#include <raypick/detail/fields/level.hpp>
#include <raypick/detail/math/slabs.hpp>

namespace raypick::detail {

/// How far to step from a sample, in the field's units: as far as the slope bound allows, and at least
/// `shortest`.
struct Stride {
    double shortest;
    double growth = 0;            ///< Of `shortest`, for each unit along the ray.
    double max_slope = 0;         ///< Zero if there is no bound.
    bool touch_is_a_hit = false;  ///< Whether coming within `shortest` of the surface counts.
};

/// `value(Vec3<T>)` is negative inside the solid. It is only ever asked about points in the box.
template <Scalar T, class Value>
class Marcher {
public:
    Marcher(const Value& value, const Aabb<T>& box, const Ray<double>& ray, const Stride& stride,
            HitSink<Hit<double>>& sink)
        : value_(value),
          box_(box),
          ray_(ray),
          speed_(glm::length(ray.direction)),
          stride_(stride),
          sink_(sink) {}

    MarchEnd run(int max_steps, double seam) {
        // Points in the seam take the value on the box's face.
        const auto crossing =
            cross_box(ray_.origin, ray_.direction, {glm::dvec3(box_.lo) - seam, glm::dvec3(box_.hi) + seam});
        const double start = crossing ? greater(crossing->span.enter, ray_.t_min) : 1;
        const double end = crossing ? lesser(crossing->span.exit, ray_.t_max) : 0;
        if (start > end) {
            return {};
        }
        Sample last = sample(start);
        if (last.value == 0 && !broken_ && !report(start, std::nullopt)) {
            return {};
        }
        for (int step = 1; last.t < end && (last.t < sink_.t_max || touch_) && !broken_; ++step) {
            const double t = lesser(last.t + step_from(last), end);
            if (step >= max_steps || t <= last.t) {
                return {.out_of_steps = finish_touch()};
            }
            const Sample next = sample(t);
            if (!broken_ && !examine(last, next)) {
                return ending();
            }
            last = next;
        }
        // A ray that is still closing on the surface at the box's face crosses it in the next chunk, if at
        // all.
        if (!broken_ && !(last.t == crossing->span.exit && is_about_to_cross(last, start, seam))) {
            finish_touch();
        }
        return ending();
    }

private:
    enum class Contact { crossing, touch };

    struct Sample {
        double t;
        double value;
    };

    /// A stretch of the ray that is within the tolerance of the surface.
    struct Touch {
        Sample before;
        Sample closest;
    };

    [[nodiscard]] MarchEnd ending() const {
        if (broken_) {
            return {.error = make_error(ErrorCode::not_finite, {"the field returned a NaN or an infinity"})};
        }
        return {};
    }

    [[nodiscard]] Vec3<T> in_box(const glm::dvec3& point) const {
        return clamped(Vec3<T>(point), box_.lo, box_.hi);
    }

    Sample sample(double t) {
        const double value = value_(in_box(ray_.at(t)));
        broken_ = broken_ || !is_finite(value);
        return {t, value};
    }

    [[nodiscard]] double shortest_at(double t) const {
        return stride_.shortest + stride_.growth * std::abs(t) * speed_;
    }
    /// Sphere tracing keeps slowing down well inside its tolerance, so that it tells apart walls that are
    /// closer than that.
    [[nodiscard]] double finest_at(double t) const {
        return stride_.touch_is_a_hit
                   ? greater(shortest_at(t) / 64, lesser(shortest_at(t), 4 * resolution_at(t)))
                   : shortest_at(t);
    }
    [[nodiscard]] double clearance(const Sample& at) const {
        return stride_.max_slope > 0 ? std::abs(at.value) / stride_.max_slope : 0;
    }
    [[nodiscard]] double step_from(const Sample& at) const {
        return greater(clearance(at), finest_at(at.t)) / speed_;
    }
    [[nodiscard]] bool is_close(const Sample& at) const {
        return stride_.touch_is_a_hit && clearance(at) <= shortest_at(at.t);
    }

    /// Returns whether to go on.
    bool examine(const Sample& last, const Sample& next) {
        if (last.value != 0 && (next.value == 0 || (last.value < 0) != (next.value < 0))) {
            touch_.reset();
            return report(refine(last, next), last.value > 0);
        }
        // A touch ends once the ray is clearly leaving, even if another surface is within the tolerance too.
        if (!is_close(next) ||
            (touch_ && clearance(next) > 2 * (clearance(touch_->closest) + finest_at(next.t)))) {
            return finish_touch();
        }
        if (std::abs(next.value) < std::abs((touch_ ? touch_->closest : last).value)) {
            touch_ = Touch{touch_ ? touch_->before : last, next};
        }
        return true;
    }

    /// Bisection, down to the spacing of `T`.
    double refine(Sample before, Sample after) {
        for (int round = 0; round < 80 && after.value != 0 && !broken_ &&
                            (after.t - before.t) * speed_ > resolution_at(after.t);
             ++round) {
            const Sample middle = sample((before.t + after.t) / 2);
            (middle.value != 0 && (middle.value < 0) == (before.value < 0) ? before : after) = middle;
        }
        return after.value == 0
                   ? after.t
                   : before.t + (after.t - before.t) * before.value / (before.value - after.value);
    }

    [[nodiscard]] double resolution_at(double t) const { return epsilon<T> * largest_magnitude(ray_.at(t)); }

    /// Reports the closest approach of a ray that came within the tolerance and did not cross, unless a
    /// closer look finds a wall thinner than a step. Returns whether to go on.
    bool finish_touch() {
        if (!touch_) {
            return true;
        }
        auto [before, best] = *std::exchange(touch_, std::nullopt);
        const double side = before.value < 0 ? -1 : 1;
        double reach = 2 * step_from(best);
        const Sample after = sample(best.t + reach);
        for (int round = 0; round < 24; ++round) {
            reach /= 2;
            for (const double t :
                 {greater(best.t - reach, before.t), lesser(best.t + reach, lesser(after.t, ray_.t_max))}) {
                const Sample trial = sample(t);
                if (side * trial.value <= 0) {
                    return report(refine(before, trial), side > 0) &&
                           (trial.value == 0 || side * after.value <= 0 ||
                            report(refine(trial, after), side < 0));
                }
                best = side * trial.value < side * best.value ? trial : best;
            }
        }
        return report(best.t, side > 0, Contact::touch);
    }

    /// Reports a crossing that the slope puts within a few `seam`s past the box's face.
    bool is_about_to_cross(const Sample& last, double start, double seam) {
        if (seam == 0 || last.value == 0) {
            return false;
        }
        const Sample earlier = sample(greater(start, last.t - 32 * seam / speed_));
        const double fall = (last.value < 0 ? -1 : 1) * (earlier.value - last.value);
        if (!broken_ && 8 * std::abs(last.value) <= fall) {
            report(last.t, last.value > 0);
        }
        return !broken_ && fall > 0;
    }

    /// Central differences, one-sided at the box's faces.
    [[nodiscard]] glm::dvec3 gradient(const glm::dvec3& point, double reach) const {
        glm::dvec3 slope(0);
        for (int axis = 0; axis < 3; ++axis) {
            glm::dvec3 offset(0);
            offset[axis] = reach;
            const Vec3<T> low = in_box(point - offset);
            const Vec3<T> high = in_box(point + offset);
            slope[axis] = high[axis] > low[axis]
                              ? (value_(high) - value_(low)) / static_cast<double>(high[axis] - low[axis])
                              : 0;
        }
        return is_finite(slope) ? unit(slope) : glm::dvec3(0);
    }

    /// The slope is taken just clear of the surface, since differences that straddle a thin wall cancel out.
    /// `clear` is the way along the ray, 1 or -1, that leads there; `side` is the sign of the value there.
    [[nodiscard]] glm::dvec3 normal_near(const glm::dvec3& point, double reach, double clear,
                                         double side) const {
        glm::dvec3 normal = gradient(point + ray_.direction * (2 * reach * clear / speed_), reach);
        for (int round = 0; round < 2; ++round) {
            normal = gradient(point + 2 * reach * side * normal, reach);
        }
        return normal;
    }

    /// Returns whether to go on.
    bool report(double t, std::optional<bool> entering, Contact contact = Contact::crossing) {
        if (broken_ || t > sink_.t_max) {
            return false;
        }
        const glm::dvec3 point = ray_.at(t);
        const double scale =
            greater(largest_magnitude(point), largest_magnitude(glm::dvec3(box_.size())) / 64);
        const double reach = scale * (std::same_as<T, float> ? 0x1p-12 : 0x1p-22);
        const bool from_outside = entering.value_or(true);
        const double clear = from_outside || contact == Contact::touch ? -1 : 1;
        const double side = from_outside || contact == Contact::crossing ? 1 : -1;
        const auto agrees = [&](const glm::dvec3& normal) {
            return normal != glm::dvec3(0) && (!entering || contact == Contact::touch ||
                                               (glm::dot(normal, ray_.direction) <= 0) == *entering);
        };
        // In a narrow crack even that can disagree with the crossing, so try closer, and then give up.
        glm::dvec3 normal = normal_near(point, reach, clear, side);
        normal = agrees(normal) ? normal : normal_near(point, reach / 64, clear, side);
        normal = agrees(normal) ? normal : ray_.direction / (from_outside ? -speed_ : speed_);
        sink_.add({.t = t,
                   .position = ray_.at(t),
                   .normal = normal,
                   .front_facing = entering.value_or(glm::dot(normal, ray_.direction) <= 0)});
        return !sink_.finished && sink_.t_max > t;
    }

    const Value& value_;
    Aabb<T> box_;
    Ray<double> ray_;
    double speed_;
    Stride stride_;
    HitSink<Hit<double>>& sink_;
    std::optional<Touch> touch_;
    bool broken_ = false;
};

template <Scalar T>
std::optional<Error> check_field_box(const Aabb<T>& box) {
    const bool is_usable = is_finite(box.lo) && is_finite(box.hi) &&
                           (box.empty() || largest_magnitude(glm::dvec3(box.hi) - glm::dvec3(box.lo)) < 1e30);
    return is_usable ? std::nullopt
                     : std::optional(make_error(ErrorCode::not_finite, {"the field's box must be finite"}));
}

inline bool is_positive(double value) {
    return is_finite(value) && value > 0;
}

}  // namespace raypick::detail
