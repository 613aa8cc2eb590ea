// The closest point of an analytic primitive or of a shape of the user's own, under any transform.
#pragma once

#include <optional>
#include <utility>

#include <raypick/detail/scene/scene_store.hpp>

namespace raypick::detail {

/// Moves the local point `best` along a shape's surface towards the world point `target`, by projected
/// gradient descent with momentum: Beck and Teboulle, "A Fast Iterative Shrinkage-Thresholding Algorithm"
/// (2009). `lipschitz` is an upper bound on the square of the model matrix's largest scale.
RAYPICK_LAZY
SurfacePoint refine_closest_point(const AnyShape& shape, const Affine& model, const glm::dvec3& target,
                                  double lipschitz, SurfacePoint best) {
    // The more uneven the scale, the more steps it takes to converge. This limit trades accuracy there for
    // time.
    constexpr int max_steps = 2000;
    // The momentum after k improvements in a row is k / (k + 3), which is Nesterov's usual schedule.
    constexpr double momentum_delay = 3;
    const auto distance = [&](const glm::dvec3& local) { return glm::distance(model.apply(local), target); };
    glm::dvec3 extrapolated = best.position;
    for (int step = 0, streak = 0; step < max_steps; ++step) {
        const SurfacePoint next =
            *shape.closest(extrapolated - (model.apply(extrapolated) - target) * model.linear / lipschitz);
        if (is_finite(next.position) && distance(next.position) < distance(best.position)) {
            ++streak;
            extrapolated =
                next.position + (next.position - best.position) * (streak / (streak + momentum_delay));
            best = next;
        } else if (std::exchange(streak, 0) == 0) {
            break;
        } else {
            extrapolated = best.position;  // The momentum overshot, so restart without it.
        }
    }
    return best;
}

/// Returns the world point of an implicit shape that is closest to `target`, or nothing if the shape cannot
/// tell. A shape finds its closest point by local distances, which is the answer under a uniform scale.
/// Otherwise there can be several local minima, so the descent is repeated from each face of the bounds.
template <Scalar T>
std::optional<SurfacePoint> closest_on_object(const SceneStore<T>& scene, std::uint32_t index,
                                              const glm::dvec3& target) {
    // A scale counts as uniform if its squares on the three axes agree to this ratio. The value is tuned: a
    // lower one skips the six extra descents more often, at the risk of settling in the wrong minimum.
    constexpr double uniform_scale_ratio = 0.9999;
    // Each descent starts off centre by this fraction of the bounds, since one that starts on an axis of
    // symmetry cannot leave it.
    constexpr double seed_offset = 0.01;

    const AnyShape& shape = scene.shape_of(index);
    const InvertibleAffine& model = scene.placement_of(index).model;
    auto best = shape.closest(model.apply_inverse(target));
    if (!best || !is_finite(best->position)) {
        return std::nullopt;
    }
    const glm::dmat3 metric = glm::transpose(model.linear) * model.linear;
    const double lipschitz =
        largest_magnitude(glm::abs(metric[0]) + glm::abs(metric[1]) + glm::abs(metric[2]));
    const auto distance = [&](const SurfacePoint& local) {
        return glm::distance(model.apply(local.position), target);
    };
    best = refine_closest_point(shape, model, target, lipschitz, *best);
    const Aabb<double>& bounds = shape.bounds;
    const bool is_uniform =
        lesser(metric[0][0], lesser(metric[1][1], metric[2][2])) > uniform_scale_ratio * lipschitz;
    for (int side = 0; side < 6 && !is_uniform && !scene.is_unbounded(index); ++side) {
        glm::dvec3 seed = bounds.center() + seed_offset * bounds.size();
        seed[side / 2] = (side % 2 == 0 ? bounds.lo : bounds.hi)[side / 2];
        const SurfacePoint found =
            refine_closest_point(shape, model, target, lipschitz, *shape.closest(seed));
        best = distance(found) < distance(*best) ? found : *best;
    }
    return SurfacePoint{model.apply(best->position), best->normal * model.inverse_linear};
}

}  // namespace raypick::detail
