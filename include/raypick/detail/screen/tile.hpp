// What has been drawn on one rectangle of the screen: the winner of each sample, and the parts of the scene
// that those winners do not hide.
#pragma once

#include <array>
#include <vector>

#include <raypick/detail/screen/depth_buffer.hpp>
#include <raypick/detail/screen/object_view.hpp>

namespace raypick::detail {

/// A tile is at most this many pixels on a side. Its samples then take under a megabyte, and stay in the
/// cache. Smaller tiles would traverse the scene more often. With its border, and aligned to blocks, a tile
/// spans about 256 pixels.
inline constexpr int tile_side = 248;

/// A part of an object that is binned to a tile: a BVH leaf, a subtree or an implicit shape.
struct TileNode {
    ScreenBox screen_box;
    std::uint32_t object;             ///< An index into `Tile::objects`.
    std::uint32_t record = no_index;  ///< For a leaf, its index in `Tile::records` if it has one.
    /// This is set once a leaf has proved to have only faces that are edge-on or culled.
    bool hides_nothing = false;
};

/// A leaf, an implicit shape or all the sprites of an object, for a `VisibilityId` to refer to. A leaf has
/// one only if it has won or shared a sample.
struct DrawRecord {
    TileNode node;
    /// One bit for each element that is coplanar with another at some sample. Such an element may be seen
    /// there without being the winner.
    unsigned coplanar = 0;
};

/// What the depth buffer does not hold of the winners in one block.
struct SampleNotes {
    /// This is set for the winners that are not faces.
    std::array<std::uint32_t, block_samples> primitive;
    /// These are the real z and the tie band of the winners that are overlays.
    std::array<float, block_samples> z;
    std::array<float, block_samples> band;
};

/// A face that fills a block. Whatever has a lower order and is no nearer cannot show there.
struct BlockCover {
    float farthest = background_z;
    int order = 0;
};

struct Tile {
    /// The pixels that the tile answers for. Its depth buffer has one more on every side, so that every point
    /// in these has its four surrounding samples.
    PixelBox pixels;
    DepthBuffer depth_buffer;
    std::vector<ObjectView> objects;
    /// The potentially visible set: each pickable or occluding node that may have a point in view, sorted by
    /// object and then by leaf.
    std::vector<TileNode> nodes;
    std::vector<DrawRecord> records;
    /// The indices of the records whose `coplanar` is not zero.
    std::vector<std::uint32_t> coplanar_records;

    /// The records of the implicit occluders, nearest first. Their rays are slow, so they are cast for a
    /// block only when a query depends on it.
    std::vector<std::uint32_t> implicit_records;
    std::vector<std::uint8_t> traced_blocks;  ///< For each block, whether those rays have been cast.

    /// For each block, the cover with the highest order so far. This is empty unless the scene has orders.
    /// Layers in one plane tie, so the hierarchy of depths cannot skip them, and this does.
    std::vector<BlockCover> covers;

    /// Removes all that has been drawn, apart from the depth buffer.
    RAYPICK_LAZY
    void clear() {
        deferred<Lazy>(objects).clear();
        nodes.clear();
        records.clear();
        coplanar_records.clear();
        implicit_records.clear();
        notes_.clear();
        note_numbers_.clear();
    }

    /// Returns a block's notes, making them on first use. That may move the notes of other blocks.
    RAYPICK_LAZY
    RAYPICK_INLINE SampleNotes& open_notes(const glm::ivec2& block) {
        auto& numbers = deferred<Lazy>(note_numbers_);
        if (numbers.empty()) {
            numbers.resize(depth_buffer.block_count());
        }
        std::uint32_t& number = numbers[depth_buffer.index_of(block)];
        if (number == 0) {
            deferred<Lazy>(notes_).emplace_back().primitive.fill(0);
            number = static_cast<std::uint32_t>(notes_.size());
        }
        return notes_[number - 1];
    }

    /// The block's notes must have been opened.
    [[nodiscard]] RAYPICK_INLINE const SampleNotes& notes_of(const glm::ivec2& block) const {
        return notes_[note_numbers_[depth_buffer.index_of(block)] - 1];
    }

    /// These pack a record's index and one of its elements into an ID, and unpack them.
    static VisibilityId make_id(std::size_t record, unsigned element) {
        return static_cast<VisibilityId>((record + 1) * leaf_capacity + element);
    }
    static std::size_t record_of(VisibilityId id) { return id / leaf_capacity - 1; }
    static unsigned element_of(VisibilityId id) { return id % leaf_capacity; }

    [[nodiscard]] const ObjectView& object_of(VisibilityId id) const {
        return objects[records[record_of(id)].node.object];
    }

    RAYPICK_LAZY
    void mark_coplanar(VisibilityId id) {
        unsigned& elements = records[record_of(id)].coplanar;
        if (elements == 0) {
            coplanar_records.push_back(static_cast<std::uint32_t>(record_of(id)));
        }
        elements |= 1U << element_of(id);
    }

    /// Rebuilds the index that `each_node_in` uses. Call it whenever `nodes` has changed.
    RAYPICK_LAZY
    void index_nodes() {
        run_rects_.assign((nodes.size() + run_length - 1) / run_length, {});
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            run_rects_[i / run_length].grow(nodes[i].screen_box.rect);
        }
    }

    /// Calls `visit(index)` for each node that overlaps `area`, until that returns false.
    template <class Visit>
    void each_node_in(const Rect& area, Visit visit) const {
        for (std::uint32_t run = 0; run < run_rects_.size(); ++run) {
            const std::size_t end = run_rects_[run].overlaps(area)
                                        ? lesser<std::size_t>((run + 1) * run_length, nodes.size())
                                        : 0;
            for (std::uint32_t index = run * run_length; index < end; ++index) {
                if (nodes[index].screen_box.rect.overlaps(area) && !visit(index)) {
                    return;
                }
            }
        }
    }

private:
    /// Consecutive nodes are near one another, so each run of this many has a bounding rectangle. Longer runs
    /// make fewer rectangles to test, but looser ones.
    static constexpr std::uint32_t run_length = 32;
    std::vector<Rect> run_rects_;
    Buffer<SampleNotes> notes_;
    std::vector<std::uint32_t> note_numbers_;  ///< For each block, its index in `notes_` plus one, or zero.
};

/// Returns the z that all the samples around a point at `z` must be nearer than, for it to count as hidden.
/// The z of an overlay is no distance, so any that is nearer hides it.
RAYPICK_INLINE float closed_gap_limit(const Projection& projection, double z) {
    const double depth = closed_gap_depth * projection.pixel_size;
    return saturated<float>(
        z <= farthest_overlay_z ? z : (projection.is_perspective ? z * (1 + depth) : z - depth));
}

/// Returns whether the samples drawn so far hide every point of `area` that is no nearer than `z`.
RAYPICK_INLINE bool samples_hide(const Projection& projection, DepthBuffer& depth_buffer, const Rect& area,
                                 double z) {
    return depth_buffer.hides(depth_buffer.pixels().surrounding(area), closed_gap_limit(projection, z));
}

}  // namespace raypick::detail
