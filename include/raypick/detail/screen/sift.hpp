// Rules out the elements of a large leaf that cannot show on a tile. A leaf's box says little about long
// elements: most of them miss a tile that it covers, or are hidden there though one end of the box is near.
#pragma once

#include <raypick/detail/screen/facet.hpp>
#include <raypick/detail/screen/strip.hpp>
#include <raypick/detail/screen/tile.hpp>

namespace raypick::detail {

/// Something is long if it is more than this many pixels across. What is shorter is judged by its rectangle.
inline constexpr double long_in_pixels = 3 * block_side;

RAYPICK_INLINE bool is_long(const Rect& rect) {
    return greater(rect.hi.x - rect.lo.x, rect.hi.y - rect.lo.y) > long_in_pixels;
}

/// Whether the samples drawn so far hide every point of a strip, taken a block's length at a time.
RAYPICK_LAZY
bool samples_hide(const Projection& projection, Canvas& canvas, const Strip& strip) {
    const PixelBox around = canvas.pixels().surrounding(strip.rect());
    const PixelBox turned{strip.turned(around.first), strip.turned(around.last)};
    for (int first = turned.first.x; first <= turned.last.x && !turned.empty();
         first = (first | (block_side - 1)) + 1) {
        const int last = lesser(first | (block_side - 1), turned.last.x);
        // A sample is one of the four round any point that is within a pixel of it.
        const Strip::Piece piece = strip.between(first - 0.5, last + 1.5);
        const int low = floor_within(piece.low - 0.5, turned.first.y, turned.last.y + 1);
        const int high = floor_within(piece.high + 0.5, turned.first.y - 1, turned.last.y);
        if (low <= high &&
            !canvas.hides({strip.turned(glm::ivec2(first, low)), strip.turned(glm::ivec2(last, high))},
                          closed_gap_limit(projection, piece.nearest))) {
            return false;
        }
    }
    return true;
}

/// Around the used elements of a leaf that is unclipped.
inline Strip strip_of(const ViewLeaf& leaf) {
    unsigned vertices = 0;
    for (const unsigned element : SetBits{leaf.used}) {
        vertices |= leaf.vertices_of(element);
    }
    return Strip([&](auto visit) {
        for (const unsigned vertex : SetBits{vertices}) {
            visit(ViewLeaf::at(leaf.screen, vertex));
        }
    });
}

/// How closely `sift` looks.
enum class Sifting {
    quick,     ///< If the whole leaf is one narrow strip, its elements all stay or all go.
    thorough,  ///< For a leaf that will be asked about many times.
};

/// Takes the elements that are outside a canvas, or hidden on it, out of `leaf.used`.
RAYPICK_LAZY
void sift(const Projection& projection, Canvas& canvas, ViewLeaf& leaf, Outliner& outliner, Sifting sifting) {
    const Rect area = canvas.pixels().rect();
    std::array<unsigned, 4> beyond{};  // for each side of the area, one bit for each vertex
    for (unsigned vertex = 0; vertex < leaf_capacity; ++vertex) {
        const glm::dvec3 view = ViewLeaf::at(leaf.view, vertex);
        const double w = projection.w_of(view);
        beyond[0] |= unsigned{view.x < area.lo.x * w} << vertex;
        beyond[1] |= unsigned{view.x > area.hi.x * w} << vertex;
        beyond[2] |= unsigned{view.y < area.lo.y * w} << vertex;
        beyond[3] |= unsigned{view.y > area.hi.y * w} << vertex;
    }
    for (const unsigned element : SetBits{leaf.used}) {
        const unsigned own = leaf.vertices_of(element);
        const unsigned least_within =
            lesser(lesser(own & ~beyond[0], own & ~beyond[1]), lesser(own & ~beyond[2], own & ~beyond[3]));
        leaf.used &= ~(unsigned{least_within == 0} << element);
    }
    if (leaf.used != 0 && leaf.is_unclipped()) {
        const Strip strip = strip_of(leaf);
        leaf.used = samples_hide(projection, canvas, strip) ? 0 : leaf.used;
        if (sifting == Sifting::quick && strip.width() <= block_side) {
            return;
        }
    }
    for (const unsigned element : SetBits{leaf.used}) {
        const Outline outline = leaf.is_unclipped(element) ? outline_of(leaf, element, outliner)
                                                           : outliner.clip(leaf.simplex(leaf.view, element),
                                                                           leaf.rounding.world, area);
        if (!outline.empty() && sifting == Sifting::quick && !is_long(rect_of(outline))) {
            continue;
        }
        const auto each_corner = [outline](auto visit) {
            for (const ScreenCorner& corner : outline) {
                visit(corner.screen());
            }
        };
        leaf.used &=
            ~(unsigned{outline.empty() || samples_hide(projection, canvas, Strip(each_corner))} << element);
    }
}

}  // namespace raypick::detail
