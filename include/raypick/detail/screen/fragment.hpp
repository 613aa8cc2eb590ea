// The depth test for one fragment at a time. Sprites, caps and shapes with no triangles are drawn through it.
#pragma once

#include <cstdint>

#include <raypick/detail/screen/tile.hpp>

namespace raypick::detail {

struct Fragment {
    glm::ivec2 pixel;
    float z;     ///< Its real z, even on an overlay.
    float band;  ///< How far another z may be from it and still tie.
    std::uint32_t primitive = 0;
};

/// How a fragment fares against the winner of its sample so far.
struct DepthResult {
    bool wins = false;
    bool is_tied = false;  ///< Whether their depths are within their bands.
    /// Whether a renderer might show either, because they are tied and neither outranks the other. Both are
    /// then seen.
    bool shares = false;
};

/// Returns how far apart two fragments may be in z for `DrawRank` to decide between them. A band allows for
/// the worst place on its element. Where the two meet, the smaller gives the size of the coordinates, and the
/// larger element adds only the rounding of its corners.
inline float tie_width(float a, float b) {
    constexpr auto corner_share = static_cast<float>(corner_steps / (2 * on_surface_steps + corner_steps));
    return lesser(a, b) + corner_share * greater(a, b);
}

/// Does the work of `depth_result` where the depth buffer alone does not decide.
RAYPICK_LAZY
RAYPICK_NOINLINE DepthResult close_depth_result(const Tile& tile, const SampleBlock& samples,
                                                const ObjectView& object, const Fragment& fragment) {
    const unsigned i = sample_index(fragment.pixel);
    if (samples.id(i) == 0) {
        return {.wins = true};
    }
    const ObjectView& holder = tile.object_of(samples.id(i));
    const DrawRank rank = object.rank();
    if (const int stacking = rank.stacking_on(holder.rank()); stacking != 0) {
        return {.wins = stacking > 0};
    }
    const SampleNotes* notes =
        object.is_overlay || holder.is_sprite() ? &tile.notes_of(block_of(fragment.pixel)) : nullptr;
    const float held_z = object.is_overlay ? notes->z[i] : samples.z[i];
    const bool has_tie_rule = rank.has_tie_rule_with(holder.rank());
    const float held_band = object.is_overlay ? notes->band[i] : samples.tie_limit[i] - samples.z[i];
    if (const float width = has_tie_rule ? tie_width(fragment.band, held_band) : fragment.band + held_band;
        (has_tie_rule || object.is_overlay) && std::abs(fragment.z - held_z) > width) {
        return {.wins = fragment.z < held_z};
    }
    if (has_tie_rule) {
        return {rank.wins_tie_with(holder.rank()), true, rank.is_level_with(holder.rank())};
    }
    const bool wins_exact_tie = object.index != holder.index
                                    ? object.index < holder.index
                                    : holder.is_sprite() && fragment.primitive < notes->primitive[i];
    return {fragment.z != held_z ? fragment.z < held_z : wins_exact_tie, true, true};
}

/// `samples` is the block that holds the fragment's pixel.
RAYPICK_LAZY
RAYPICK_INLINE DepthResult depth_result(const Tile& tile, const SampleBlock& samples,
                                        const ObjectView& object, const Fragment& fragment) {
    const unsigned i = sample_index(fragment.pixel);
    const float z = object.is_overlay ? object.overlay_z : fragment.z;
    const float band = object.is_overlay ? 0 : fragment.band;
    if (samples.hides(i, z, band)) {
        return {};
    }
    return samples.loses_to(i, z, band) ? DepthResult{.wins = true}
                                        : close_depth_result<Lazy>(tile, samples, object, fragment);
}

/// Draws fragments of one object on one block of a tile.
class BlockWriter {
public:
    /// `record` is the index in `Tile::records` that stands for the object.
    RAYPICK_LAZY
    RAYPICK_INLINE BlockWriter(Tile& tile, std::uint32_t record, const glm::ivec2& block)
        : tile_(tile),
          object_(tile.objects[tile.records[record].node.object]),
          id_(Tile::make_id(record, 0)),
          samples_(tile.depth_buffer.open(block)),
          notes_(tile.open_notes<Lazy>(block)) {
        tile.depth_buffer.mark_changed(block);
    }

    /// `is_accepted()` is asked only of a fragment that would show.
    template <class IsAccepted>
    RAYPICK_INLINE void draw(const Fragment& fragment, IsAccepted is_accepted) {
        const DepthResult depth = depth_result(tile_, samples_, object_, fragment);
        if (!(depth.wins || depth.shares) || !is_accepted()) {
            return;
        }
        const unsigned i = sample_index(fragment.pixel);
        if (depth.shares && samples_.id(i) != id_) {
            tile_.mark_coplanar(id_);
            tile_.mark_coplanar(samples_.id(i));
        }
        if (depth.wins && object_.is_overlay) {
            samples_.set_winner(i, id_, object_.overlay_z, 0);
            notes_.z[i] = fragment.z;
            notes_.band[i] = fragment.band;
        } else if (depth.wins) {
            samples_.set_winner(i, id_, fragment.z, fragment.band);
        }
        notes_.primitive[i] = depth.wins ? fragment.primitive : notes_.primitive[i];
    }

    RAYPICK_INLINE void draw(const Fragment& fragment) {
        draw(fragment, [] { return true; });
    }

private:
    Tile& tile_;
    const ObjectView& object_;
    VisibilityId id_;
    SampleBlock& samples_;
    SampleNotes& notes_;
};

/// Calls `draw(writer, pixel)` for the pixels of a row from `first` to the column `last_x`.
template <class Draw>
RAYPICK_INLINE void draw_span(Tile& tile, std::uint32_t record, glm::ivec2 first, int last_x, Draw draw) {
    while (first.x <= last_x) {
        BlockWriter writer(tile, record, block_of(first));
        for (const int end = lesser(last_x, first.x | (block_side - 1)); first.x <= end; ++first.x) {
            draw(writer, first);
        }
    }
}

}  // namespace raypick::detail
