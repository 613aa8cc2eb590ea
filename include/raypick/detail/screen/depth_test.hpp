// The part of the depth test that SIMD cannot do: settling ties, and asking the filter's `accept`.
#pragma once

#include <optional>

#include <raypick/detail/screen/raster.hpp>
#include <raypick/detail/screen/tie.hpp>
#include <raypick/detail/screen/tile.hpp>

namespace raypick::detail {

/// Tests the fragments of one face against the winners on a tile. It sets up the face only when it has to.
template <Scalar T>
class DepthTest {
public:
    DepthTest(const RenderContext<T>& context, Tile& tile, const ViewLeaf& leaf, unsigned element)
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
        if (object.kind == ShapeKind::implicit) {
            return {0, true};
        }
        if (holder != holder_) {
            holder_ = holder;
            tie_.emplace(context_, triangle(),
                         ViewTriangle(context_.projection, context_.leaf_of(object, node.screen_box),
                                      Tile::element_of(holder)),
                         sample_of(pixel_in(block, *SetBits{samples})));
        }
        return {tie_->won_in(block, samples), tie_->is_coplanar()};
    }

    RAYPICK_INLINE bool is_accepted(const glm::dvec2& point) {
        if (!context_.filter.accept) {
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

template <Scalar T>
RAYPICK_INLINE TieBand tie_band_of(const RenderContext<T>& context, const ViewLeaf& leaf) {
    return {context.projection, leaf.sample_margin, context.max_tolerance(leaf.rounding)};
}

/// Runs `scan_triangle` on each piece of a face. Every function between `dispatch` and this one must be
/// RAYPICK_INLINE, so that it is compiled for the chosen instruction set.
template <class Lanes, Scalar T, class Sink>
RAYPICK_INLINE bool scan_face(const RenderContext<T>& context, const ViewLeaf& leaf, unsigned element,
                              const PixelBox& pixels, DepthBuffer& depth_buffer, ScreenClipper& clipper,
                              Sink& sink) {
    FacePieces pieces(context.projection, leaf, element, clipper);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (!scan_triangle<Lanes>(pieces[i], leaf.sample_margin, tie_band_of(context, leaf), pixels,
                                  depth_buffer, sink)) {
            return false;
        }
    }
    return true;
}

}  // namespace raypick::detail
