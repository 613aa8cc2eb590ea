// What has been drawn on one rectangle of the screen: the winner of each sample, and the parts of the scene
// that those winners do not hide.
#pragma once

#include <vector>

#include <raypick/detail/screen/canvas.hpp>
#include <raypick/detail/screen/object_view.hpp>

namespace raypick::detail {

/// A tile is at most this many pixels on a side. Its samples then take under a megabyte, and stay in the
/// cache.
inline constexpr int tile_side = 248;

/// A leaf, a subtree or an implicit shape of one of a tile's objects.
struct Patch {
    Footprint footprint;
    std::uint32_t object;                ///< Its place in `Tile::objects`.
    std::uint32_t contender = no_index;  ///< For a leaf, its place in `Tile::contenders` if it has one.
};

/// A leaf or an implicit shape that has won or tied a sample.
struct Contender {
    Patch patch;
    /// One bit for each element that lies in one plane with another's at some sample. It may be seen there
    /// without being the winner.
    unsigned coplanar = 0;
};

struct Tile {
    /// The pixels that it answers for. Its canvas has one more on every side, so that every point in these
    /// has its four surrounding samples.
    PixelBox pixels;
    Canvas canvas;
    std::vector<ObjectView> objects;
    /// All that may have a point in view, of what can be picked or is in the way, by object and then by leaf.
    std::vector<Patch> patches;
    std::vector<Contender> contenders;
    std::vector<std::uint32_t> coplanar_contenders;  ///< The places of those whose `coplanar` is not zero.

    /// Implicit shapes that are in the way, nearest first. Their rays are slow, so they are cast for a block
    /// only when something asks about it.
    std::vector<std::uint32_t> implicit_contenders;
    /// For each block, zero until then, and after that one more than its place in `implicit_primitives`.
    std::vector<std::uint32_t> traced_blocks;
    std::vector<std::array<std::uint32_t, block_samples>> implicit_primitives;

    /// The owner that stands for one element of a contender, and back.
    static Owner owner_of(std::size_t contender, unsigned element) {
        return static_cast<Owner>((contender + 1) * leaf_capacity + element);
    }
    static std::size_t contender_of(Owner owner) { return owner / leaf_capacity - 1; }
    static unsigned element_of(Owner owner) { return owner % leaf_capacity; }

    [[nodiscard]] const ObjectView& object_of(Owner owner) const {
        return objects[contenders[contender_of(owner)].patch.object];
    }

    RAYPICK_LAZY
    void mark_coplanar(Owner owner) {
        unsigned& elements = contenders[contender_of(owner)].coplanar;
        if (elements == 0) {
            coplanar_contenders.push_back(static_cast<std::uint32_t>(contender_of(owner)));
        }
        elements |= 1U << element_of(owner);
    }

    /// Call it whenever `patches` has changed.
    RAYPICK_LAZY
    void index_patches() {
        run_rects_.assign((patches.size() + run_length - 1) / run_length, {});
        for (std::size_t i = 0; i < patches.size(); ++i) {
            run_rects_[i / run_length].grow(patches[i].footprint.rect);
        }
    }

    /// Calls `visit(place)` for each patch that meets `area`, until that returns false.
    template <class Visit>
    void each_patch_in(const Rect& area, Visit visit) const {
        for (std::uint32_t run = 0; run < run_rects_.size(); ++run) {
            const std::size_t end =
                run_rects_[run].meets(area) ? lesser<std::size_t>((run + 1) * run_length, patches.size()) : 0;
            for (std::uint32_t place = run * run_length; place < end; ++place) {
                if (patches[place].footprint.rect.meets(area) && !visit(place)) {
                    return;
                }
            }
        }
    }

private:
    /// Patches that follow one another are near one another, so each run of this many has a rectangle.
    static constexpr std::uint32_t run_length = 32;
    std::vector<Rect> run_rects_;
};

/// What is at `z` counts as hidden where all the samples round it are nearer than this.
RAYPICK_INLINE float closed_gap_limit(const Projection& projection, double z) {
    const double depth = closed_gap_depth * projection.pixel_size;
    return saturated<float>(projection.is_perspective ? z * (1 + depth) : z - depth);
}

/// Whether the samples drawn so far hide every point of `area` that is no nearer than `z`.
RAYPICK_INLINE bool samples_hide(const Projection& projection, Canvas& canvas, const Rect& area, double z) {
    return canvas.hides(canvas.pixels().surrounding(area), closed_gap_limit(projection, z));
}

}  // namespace raypick::detail
