// The part of the depth test that SIMD cannot do: settling ties, and asking the mask and the filter's
// `accept`.
#pragma once

#include <optional>
#include <utility>

#include <raypick/detail/screen/element_hits.hpp>
#include <raypick/detail/screen/fragment.hpp>
#include <raypick/detail/screen/raster.hpp>
#include <raypick/detail/screen/tie.hpp>

namespace raypick::detail {

template <Scalar T>
RAYPICK_INLINE TieBand tie_band_of(const RenderContext<T>& context, const ViewLeaf& leaf) {
    return {context.projection, leaf.sample_margin, context.max_tolerance(leaf.rounding)};
}

/// Tests the fragments of one face against the winners on a tile. It sets up the face only when it has to.
template <Scalar T>
class FragmentTest {
public:
    FragmentTest(const RenderContext<T>& context, Tile& tile, const ViewLeaf& leaf, unsigned element)
        : context_(context), tile_(tile), leaf_(leaf), element_(element) {}

    struct TieResult {
        SampleMask won;
        bool is_coplanar;
    };

    /// Resolves a tie, at some `samples` of a block, between this face and the element `holder` that has won
    /// them so far.
    TieResult resolve_tie(const glm::ivec2& block, SampleMask samples, VisibilityId holder) {
        const TileNode& node = tile_.records[Tile::record_of(holder)].node;
        const ObjectView& object = tile_.objects[node.object];
        // A mesh meets its own cap along the rim, where only its outside may show, and in faces that lie in
        // the section.
        if (object.is_cap && object.index == leaf_.object->index && !object.is_overlay) {
            return {triangle().side == Side::front ? samples : 0, false};
        }
        TieResult result{0, false};
        // Overlays of one order tie in the depth buffer at any distance, and their real depths decide first.
        if (object.kind != ShapeKind::mesh || leaf_.object->is_overlay) {
            const SampleBlock& held = *tile_.depth_buffer.find(block);
            for (const unsigned i : SetBits{std::exchange(samples, 0)}) {
                const DepthResult depth =
                    close_depth_result(tile_, held, *leaf_.object, fragment_at(pixel_in(block, i)));
                if (depth.is_tied && object.kind == ShapeKind::mesh) {
                    samples |= SampleMask{1} << i;
                } else {
                    result = {result.won | SampleMask{depth.wins} << i, result.is_coplanar || depth.shares};
                }
            }
        }
        if (samples == 0) {
            return result;
        }
        if (holder != holder_) {
            holder_ = holder;
            tie_.emplace(context_, triangle(),
                         ViewTriangle(context_.projection, context_.leaf_of(object, node.screen_box),
                                      Tile::element_of(holder)),
                         sample_of(pixel_in(block, *SetBits{samples})));
        }
        return {result.won | tie_->won_in(block, samples), tie_->is_coplanar()};
    }

    RAYPICK_INLINE Fragment fragment_at(const glm::ivec2& pixel) {
        const DepthPlane& depths = triangle().depths;
        const double z = clamped<double>(depths.at(sample_of(pixel)), -max_fragment_z, max_fragment_z);
        return {pixel, static_cast<float>(z), tie_band_of(context_, leaf_).at(z, depths)};
    }

    RAYPICK_INLINE bool is_accepted(const glm::dvec2& point) {
        if (!leaf_.object->has_predicate) {
            return true;
        }
        if (!hits_) {
            hits_.emplace(context_, leaf_, element_, triangle().side);
        }
        return hits_->is_accepted(triangle_->barycentric_within(context_.projection, point));
    }

    const ViewTriangle& triangle() {
        return triangle_ ? *triangle_ : triangle_.emplace(context_.projection, leaf_, element_);
    }

private:
    const RenderContext<T>& context_;
    Tile& tile_;
    const ViewLeaf& leaf_;
    unsigned element_;
    VisibilityId holder_ = 0;  ///< The element that `tie_` was set up against.
    std::optional<ViewTriangle> triangle_;
    std::optional<Tie> tie_;
    std::optional<ElementHits<T>> hits_;
};

/// Runs `scan_triangle` on each piece of a face. Every function between `dispatch` and this one must be
/// RAYPICK_INLINE, so that it is compiled for the chosen instruction set.
template <class Lanes, Scalar T, class Sink>
RAYPICK_INLINE bool scan_face(const RenderContext<T>& context, const ViewLeaf& leaf, unsigned element,
                              const PixelBox& pixels, DepthBuffer& depth_buffer, ScreenClipper& clipper,
                              Sink& sink) {
    FacePieces pieces(context.projection, leaf, element, clipper);
    const TieBand ties =
        leaf.object->is_overlay ? TieBand(context.projection, 0, 0) : tie_band_of(context, leaf);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (!scan_triangle<Lanes>(pieces[i], leaf.sample_margin, ties, pixels, depth_buffer, sink)) {
            return false;
        }
    }
    return true;
}

}  // namespace raypick::detail
