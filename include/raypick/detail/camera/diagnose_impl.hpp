// Implements `diagnose`: it tries every small set of fixes against the user's observations.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <raypick/detail/camera/fixes.hpp>
#include <raypick/view/diagnose.hpp>

namespace raypick::detail {

/// Searches for the sets of fixes that make a camera agree with the observations. It works in `double`
/// whatever `T` is.
template <Scalar T>
class Diagnoser {
public:
    using Observations = Deferred<std::span<const Observation>, T>;
    using Residuals = Deferred<std::vector<glm::dvec3>, T>;

    /// A set of fixes, with their C++ code, the set-up that they give, and its largest error in pixels.
    struct Candidate {
        std::vector<Mistake> mistakes;
        std::string code;
        CameraSetup setup;
        double error = 0;
    };

    Diagnoser(Observations observations, const DiagnoseOptions& options)
        : observations_(observations), options_(options) {}

    /// Returns where each point was observed minus where `setup` projects it: x and y in framebuffer pixels,
    /// and z in stored depth. Returns nothing if the screen is invalid or a point is behind the eye.
    [[nodiscard]] static std::optional<Residuals> residuals(const CameraSetup& setup,
                                                            Observations observations) {
        const auto map = ScreenMap::create(setup.screen);
        Residuals all;
        for (const Observation& seen : observations) {
            const glm::dvec4 clip = setup.projection * (setup.view * glm::dvec4(seen.world, 1));
            if (!map || !is_finite(clip) || clip.w < tiny<float>) {
                return std::nullopt;
            }
            const glm::dvec2 offset = to_vec(map->to_framebuffer(seen.cursor)) -
                                      to_vec(map->to_framebuffer(Ndc{clip.x / clip.w, clip.y / clip.w}));
            all.emplace_back(
                offset, seen.depth
                            ? *seen.depth - map->stored_depth_of(
                                                clip, glm::dvec3(row(setup.projection, 3)) != glm::dvec3(0))
                            : 0);
        }
        return all;
    }

    static double max_pixel_error(const Residuals& residuals) {
        double error = 0;
        for (const glm::dvec3& residual : residuals) {
            error = greater(error, glm::length(glm::dvec2(residual)));
        }
        return error;
    }

    /// Returns every distinct way to explain the observations with exactly `count` fixes, best fit first.
    std::vector<Candidate> explanations(const CameraSetup& setup, std::size_t count) {
        found_.clear();
        extend({{}, {}, setup}, 0, count);
        // An arbitrary viewport offset fits any data a little better, so it ranks below every named cause.
        const auto rank = [](const Candidate& c) {
            return std::pair(!c.mistakes.empty() && c.mistakes.back() == Mistake::viewport_offset, c.error);
        };
        std::stable_sort(found_.begin(), found_.end(),
                         [&](const Candidate& a, const Candidate& b) { return rank(a) < rank(b); });
        return found_;
    }

private:
    /// This is added to the user's tolerance, in pixels, to allow for matrices that were rounded to `float`.
    static constexpr double rounding_allowance = 0.02;
    /// Two cameras count as the same if they agree to within these, in pixels and in stored depth. Both are
    /// tuned: larger values merge suggestions that differ, and smaller ones list the same suggestion twice.
    static constexpr double same_camera_pixels = 1.5;
    static constexpr double same_camera_depth = 1e-6;

    /// Tries every way to add `count` more fixes to `so_far`, from index `first` of `fixes_` onwards. A shift
    /// is only tried last, since it is fitted to the error that the other fixes leave.
    void extend(const Candidate& so_far, std::size_t first, std::size_t count) {
        if (count == 0) {
            keep_if_it_fits(so_far);
            return;
        }
        for (std::size_t i = first; i < fixes_.size(); ++i) {
            Fix fix = fixes_[i];
            if ((!so_far.mistakes.empty() && so_far.mistakes.back() == fix.mistake) ||
                (fix.is_shift() && (count > 1 || !fit_shift(so_far.setup, fix)))) {
                continue;
            }
            Candidate next = so_far;
            next.mistakes.push_back(fix.mistake);
            next.code.append(apply(fix, next.setup)).append("\n");
            extend(next, i + 1, count - 1);
        }
    }

    /// Sets `fix.shift` to the middle of the residuals' range, rounded to whole or half pixels where that
    /// still fits. Returns false if the size is wrong for `fix`: half a pixel belongs to `half_pixel` alone.
    bool fit_shift(const CameraSetup& setup, Fix& fix) const {
        const auto errors = residuals(setup, observations_);
        if (!errors) {
            return false;
        }
        Aabb<double> range;
        for (const glm::dvec3& residual : *errors) {
            range.grow(residual);
        }
        const glm::dvec2 middle(range.center());
        const auto fits = [&](const glm::dvec2& shift) {
            const glm::dvec2 remaining = greater(glm::dvec2(range.hi) - shift, shift - glm::dvec2(range.lo));
            return greater(remaining.x, remaining.y) <= pixel_tolerance();
        };
        const glm::dvec2 halves = glm::round(2.0 * middle) / 2.0;
        const glm::dvec2 half = clamped(halves, glm::dvec2(-0.5), glm::dvec2(0.5));
        const bool is_half = fits(half) || fits(glm::sign(middle) / 2.0);
        if (fix.mistake == Mistake::half_pixel) {
            fix.shift = fits(half) ? half : glm::sign(middle) / 2.0;
            return is_half;
        }
        fix.shift = fits(glm::round(middle)) ? glm::round(middle) : (fits(halves) ? halves : middle);
        return !is_half;
    }

    [[nodiscard]] double pixel_tolerance() const { return options_.tolerance + rounding_allowance; }

    /// Adds a candidate to `found_` if it fits every observation and gives a valid camera that is new.
    void keep_if_it_fits(Candidate candidate) {
        const auto errors = residuals(candidate.setup, observations_);
        const auto fits = [this](const glm::dvec3& r) {
            return greater(std::abs(r.x), std::abs(r.y)) <= pixel_tolerance() &&
                   std::abs(r.z) <= options_.depth_tolerance;
        };
        if (!errors || !std::all_of(errors->begin(), errors->end(), fits) ||
            !Lens::create(candidate.setup.view, candidate.setup.projection, candidate.setup.screen)) {
            return;
        }
        candidate.error = max_pixel_error(*errors);
        if (std::none_of(found_.begin(), found_.end(), [&](const Candidate& other) {
                return is_same_camera(candidate.setup, other.setup);
            })) {
            found_.push_back(std::move(candidate));
        }
    }

    /// Whether two set-ups project alike. Different fixes can give one camera, which is suggested only once.
    static bool is_same_camera(const CameraSetup& a, const CameraSetup& b) {
        const auto first = Lens::create(a.view, a.projection, a.screen);
        const auto second = Lens::create(b.view, b.projection, b.screen);
        // Each probe is an NDC x and y, and a fraction of the NDC depth range. The values are arbitrary, but
        // asymmetric so that no flip maps one probe to another.
        for (const glm::dvec3& probe : {glm::dvec3(-0.7, 0.4, 0.2), glm::dvec3(0.8, 0.6, 0.6),
                                        glm::dvec3(0.1, -0.9, 0.9), glm::dvec3(-0.3, -0.2, 0.5)}) {
            const Ndc ndc{probe.x, probe.y};
            const double depth =
                first->map().to_stored_depth(glm::mix(first->map().near_z(), first->map().far_z(), probe.z));
            const auto world = first->unproject(ndc, depth);
            const Observation seen{world.value_or(glm::dvec3(0)), first->map().to_window(ndc), depth};
            const auto errors = world ? residuals(b, {&seen, 1}) : Residuals(1, glm::dvec3(0));
            if (!errors || max_pixel_error(*errors) > same_camera_pixels ||
                std::abs(errors->front().z) > same_camera_depth) {
                return false;
            }
        }
        return glm::dot(first->forward(), second->forward()) > 0;
    }

    Observations observations_;
    DiagnoseOptions options_;
    Deferred<std::vector<Fix>, T> fixes_ = possible_fixes();
    std::vector<Candidate> found_;
};

template <Scalar T, VectorPolicy Policy>
Result<Diagnosis<T>> DiagnosisQuery<T, Policy>::run(const Mat4<T>& view, const Mat4<T>& projection,
                                                    const Screen& screen,
                                                    std::span<const Observation> observations,
                                                    const DiagnoseOptions& options) {
    if (observations.empty() || observations.size() > max_observations) {
        return make_error(observations.empty() ? ErrorCode::invalid_argument : ErrorCode::too_large,
                          {"there must be from 1 to ", max_observations, " observations"});
    }
    const auto is_usable = [](const Observation& seen) {
        return is_finite(seen.world) &&
               is_finite(glm::dvec3(seen.cursor.x, seen.cursor.y, seen.depth.value_or(0)));
    };
    if (!std::all_of(deferred<T>(observations).begin(), observations.end(), is_usable) || !is_finite(view) ||
        !is_finite(projection)) {
        return make_error(ErrorCode::not_finite, {"a matrix or an observation is not finite"});
    }
    if (const auto map = ScreenMap::create(screen); !map) {
        return map.error();
    }
    // The number of sets to try grows exponentially with this. `Verdict::unexplained` documents it.
    constexpr std::size_t max_mistakes = 3;
    const CameraSetup setup{for_column_vectors<Policy>(view), for_column_vectors<Policy>(projection), screen};
    Diagnoser<T> diagnoser(observations, options);
    Diagnosis<T> diagnosis;
    if (const auto errors = Diagnoser<T>::residuals(setup, observations)) {
        diagnosis.error = Diagnoser<T>::max_pixel_error(*errors);
    }
    if (!diagnoser.explanations(setup, 0).empty()) {
        diagnosis.verdict = Verdict::correct;
    }
    for (std::size_t count = 1; count <= max_mistakes && diagnosis.verdict == Verdict::unexplained; ++count) {
        for (const auto& [mistakes, code, fixed, error] : diagnoser.explanations(setup, count)) {
            // A transpose undoes itself, so the same call converts a matrix back to the caller's policy.
            diagnosis.suggestions.push_back(
                {mistakes, code, error, Mat4<T>(for_column_vectors<Policy>(fixed.view)),
                 Mat4<T>(for_column_vectors<Policy>(fixed.projection)), fixed.screen});
            diagnosis.verdict = diagnosis.suggestions.size() == 1 ? Verdict::explained : Verdict::ambiguous;
        }
    }
    return diagnosis;
}

}  // namespace raypick::detail
