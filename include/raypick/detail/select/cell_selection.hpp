// Finds the seen points of a patch of a scan through `CellGrid`s. The answers are those of `is_sprite_seen`.
#pragma once

#include <vector>

#include <raypick/detail/screen/cell_grid.hpp>
#include <raypick/detail/select/sprite_selection.hpp>

namespace raypick::detail {

/// It serves one region on one tile, until `forget` is called. A point's cell is the top left of the samples
/// that decide it, which are those of its square and `level_reach` more on each side.
template <Scalar T>
class CellSelection {
public:
    explicit CellSelection(const RenderContext<T>& context) : context_(context) {}

    void forget() { prepared_for_ = nullptr; }

    /// Calls `visit(leaf_index, verdicts)` for each leaf of a subtree that has a point that may be seen. The
    /// subtree must be wholly in the region, and its object an occluder that has a `cell_square_side`.
    template <class Visit>
    void run(const RegionOnTile& on, const ObjectView& object, Child patch, Visit visit) {
        if (on.samples.empty()) {
            return;
        }
        if (prepared_for_ == nullptr || prepared_for_->sprite.half != object.sprite.half ||
            !are_level_sprites(*prepared_for_, object)) {
            prepare(on, object);
        }
        object.shape().template with_tree<T>([&](const auto& tree) {
            const CellProjector points(context_.projection, object, tree, patch, level_, -reach, leaves_);
            verdicts_.resize(points.leaf_count());
            dispatch<float>(Test<decltype(points)>{*this, points});
        });
        for (std::size_t nth = 0; nth < leaves_.size(); ++nth) {
            if ((verdicts_[nth].seen | verdicts_[nth].undecided) != 0) {
                visit(leaves_[nth], verdicts_[nth]);
            }
        }
    }

private:
    static constexpr int reach = static_cast<int>(level_reach);

    /// Fills the grids with the negated tie limits of the samples, so that the filter finds the farthest.
    RAYPICK_NOINLINE void prepare(const RegionOnTile& on, const ObjectView& object) {
        prepared_for_ = &object;
        Tile& tile = on.tile;
        const int side = cell_square_side(object) + 2 * reach;
        const PixelBox around = on.samples.padded(1).within(tile.depth_buffer.pixels());
        const PixelBox cells = around.padded(side - 1);
        level_.reset(cells);
        any_.reset(cells);
        VisibilityId last = 0;
        bool is_level = false;
        any_block(around, [&](const glm::ivec2& block) {
            if (tile.depth_buffer.find(block) != nullptr) {
                trace_block(context_, tile, block);
            }
            const SampleBlock* samples = tile.depth_buffer.find(block);
            const SampleMask in_region = samples_in(block, on.samples);
            for (const unsigned i : SetBits{samples_in(block, around)}) {
                const float limit = samples != nullptr ? samples->tie_limit[i] : background_z;
                if (const VisibilityId id = samples != nullptr ? samples->id(i) : 0; id != last) {
                    last = id;
                    is_level = id != 0 && are_level_sprites(object, tile.object_of(id));
                }
                *any_.at(pixel_in(block, i)) = -limit;
                *level_.at(pixel_in(block, i)) =
                    is_level && (in_region >> i & 1U) != 0 ? -limit : background_z;
            }
            return false;
        });
        dispatch<float>(Filter{level_, cells, side});
        dispatch<float>(Filter{any_, cells, side});
    }

    struct Filter {
        CellGrid& grid;
        PixelBox cells;
        int side;

        template <class Lanes>
        RAYPICK_INLINE void run() const {
            grid.take_least_in_squares<Lanes>(cells, side);
        }
    };

    template <class Projector>
    struct Test {
        CellSelection& self;
        const Projector& points;

        template <class Lanes>
        RAYPICK_INLINE void run() const {
            // `closed_gap_limit` is linear in a real z.
            const float offset = -closed_gap_limit(self.context_.projection, 0);
            const float scale = -closed_gap_limit(self.context_.projection, 1) - offset;
            LeafCells cells;  // uninitialised: an output
            for (std::size_t nth = 0; nth < points.leaf_count(); ++nth) {
                const unsigned used = points.template project<Lanes>(nth, cells).elements().used;
                for (unsigned lane = 0; lane < leaf_capacity; lane += Lanes::width) {
                    multiply_add(Lanes::load(&cells.z[lane]), Lanes::splat(scale), Lanes::splat(offset))
                        .store(&cells.z[lane]);
                }
                const unsigned level = not_hidden_in(self.level_, cells, used);
                const unsigned undecided = level == used ? 0 : not_hidden_in(self.any_, cells, used & ~level);
                self.verdicts_[nth] = {level, undecided};
            }
        }
    };

    /// Returns those of `points` whose negated limit, in `cells.z`, is not less than their cell's.
    RAYPICK_INLINE static unsigned not_hidden_in(CellGrid& grid, const LeafCells& cells, unsigned points) {
        const float* const limits = grid.values();
        unsigned passed = 0;
        // Taking every lane costs less than a loop whose length is mispredicted.
        RAYPICK_UNROLL
        for (unsigned first = 0; first < leaf_capacity; first += 4) {
            RAYPICK_UNROLL
            for (unsigned lane = first; lane < first + 4; ++lane) {
                passed |= unsigned{limits[cells.index(lane)] <= cells.z[lane]} << lane;
            }
        }
        return passed & points;
    }

    const RenderContext<T>& context_;
    const ObjectView* prepared_for_ = nullptr;
    CellGrid level_;  ///< Of the samples in the region that sprites like the object's have won.
    CellGrid any_;    ///< Of all samples.
    std::vector<std::uint32_t> leaves_;
    std::vector<SpriteVerdicts> verdicts_;
};

}  // namespace raypick::detail
