// The samples of a drawn tile at which a face or an implicit shape shows: those that it wins, or would win
// were it in the way, or shares with a winner that lies in its own plane.
#pragma once

#include <raypick/detail/screen/depth_test.hpp>
#include <raypick/detail/screen/implicit.hpp>

namespace raypick::detail {

// `wanted(block)` gives the samples of a block to ask about. It is asked again for each block, so it may
// narrow as `visit(point)` finds things. The search ends when that returns false, and then so does the call.

template <Scalar T, class Wanted, class Visit>
struct ShownSamplesKernel {
    const Sight<T>& sight;
    Tile& tile;
    const ViewLeaf& leaf;
    unsigned element;
    const PixelBox& pixels;
    Outliner& outliner;
    Wanted& wanted;
    Visit& visit;
    DepthTest<T> test{sight, tile, leaf, element};
    bool is_stopped = false;

    template <class Lanes>
    RAYPICK_INLINE void run() {
        scan_face<Lanes>(sight, leaf, element, pixels, tile.canvas, outliner, *this);
    }

    template <class Lanes>
    RAYPICK_INLINE bool take(const Fragments& fragments, const SampleBlock& samples) {
        is_stopped = !visit_block(fragments, samples);
        return !is_stopped;
    }

    static bool take_sample(const glm::ivec2& /*pixel*/, float /*z*/, float /*band*/) { return false; }

    RAYPICK_NOINLINE bool visit_block(const Fragments& fragments, const SampleBlock& samples) {
        const SampleMask asked = (fragments.in_front | fragments.tied) & wanted(fragments.block);
        if (asked != 0) {
            trace_block(sight, tile, fragments.block);
        }
        for (const unsigned i : SetBits{asked}) {
            const glm::dvec2 point = sample_of(pixel_in(fragments.block, i));
            // An implicit shape may have taken the sample just now.
            if (samples.hides(i, fragments.z[i], fragments.band)) {
                continue;
            }
            if ((fragments.tied >> i & 1U) != 0 && samples.owner(i) != 0) {
                if (const auto verdict = test.settle(point, samples.owner(i));
                    !verdict.wins && !verdict.is_coplanar) {
                    continue;
                }
            }
            if (test.is_accepted(point) && !visit(point)) {
                return false;
            }
        }
        return true;
    }
};

/// For one face of a leaf. The tile has a canvas.
template <Scalar T, class Wanted, class Visit>
bool each_shown_sample(const Sight<T>& sight, Tile& tile, const ViewLeaf& leaf, unsigned element,
                       const PixelBox& pixels, Outliner& outliner, Wanted wanted, Visit visit) {
    ShownSamplesKernel<T, Wanted, Visit> kernel{sight, tile, leaf, element, pixels, outliner, wanted, visit};
    dispatch<float>(kernel);
    return !kernel.is_stopped;
}

/// For an implicit shape.
template <Scalar T, class Wanted, class Visit>
bool each_shown_sample(const Sight<T>& sight, Tile& tile, const Patch& patch, const PixelBox& pixels,
                       Wanted wanted, Visit visit) {
    const ObjectView& object = tile.objects[patch.object];
    const ImplicitBound bound(sight.projection, object, patch.footprint);
    const PixelBox covered = pixels.sampled_in(patch.footprint.rect);
    const bool has_blockers = sight.blockers != 0;
    const auto stops_in = [&](const glm::ivec2& block) {
        if (has_blockers && patch.footprint.nearest > tile.canvas.farthest_in(block)) {
            return false;
        }
        const SampleMask asked = samples_in(block, covered) & wanted(block);
        if (asked != 0 && has_blockers) {
            trace_block(sight, tile, block);
        }
        const SampleBlock* samples = has_blockers ? tile.canvas.find(block) : nullptr;
        const auto is_shown_at = [&](unsigned i, const glm::dvec2& point) {
            const Owner winner = samples != nullptr ? samples->owner(i) : 0;
            if (object.is_blocker && (winner == 0 || &tile.object_of(winner) == &object)) {
                return winner != 0;
            }
            // A blocker has had its ray here already. It needs another only if it may have tied.
            if (object.is_blocker && tile.contenders[Tile::contender_of(winner)].coplanar == 0) {
                return false;
            }
            const float limit = winner != 0 ? samples->tie_limit[i] : background_z;
            const auto fragment =
                bound.may_reach(point, limit) ? implicit_fragment(sight, object, point) : std::nullopt;
            return fragment && fragment->z - fragment->band <= limit;
        };
        for (const unsigned i : SetBits{asked}) {
            if (const glm::dvec2 point = sample_of(pixel_in(block, i));
                is_shown_at(i, point) && !visit(point)) {
                return true;
            }
        }
        return false;
    };
    // A shape that fills its footprint is found sooner in the middle than from a corner.
    const glm::ivec2 middle = block_of((covered.first + covered.last) / 2);
    return covered.empty() || !(stops_in(middle) || any_block(covered, [&](const glm::ivec2& block) {
                                    return block != middle && stops_in(block);
                                }));
}

}  // namespace raypick::detail
