// A copy of a grid's samples, with a tree that skips empty space.
#pragma once

#include <raypick/detail/fields/block_tree.hpp>
#include <raypick/detail/fields/grid_search.hpp>
#include <raypick/fields/sampled_grid_view.hpp>
#include <raypick/fields/voxels.hpp>

namespace raypick {

/// A target for the ray queries, and a shape for a `Scene`. It is to a `SampledGridView` what a `Bvh` is to a
/// `MeshView`: it owns its data, and gives the same surface faster.
template <Scalar T, class Sample = T>
class SampledGrid {
public:
    /// Copies the view's samples and options.
    explicit SampledGrid(const SampledGridView<T, Sample>& view, AllocatorView allocator = {})
        : size_(view.size()),
          options_(view.options()),
          samples_(index_of(size_ - 1) + 1, allocator),
          tree_((size_ - 2) / block_side + 1, allocator),
          surface_cells_(tree_.block_count(), allocator) {
        options_.strides = {};
        copy_and_summarise(view, glm::ivec3(0), size_ - 1);
    }

    /// An assignment that throws changes nothing.
    SampledGrid(const SampledGrid&) = default;
    SampledGrid(SampledGrid&&) noexcept = default;
    SampledGrid& operator=(const SampledGrid& other) {
        *this = SampledGrid(other);
        return *this;
    }
    SampledGrid& operator=(SampledGrid&&) noexcept = default;
    ~SampledGrid() = default;

    /// Copies the samples in `region` from `view` again, in time proportional to the region's size. The part
    /// of the region that is outside the grid is ignored, and so are the view's origin, spacing and iso
    /// level. Fails if the view has another size.
    Result<void> update(const SampledGridView<T, Sample>& view, const CellBox& region) {
        if (view.size() != size_ || samples_.empty()) {
            return detail::make_error(ErrorCode::invalid_argument,
                                      {"the view has another size than the grid: make a new grid"});
        }
        const glm::ivec3 first = detail::greater(region.first, glm::ivec3(0));
        const glm::ivec3 last = detail::lesser(region.last, size_ - 1);
        if (detail::lesser(first, last) == first) {
            copy_and_summarise(view, first, last);
        }
        return {};
    }

    /// The number of samples along each axis.
    [[nodiscard]] const glm::ivec3& size() const { return size_; }
    [[nodiscard]] const SampledGridOptions<T>& options() const { return options_; }
    /// The box from the first sample to the last.
    [[nodiscard]] Aabb<T> bounds() const {
        return {options_.origin, options_.origin + Vec3<T>(size_ - 1) * options_.spacing};
    }
    /// Returns a sample. `at` must be in the grid.
    [[nodiscard]] Sample operator[](const glm::ivec3& at) const { return samples_[index_of(at)]; }

    /// The memory that the grid holds, its samples included.
    [[nodiscard]] std::size_t memory_bytes() const {
        return sizeof(SampledGrid) + detail::bytes_held(samples_) + detail::bytes_held(tree_.nodes()) +
               detail::bytes_held(surface_cells_);
    }

private:
    friend struct detail::FieldTraits<SampledGrid>;
    using Search = detail::GridSearch<SampledGrid>;

    /// The side of a block in cells. A block then has 64 cells, one for each bit of a mask.
    static constexpr int block_side = 4;

    /// Returns a cell's bit in the mask of its block.
    static std::uint64_t bit_of(const glm::ivec3& cell) {
        constexpr int last = block_side - 1;
        return std::uint64_t{1} << ((cell.z & last) * (block_side * block_side) +
                                    (cell.y & last) * block_side + (cell.x & last));
    }

    [[nodiscard]] std::size_t index_of(const glm::ivec3& at) const {
        return static_cast<std::size_t>((at.z * size_.y + at.y) * size_.x + at.x);
    }
    [[nodiscard]] glm::ivec3 last_cell_of(const glm::ivec3& block) const {
        return detail::lesser(block * block_side + (block_side - 1), size_ - 2);
    }

    template <class Visit>
    static void for_each(const glm::ivec3& first, const glm::ivec3& last, Visit visit) {
        for (int z = first.z; z <= last.z; ++z) {
            for (int y = first.y; y <= last.y; ++y) {
                for (int x = first.x; x <= last.x; ++x) {
                    visit(glm::ivec3(x, y, z));
                }
            }
        }
    }

    void copy_and_summarise(const SampledGridView<T, Sample>& view, const glm::ivec3& first,
                            const glm::ivec3& last) {
        for_each(first, last, [&](const glm::ivec3& at) { samples_[index_of(at)] = view[at]; });
        // A sample is a corner of the cells on both sides of it.
        tree_.update(detail::greater(first - 1, glm::ivec3(0)) / block_side, last / block_side,
                     [this](const glm::ivec3& block) { return summarise(block); });
    }

    /// Records which cells of a block the surface passes through, and returns a box around
    /// them in index space.
    Aabb<float> summarise(const glm::ivec3& block) {
        std::uint64_t& cells = surface_cells_[tree_.leaf_of(block)] = 0;
        Aabb<float> box;
        for_each(block * block_side, last_cell_of(block), [&](const glm::ivec3& cell) {
            if (Search::has_surface(Search::corners_of(*this, cell))) {
                cells |= bit_of(cell);
                box.grow({glm::vec3(cell) - Search::max_seam, glm::vec3(cell + 1) + Search::max_seam});
            }
        });
        return box.empty() ? box : detail::with_margin(box);
    }

    glm::ivec3 size_;
    SampledGridOptions<T> options_;
    detail::Buffer<Sample> samples_;
    detail::BlockTree tree_;
    detail::Buffer<std::uint64_t> surface_cells_;  ///< For each block, a bit for each cell with any surface.
};

}  // namespace raypick

#include <raypick/detail/fields/grid_traits.hpp>
