// Tries every small set of fixes against what the user saw.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <raypick/detail/camera/fixes.hpp>
#include <raypick/view/diagnose.hpp>

namespace raypick::detail {

/// It works in `double` whatever `T` is.
template <Scalar T>
class Diagnoser {
public:
    using Observations = Deferred<std::span<const Observation>, T>;
    using Residuals = Deferred<std::vector<glm::dvec3>, T>;

    struct Candidate {
        std::vector<Mistake> mistakes;
        std::string code;
        Setup setup;
        double error = 0;
    };

    Diagnoser(Observations observations, const DiagnoseOptions& options)
        : observations_(observations), options_(options) {}

    /// Where each point was seen, less where a set-up puts it, in framebuffer pixels and stored depth.
    [[nodiscard]] static std::optional<Residuals> residuals(const Setup& setup, Observations observations) {
        const auto map = ScreenMap::create(setup.screen);
        Residuals all;
        for (const Observation& seen : observations) {
            const glm::dvec4 clip = setup.projection * (setup.view * glm::dvec4(seen.world, 1));
            if (!map || !is_finite(clip) || clip.w < tiny<float>) {
                return std::nullopt;
            }
            const glm::dvec2 off = to_vec(map->to_framebuffer(seen.cursor)) -
                                   to_vec(map->to_framebuffer(Ndc{clip.x / clip.w, clip.y / clip.w}));
            all.emplace_back(off, seen.depth ? *seen.depth - map->to_stored_depth(clip.z / clip.w) : 0);
        }
        return all;
    }

    static double worst(const Residuals& residuals) {
        double error = 0;
        for (const glm::dvec3& residual : residuals) {
            error = greater(error, glm::length(glm::dvec2(residual)));
        }
        return error;
    }

    /// Every distinct way to explain the observations with exactly `count` more fixes, the closest fit first.
    std::vector<Candidate> explanations(const Setup& setup, std::size_t count) {
        found_.clear();
        extend({{}, {}, setup}, 0, count);
        // A free shift fits anything a little better, so one counts for less than a named cause.
        const auto rank = [](const Candidate& c) {
            return std::pair(!c.mistakes.empty() && c.mistakes.back() == Mistake::viewport_offset, c.error);
        };
        std::stable_sort(found_.begin(), found_.end(),
                         [&](const Candidate& a, const Candidate& b) { return rank(a) < rank(b); });
        return found_;
    }

private:
    void extend(const Candidate& so_far, std::size_t first, std::size_t count) {
        if (count == 0) {
            judge(so_far);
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

    /// The middle of the residuals' range, in halves of a pixel or whole ones where that fits. False if it is
    /// not the size of shift that `fix` stands for.
    bool fit_shift(const Setup& setup, Fix& fix) const {
        const auto off = residuals(setup, observations_);
        if (!off) {
            return false;
        }
        Aabb<double> range;
        for (const glm::dvec3& residual : *off) {
            range.grow(residual);
        }
        const glm::dvec2 middle(range.center());
        const auto fits = [&](const glm::dvec2& shift) {
            const glm::dvec2 left = greater(glm::dvec2(range.hi) - shift, shift - glm::dvec2(range.lo));
            return greater(left.x, left.y) <= allowed();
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

    /// With a little over, for matrices that were rounded to `float`.
    [[nodiscard]] double allowed() const { return options_.tolerance + 0.02; }

    void judge(Candidate candidate) {
        const auto off = residuals(candidate.setup, observations_);
        const auto fits = [this](const glm::dvec3& r) {
            return greater(std::abs(r.x), std::abs(r.y)) <= allowed() &&
                   std::abs(r.z) <= options_.depth_tolerance;
        };
        if (!off || !std::all_of(off->begin(), off->end(), fits) ||
            !Lens::create(candidate.setup.view, candidate.setup.projection, candidate.setup.screen)) {
            return;
        }
        candidate.error = worst(*off);
        if (std::none_of(found_.begin(), found_.end(), [&](const Candidate& other) {
                return is_same_camera(candidate.setup, other.setup);
            })) {
            found_.push_back(std::move(candidate));
        }
    }

    /// Different changes may come to the same thing, and then there is nothing to tell apart.
    static bool is_same_camera(const Setup& a, const Setup& b) {
        const auto first = Lens::create(a.view, a.projection, a.screen);
        const auto second = Lens::create(b.view, b.projection, b.screen);
        for (const glm::dvec3& probe : {glm::dvec3(-0.7, 0.4, 0.2), glm::dvec3(0.8, 0.6, 0.6),
                                        glm::dvec3(0.1, -0.9, 0.9), glm::dvec3(-0.3, -0.2, 0.5)}) {
            const Ndc ndc{probe.x, probe.y};
            const double depth =
                first->map().to_stored_depth(glm::mix(first->map().near_z(), first->map().far_z(), probe.z));
            const auto world = first->unproject(ndc, depth);
            const Observation seen{world.value_or(glm::dvec3(0)), first->map().to_window(ndc), depth};
            const auto off = world ? residuals(b, {&seen, 1}) : Residuals(1, glm::dvec3(0));
            if (!off || worst(*off) > 1.5 || std::abs(off->front().z) > 1e-6) {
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
    const Setup setup{for_column_vectors<Policy>(view), for_column_vectors<Policy>(projection), screen};
    Diagnoser<T> diagnoser(observations, options);
    Diagnosis<T> diagnosis;
    if (const auto off = Diagnoser<T>::residuals(setup, observations)) {
        diagnosis.error = Diagnoser<T>::worst(*off);
    }
    if (!diagnoser.explanations(setup, 0).empty()) {
        diagnosis.verdict = Verdict::correct;
    }
    for (std::size_t count = 1; count <= 3 && diagnosis.verdict == Verdict::unexplained; ++count) {
        for (const auto& [mistakes, code, fixed, error] : diagnoser.explanations(setup, count)) {
            // A transpose undoes itself, so the way in is also the way out.
            diagnosis.suggestions.push_back(
                {mistakes, code, error, Mat4<T>(for_column_vectors<Policy>(fixed.view)),
                 Mat4<T>(for_column_vectors<Policy>(fixed.projection)), fixed.screen});
            diagnosis.verdict = diagnosis.suggestions.size() == 1 ? Verdict::explained : Verdict::ambiguous;
        }
    }
    return diagnosis;
}

}  // namespace raypick::detail
