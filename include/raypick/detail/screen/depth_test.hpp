// The part of the depth test that SIMD cannot do: settling ties, and asking the filter's `accept`.
#pragma once

#include <optional>

#include <raypick/detail/screen/raster.hpp>
#include <raypick/detail/screen/tie.hpp>
#include <raypick/detail/screen/tile.hpp>

namespace raypick::detail {

/// The fragments of one face, against the winners on a tile. It works out nothing until it has to.
template <Scalar T>
class DepthTest {
public:
    DepthTest(const Sight<T>& sight, Tile& tile, const ViewLeaf& leaf, unsigned element)
        : sight_(sight), tile_(tile), leaf_(leaf), element_(element) {}

    struct Verdict {
        bool wins;
        bool is_coplanar;
    };

    /// For a sample at which the fragment is `tied` with the holder's.
    Verdict settle(const glm::dvec2& point, Owner holder) {
        const Patch& patch = tile_.contenders[Tile::contender_of(holder)].patch;
        const ObjectView& object = tile_.objects[patch.object];
        if (object.kind == ShapeKind::implicit) {
            return {false, true};
        }
        if (holder != holder_) {
            holder_ = holder;
            tie_.emplace(
                sight_, facet(),
                Facet(sight_.projection, sight_.leaf_of(object, patch.footprint), Tile::element_of(holder)),
                point);
        }
        return {tie_->is_won_at(point), tie_->is_coplanar()};
    }

    RAYPICK_INLINE bool is_accepted(const glm::dvec2& point) {
        if (!sight_.filter.accept) {
            return true;
        }
        if (!hits_) {
            hits_.emplace(sight_, leaf_, element_, facet().side);
        }
        return hits_->is_accepted(facet_->barycentric_within(sight_.projection, point));
    }

    const Facet& facet() { return facet_ ? *facet_ : facet_.emplace(sight_.projection, leaf_, element_); }

private:
    const Sight<T>& sight_;
    Tile& tile_;
    const ViewLeaf& leaf_;
    unsigned element_;
    Owner holder_ = 0;  ///< The one that `tie_` is with.
    std::optional<Facet> facet_;
    std::optional<Tie> tie_;
    std::optional<ElementHits<T>> hits_;
};

template <Scalar T>
RAYPICK_INLINE TieBand ties_of(const Sight<T>& sight, const ViewLeaf& leaf) {
    return {sight.projection, leaf.sample_margin, sight.most_tolerance(leaf.rounding)};
}

/// Runs `scan_triangle` on each piece of a face. Mark all between `dispatch` and this RAYPICK_INLINE.
template <class Lanes, Scalar T, class Sink>
RAYPICK_INLINE bool scan_face(const Sight<T>& sight, const ViewLeaf& leaf, unsigned element,
                              const PixelBox& pixels, Canvas& canvas, Outliner& outliner, Sink& sink) {
    FacePieces pieces(sight.projection, leaf, element, outliner);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (!scan_triangle<Lanes>(pieces[i], leaf.sample_margin, ties_of(sight, leaf), pixels, canvas,
                                  sink)) {
            return false;
        }
    }
    return true;
}

}  // namespace raypick::detail
