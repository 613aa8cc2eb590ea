// Culls the elements of a long leaf that cannot show on a tile. A leaf's box says little about long elements:
// most of them miss a tile that it covers, or are hidden there though one end of the box is near.
#pragma once

#include <raypick/detail/screen/strip.hpp>
#include <raypick/detail/screen/tile.hpp>
#include <raypick/detail/screen/triangle_setup.hpp>

namespace raypick::detail {

/// A box is long if it is more than this many pixels across. A shorter one is culled by its rectangle alone,
/// which is cheaper than a strip but less tight. The value is tuned.
inline constexpr double long_in_pixels = 3 * block_side;

RAYPICK_INLINE bool is_long(const Rect& rect) {
    return greater(rect.hi.x - rect.lo.x, rect.hi.y - rect.lo.y) > long_in_pixels;
}

/// Returns whether the samples drawn so far hide every point of a strip. It tests a block's length at a time.
RAYPICK_LAZY
bool samples_hide(const Projection& projection, DepthBuffer& depth_buffer, const ObjectView& object,
                  const Strip& strip) {
    const PixelBox around = depth_buffer.pixels().surrounding(strip.rect());
    const PixelBox range{strip.to_major_axis(around.first), strip.to_major_axis(around.last)};
    for (int first = range.first.x; first <= range.last.x && !range.empty();
         first = (first | (block_side - 1)) + 1) {
        const int last = lesser(first | (block_side - 1), range.last.x);
        // A sample is one of the four around any point that is within a pixel of it.
        const Strip::Piece piece = strip.between(first - 0.5, last + 1.5);
        const int low = floor_within(piece.low - 0.5, range.first.y, range.last.y + 1);
        const int high = floor_within(piece.high + 0.5, range.first.y - 1, range.last.y);
        if (low <= high && !depth_buffer.hides({strip.to_major_axis(glm::ivec2(first, low)),
                                                strip.to_major_axis(glm::ivec2(last, high))},
                                               closed_gap_limit(projection, object.drawn_z(piece.nearest)))) {
            return false;
        }
    }
    return true;
}

/// Returns the strip around the used elements of a leaf, which must be unclipped.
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

/// How much work `cull_elements` does.
enum class CullEffort {
    quick,     ///< If the whole leaf is one narrow strip, its elements all stay or all go.
    thorough,  ///< Each element is tested, which pays for a leaf that will be queried many times.
};

/// Removes from `leaf.used` the elements that are outside a depth buffer, or hidden in it. They must not be
/// sprites.
RAYPICK_LAZY
void cull_elements(const Projection& projection, DepthBuffer& depth_buffer, ViewLeaf& leaf,
                   ScreenClipper& clipper, CullEffort effort) {
    const Rect area = depth_buffer.pixels().rect();
    // These are outcodes. For each side of the area, they have one bit for each vertex that is beyond it.
    std::array<unsigned, 4> beyond{};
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
        const unsigned fewest_inside =
            lesser(lesser(own & ~beyond[0], own & ~beyond[1]), lesser(own & ~beyond[2], own & ~beyond[3]));
        leaf.used &= ~(unsigned{fewest_inside == 0} << element);
    }
    if (leaf.used != 0 && leaf.is_unclipped()) {
        const Strip strip = strip_of(leaf);
        leaf.used = samples_hide(projection, depth_buffer, *leaf.object, strip) ? 0 : leaf.used;
        if (effort == CullEffort::quick && strip.width() <= block_side) {
            return;
        }
    }
    for (const unsigned element : SetBits{leaf.used}) {
        const ScreenPolygon polygon =
            leaf.is_unclipped(element)
                ? polygon_of(leaf, element, clipper)
                : clipper.clip(leaf.simplex(leaf.view, element), leaf.rounding.world, area);
        if (!polygon.empty() && effort == CullEffort::quick && !is_long(rect_of(polygon))) {
            continue;
        }
        const auto each_corner = [polygon](auto visit) {
            for (const ScreenVertex& corner : polygon) {
                visit(corner.screen());
            }
        };
        leaf.used &= ~(unsigned{polygon.empty() ||
                                samples_hide(projection, depth_buffer, *leaf.object, Strip(each_corner))}
                       << element);
    }
}

}  // namespace raypick::detail
