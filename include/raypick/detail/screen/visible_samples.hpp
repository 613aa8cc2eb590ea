// Finds the samples of a drawn tile at which a face, a cap or an implicit shape is visible: those that it
// wins, those that it would win if it were an occluder, and those that it shares with a coplanar winner.
#pragma once

#include <raypick/detail/screen/caps.hpp>
#include <raypick/detail/screen/depth_test.hpp>
#include <raypick/detail/screen/implicit.hpp>

namespace raypick::detail {

// In this file, `wanted(block)` returns the samples of a block to test. It is called afresh for each block,
// so it may narrow as the search goes on. `visit(point)` is called for each visible sample. If it returns
// false, the search stops and returns false too.

template <Scalar T, class Wanted, class Visit>
struct VisibleSamplesKernel {
    const RenderContext<T>& context;
    Tile& tile;
    const ViewLeaf& leaf;
    unsigned element;
    const PixelBox& pixels;
    ScreenClipper& clipper;
    Wanted& wanted;
    Visit& visit;
    FragmentTest<T> test{context, tile, leaf, element};
    bool is_stopped = false;

    template <class Lanes>
    RAYPICK_INLINE void run() {
        scan_face<Lanes>(context, leaf, element, pixels, tile.depth_buffer, clipper, *this);
    }

    template <class Lanes>
    RAYPICK_INLINE bool take(const Fragments& fragments, const SampleBlock& samples) {
        is_stopped = !visit_block(fragments, samples);
        return !is_stopped;
    }

    static bool is_outranked(const glm::ivec2& /*block*/, double /*z*/) { return false; }
    static bool take_sample(const glm::ivec2& /*pixel*/, float /*z*/, float /*band*/) { return false; }

    RAYPICK_NOINLINE bool visit_block(const Fragments& fragments, const SampleBlock& samples) {
        const SampleMask asked = (fragments.in_front | fragments.tied) & wanted(fragments.block);
        if (asked != 0) {
            trace_block(context, tile, fragments.block);
        }
        for (const unsigned i : SetBits{asked}) {
            const glm::dvec2 point = sample_of(pixel_in(fragments.block, i));
            // An implicit shape may have won the sample in the `trace_block` above.
            if (samples.hides(i, fragments.z[i], fragments.band)) {
                continue;
            }
            if (!samples.loses_to(i, fragments.z[i], fragments.band) && samples.id(i) != 0) {
                if (const auto result = test.resolve_tie(fragments.block, SampleMask{1} << i, samples.id(i));
                    result.won == 0 && !result.is_coplanar) {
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

/// Visits the visible samples of one face of a leaf. The tile must have a depth buffer.
template <Scalar T, class Wanted, class Visit>
bool each_visible_sample(const RenderContext<T>& context, Tile& tile, const ViewLeaf& leaf, unsigned element,
                         const PixelBox& pixels, ScreenClipper& clipper, Wanted wanted, Visit visit) {
    VisibleSamplesKernel<T, Wanted, Visit> kernel{context, tile,    leaf,   element,
                                                  pixels,  clipper, wanted, visit};
    dispatch<float>(kernel);
    return !kernel.is_stopped;
}

template <Scalar T, class Wanted, class Visit>
bool each_visible_cap_sample(const RenderContext<T>& context, Tile& tile, const ObjectView& object,
                             const PixelBox& pixels, Wanted wanted, Visit visit) {
    return each_cap(context, object, [&](const Cap<T>& cap) {
        return cap.each_span(pixels, [&](const glm::ivec2& first, int last_x) {
            const PixelBox span{first, {last_x, first.y}};
            return !any_block(span, [&](const glm::ivec2& block) {
                for (const unsigned i : SetBits{samples_in(block, span) & wanted(block)}) {
                    const glm::ivec2 pixel = pixel_in(block, i);
                    if (is_visible(context, tile, object, cap.fragment_at(pixel)) && cap.is_accepted(pixel) &&
                        !visit(sample_of(pixel))) {
                        return true;
                    }
                }
                return false;
            });
        });
    });
}

/// Visits the visible samples of an implicit shape, or of the caps of a mesh.
template <Scalar T, class Wanted, class Visit>
bool each_visible_sample(const RenderContext<T>& context, Tile& tile, const TileNode& node,
                         const PixelBox& pixels, Wanted wanted, Visit visit) {
    const ObjectView& object = tile.objects[node.object];
    const ImplicitBound whole(context.projection, object, node.screen_box);
    const PixelBox covered = pixels.sampled_in(node.screen_box.rect);
    if (object.is_cap) {
        return each_visible_cap_sample(context, tile, object, covered, wanted, visit);
    }
    const bool has_blockers = context.blockers != 0;
    const auto stops_in = [&](const glm::ivec2& block) {
        const float farthest = has_blockers ? tile.depth_buffer.farthest_in(block) : background_z;
        const SampleMask asked = whole.nearest() <= farthest ? samples_in(block, covered) & wanted(block) : 0;
        const auto bound = asked != 0 ? whole.within(rect_of_block(block), farthest) : std::nullopt;
        if (!bound) {
            return false;
        }
        if (has_blockers) {
            trace_block(context, tile, block);
        }
        const SampleBlock* samples = has_blockers ? tile.depth_buffer.find(block) : nullptr;
        const auto is_visible_at = [&](unsigned i, const glm::dvec2& point) {
            const VisibilityId winner = samples != nullptr ? samples->id(i) : 0;
            if (object.is_blocker && (winner == 0 || &tile.object_of(winner) == &object)) {
                return winner != 0;
            }
            // An occluder's ray has been cast here already. It needs another only if it may have tied.
            if (object.is_blocker && tile.records[Tile::record_of(winner)].coplanar == 0) {
                return false;
            }
            const float limit = winner != 0 ? samples->tie_limit[i] : background_z;
            const auto fragment = bound->may_be_as_near_as(point, limit)
                                      ? implicit_fragment(context, object, pixel_in(block, i))
                                      : std::nullopt;
            return fragment && is_visible(context, tile, object, *fragment);
        };
        for (const unsigned i : SetBits{asked}) {
            if (const glm::dvec2 point = sample_of(pixel_in(block, i));
                is_visible_at(i, point) && !visit(point)) {
                return true;
            }
        }
        return false;
    };
    // A shape that fills its screen box is found sooner from the middle than from a corner.
    const glm::ivec2 middle = block_of((covered.first + covered.last) / 2);
    return covered.empty() || !(stops_in(middle) || any_block(covered, [&](const glm::ivec2& block) {
                                    return block != middle && stops_in(block);
                                }));
}

}  // namespace raypick::detail
