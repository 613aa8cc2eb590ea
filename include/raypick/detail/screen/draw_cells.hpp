// Draws the points of a scan through a `CellGrid`. It finds the depth of each sample, but not which point won
// it.
#pragma once

#include <vector>

#include <raypick/detail/screen/cell_grid.hpp>
#include <raypick/detail/screen/fragment.hpp>
#include <raypick/detail/screen/sprite_leaf.hpp>

namespace raypick::detail {

/// Points wait in the grid until there are enough of them to pay for filtering the area that they are spread
/// over. A point's cell is the bottom right pixel of its square.
template <Scalar T>
class CellRenderer {
public:
    CellRenderer(const RenderContext<T>& context, Tile& tile) : context_(context), tile_(tile) {}

    /// Adds an unclipped subtree of an object that has a `cell_square_side`.
    void add(const TileNode& node) {
        const ObjectView& object = tile_.objects[node.object];
        const PixelBox pixels = tile_.depth_buffer.pixels().sampled_in(node.screen_box.rect);
        if (pixels.empty()) {
            return;
        }
        if (object.record != record_) {
            flush();
            record_ = object.record;
        }
        if (const int side = cell_square_side(object); side != side_) {
            side_ = side;
            grid_.reset({tile_.depth_buffer.pixels().first, tile_.depth_buffer.pixels().last + side - 1});
        }
        object.shape().template with_tree<T>([&]<Scalar Real>(const TreeView<Real>& tree) {
            const CellProjector<Real> points(context_.projection, object, tree, node.screen_box.child, grid_,
                                             side_ - 1, leaves_);
            dispatch<float>(Scatter<Real>{points, grid_.values()});
        });
        waiting_ = waiting_.empty()
                       ? pixels
                       : PixelBox{lesser(waiting_.first, pixels.first), greater(waiting_.last, pixels.last)};
        waiting_leaves_ += leaves_.size();
        if (static_cast<double>(waiting_leaves_) * pixels_per_leaf >= waiting_.size().x * waiting_.size().y) {
            flush();
        }
    }

    /// Draws the points that are still waiting, at the end of a tile.
    void finish() {
        flush();
        record_ = no_index;
        side_ = 0;
    }

private:
    void flush() {
        if (!waiting_.empty()) {
            dispatch<float>(Draw{*this});
        }
        waiting_ = {};
        waiting_leaves_ = 0;
    }

    /// Each leaf pays for filtering this many pixels. More would let the points hide things sooner, but
    /// filter more cells that are empty. The value is tuned.
    static constexpr double pixels_per_leaf = 96;

    template <Scalar Real>
    struct Scatter {
        const CellProjector<Real>& points;
        float* nearest;

        template <class Lanes>
        RAYPICK_INLINE void run() const {
            LeafCells cells;  // uninitialised: an output
            for (std::size_t nth = 0; nth < points.leaf_count(); ++nth) {
                // Nearly every leaf is full, and the spare lanes of the others repeat a point.
                points.template project<Lanes>(nth, cells);
                for (unsigned lane = 0; lane < leaf_capacity; ++lane) {
                    nearest[cells.index(lane)] = lesser(nearest[cells.index(lane)], cells.z[lane]);
                }
            }
        }
    };

    struct Draw {
        CellRenderer& self;

        template <class Lanes>
        RAYPICK_INLINE void run() const {
            const PixelBox pixels = self.waiting_;
            const PixelBox cells{pixels.first, pixels.last + self.side_ - 1};
            const SpriteBand band(self.context_, self.tile_.object_of(Tile::make_id(self.record_, 0)));
            self.grid_.template take_least_in_squares<Lanes>(cells, self.side_);
            for (int y = block_of(pixels.first).y; y <= pixels.last.y; y += block_side) {
                for (int x = block_of(pixels.first).x; x <= pixels.last.x; x += block_side) {
                    self.template draw_block<Lanes>({x, y}, band);
                }
            }
            self.grid_.template clear<Lanes>(cells);
        }
    };

    template <class Lanes>
    RAYPICK_INLINE void draw_block(const glm::ivec2& block, const SpriteBand& band) {
        SampleMask covered = 0;
        for (unsigned i = 0; i < block_samples; i += Lanes::width) {
            covered |=
                SampleMask{is_less(Lanes::load(grid_.at(pixel_in(block, i))), Lanes::splat(background_z))}
                << i;
        }
        covered &= samples_in(block, waiting_);
        if (covered == 0) {
            return;
        }
        // Making the writer also opens the block's notes and marks it as changed.
        BlockWriter writer(tile_, record_, block);
        SampleBlock& samples = tile_.depth_buffer.open(block);
        const Lanes own = Lanes::splat(SampleBlock::bits_of(Tile::make_id(record_, 0)));
        SampleMask tied = 0;
        for (unsigned i = 0; i < block_samples; i += Lanes::width) {
            const auto lanes = static_cast<unsigned>(covered >> i);
            const Lanes z = blend(lanes, Lanes::load(grid_.at(pixel_in(block, i))), Lanes::splat(0));
            const Lanes width = lesser(Lanes::splat(max_fragment_z),
                                       multiply_add(magnitude(z),
                                                    multiply_add(magnitude(z), Lanes::splat(band.terms.z),
                                                                 Lanes::splat(band.terms.y)),
                                                    Lanes::splat(band.terms.x)));
            const Lanes winner = Lanes::load(&samples.z[i]);
            const Lanes limit = Lanes::load(&samples.tie_limit[i]);
            const Lanes holder = Lanes::load(&samples.id_bits[i]);
            // Between two points of one object, the nearer wins with no tie.
            const unsigned is_own = is_at_most(holder, own) & is_at_most(own, holder);
            const unsigned wins =
                lanes & ((is_own & is_less(z, winner)) | is_less(z + width, winner - (limit - winner)));
            tied |= SampleMask{is_at_most(z - width, limit) & ~wins & ~is_own} << i;
            blend(wins, z, winner).store(&samples.z[i]);
            blend(wins, z + width, limit).store(&samples.tie_limit[i]);
            blend(wins, own, holder).store(&samples.id_bits[i]);
        }
        for (const unsigned i : SetBits{tied & covered}) {
            const float z = *grid_.at(pixel_in(block, i));
            writer.draw({pixel_in(block, i), z, band.at(z)});
        }
    }

    const RenderContext<T>& context_;
    Tile& tile_;
    CellGrid grid_;
    int side_ = 0;  ///< The side of the squares that the grid was made for.
    std::vector<std::uint32_t> leaves_;

    // These describe the points that are waiting, which are all of one object.
    std::uint32_t record_ = no_index;
    PixelBox waiting_;  ///< The pixels that they may cover.
    std::size_t waiting_leaves_ = 0;
};

}  // namespace raypick::detail
