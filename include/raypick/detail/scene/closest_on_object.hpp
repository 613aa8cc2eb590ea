// The closest point of an analytic primitive or of a shape of the user's own, under any transform.
#pragma once

#include <optional>
#include <utility>

#include <raypick/detail/scene/scene_store.hpp>

namespace raypick::detail {

/// From `best`, descends along a shape's surface towards the world point `target`, with momentum: Beck and
/// Teboulle, "A Fast Iterative Shrinkage-Thresholding Algorithm" (2009). `stiffness` bounds the square of the
/// stretch.
RAYPICK_LAZY
SurfacePoint descend(const AnyShape& shape, const Affine& model, const glm::dvec3& target, double stiffness,
                     SurfacePoint best) {
    const auto distance = [&](const glm::dvec3& local) { return glm::distance(model.apply(local), target); };
    glm::dvec3 ahead = best.position;
    for (int step = 0, run = 0; step < 2000; ++step) {
        const SurfacePoint next =
            *shape.closest(ahead - (model.apply(ahead) - target) * model.linear / stiffness);
        if (is_finite(next.position) && distance(next.position) < distance(best.position)) {
            ++run;
            ahead = next.position + (next.position - best.position) * (run / (run + 3.0));
            best = next;
        } else if (std::exchange(run, 0) == 0) {
            break;
        } else {
            ahead = best.position;  // the momentum overshot
        }
    }
    return best;
}

/// The world point of a shape with no tree that is closest to `target`. A shape knows its closest point only
/// by its own lengths, which is the answer unless the transform is uneven. Then a point inside it has several
/// local answers, so the descent starts from each side.
template <Scalar T>
std::optional<SurfacePoint> closest_on_object(const SceneStore<T>& scene, std::uint32_t index,
                                              const glm::dvec3& target) {
    const AnyShape& shape = scene.shape_of(index);
    const InvertibleAffine& model = scene.placement_of(index).model;
    auto best = shape.closest(model.undo(target));
    if (!best || !is_finite(best->position)) {
        return std::nullopt;
    }
    const glm::dmat3 metric = glm::transpose(model.linear) * model.linear;
    const double stiffness =
        largest_magnitude(glm::abs(metric[0]) + glm::abs(metric[1]) + glm::abs(metric[2]));
    const auto distance = [&](const SurfacePoint& local) {
        return glm::distance(model.apply(local.position), target);
    };
    best = descend(shape, model, target, stiffness, *best);
    const Aabb<double>& bounds = shape.bounds;
    const bool is_even = lesser(metric[0][0], lesser(metric[1][1], metric[2][2])) > 0.9999 * stiffness;
    for (int side = 0; side < 6 && !is_even && !scene.is_boundless(index); ++side) {
        glm::dvec3 seed = bounds.center() + 0.01 * bounds.size();
        seed[side / 2] = (side % 2 == 0 ? bounds.lo : bounds.hi)[side / 2];
        const SurfacePoint found = descend(shape, model, target, stiffness, *shape.closest(seed));
        best = distance(found) < distance(*best) ? found : *best;
    }
    return SurfacePoint{model.apply(best->position), best->normal * model.inverse_linear};
}

}  // namespace raypick::detail
