// Searches only those blocks of a SampledGrid that have some of the surface in them.
#pragma once

#include <raypick/detail/tree/ray_traversal.hpp>
#include <raypick/fields/sampled_grid.hpp>

namespace raypick::detail {

template <Scalar T, class Sample>
struct FieldTraits<SampledGrid<T, Sample>> {
    using Grid = SampledGrid<T, Sample>;

    static Aabb<double> bounds(const Grid& grid) { return convert_box<double>(grid.bounds()); }

    static void trace(const Grid& grid, const Ray<double>& ray, double seam, HitSink<Hit<double>>& sink) {
        Kernel kernel{grid, {grid, ray, seam, sink}, sink, {}};
        kernel.tree_ray = convert_ray<float>(kernel.search.index_ray());
        kernel.tree_ray.t_min = saturated<float>(ray.t_min);
        if (!grid.tree_.nodes().empty() && is_valid(kernel.tree_ray)) {
            dispatch<float>(kernel);
        }
    }

private:
    /// The kernel for `dispatch`, and the visitor for `traverse_ray`.
    struct Kernel {
        const Grid& grid;
        typename Grid::Search search;
        const HitSink<Hit<double>>& sink;
        Ray<float> tree_ray;  ///< In index space, as the tree's boxes are.

        template <class Lanes>
        RAYPICK_INLINE void run() {
            traverse_ray<Lanes>(grid.tree_.nodes().data(), tree_ray, *this);
        }

        [[nodiscard]] RAYPICK_INLINE float t_max() const { return saturated<float>(sink.t_max); }

        RAYPICK_INLINE void prefetch(Child child) const {
            if (child.is_leaf()) {
                detail::prefetch(&grid.surface_cells_[child.index()]);
            } else {
                prefetch_lines<4>(&grid.tree_.nodes()[child.index()]);  // the first half of the node
            }
        }

        template <class Lanes>
        RAYPICK_INLINE bool visit(std::uint32_t leaf) {
            search_block(leaf);
            return !sink.finished;
        }

        RAYPICK_NOINLINE void search_block(std::uint32_t leaf) {
            const glm::ivec3 block = grid.tree_.block_of(leaf);
            search.search(block * Grid::block_side, grid.last_cell_of(block),
                          [cells = grid.surface_cells_[leaf]](const glm::ivec3& cell) {
                              return (cells & Grid::bit_of(cell)) != 0;
                          });
        }
    };
};

template <Scalar T, class Sample>
struct RaySearch<SampledGrid<T, Sample>> : FieldRaySearch<T, SampledGrid<T, Sample>> {};

}  // namespace raypick::detail
