// Searches every cell of a SampledGridView that a ray passes through.
#pragma once

#include <raypick/detail/fields/grid_search.hpp>
#include <raypick/fields/sampled_grid_view.hpp>

namespace raypick::detail {

template <Scalar T, class Sample>
struct FieldTraits<SampledGridView<T, Sample>> {
    // There is no `bounds`, which keeps a view out of scenes: a scene must own its shapes.
    static void trace(const SampledGridView<T, Sample>& grid, const Ray<double>& ray, double seam,
                      HitSink<Hit<double>>& sink) {
        GridSearch(grid, ray, seam, sink).search(glm::ivec3(0), grid.size() - 2, [](const glm::ivec3&) {
            return true;
        });
    }
};

template <Scalar T, class Sample>
struct RaySearch<SampledGridView<T, Sample>> : FieldRaySearch<T, SampledGridView<T, Sample>> {};

}  // namespace raypick::detail
