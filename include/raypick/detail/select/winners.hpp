// Finds which of the faces drawn on a tile are visible at a sample in a region.
#pragma once

#include <cstring>
#include <utility>

#include <raypick/detail/screen/region_test.hpp>
#include <raypick/detail/screen/visible_samples.hpp>

namespace raypick::detail {

/// Calls `mark(id)` for each face that passes `is_wanted(id)` and that wins one of `pixels` in the region, or
/// shares one with a coplanar winner. It stops when `mark` returns false. It is meant only for faces;
/// implicit shapes use `each_visible_sample`.
template <Scalar T, class IsWanted, class Mark>
void find_winners(const RenderContext<T>& context, Tile& tile, const RegionTest& region,
                  const PixelBox& pixels, ScreenClipper& clipper, IsWanted is_wanted, Mark mark) {
    const auto wanted_in = [&](const SampleBlock& samples) {
        const float* ids = samples.id_bits.data();
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): they are the bits of integers
        if (std::memcmp(ids, ids + 1, (block_samples - 1) * sizeof(float)) == 0) {
            return samples.id(0) != 0 && is_wanted(samples.id(0)) ? all_samples : 0;
        }
        SampleMask wanted = 0;
        for (unsigned i = 0; i < block_samples; ++i) {
            wanted |= SampleMask{samples.id(i) != 0 && is_wanted(samples.id(i))} << i;
        }
        return wanted;
    };
    const auto in_region = [&](const glm::ivec2& block) {
        return samples_in(block, pixels) & region.samples_in(block);
    };
    const bool is_stopped = any_block(pixels, [&](const glm::ivec2& block) {
        const SampleBlock* samples = tile.depth_buffer.find(block);
        SampleMask wanted = samples != nullptr ? wanted_in(*samples) : 0;
        wanted = wanted != 0 ? wanted & in_region(block) : 0;
        if (wanted != 0 && !tile.implicit_records.empty()) {
            trace_block(context, tile, block);
            wanted &= wanted_in(*samples);
        }
        VisibilityId last = 0;
        for (const unsigned i : SetBits{wanted}) {
            if (std::exchange(last, samples->id(i)) != samples->id(i) && !mark(last)) {
                return true;
            }
        }
        return false;
    });
    const Rect area = pixels.rect();
    // The list may grow during the loop, as blocks are traced.
    for (std::size_t i = 0; i < tile.coplanar_records.size() && !is_stopped; ++i) {
        const std::uint32_t record = tile.coplanar_records[i];
        const TileNode& node = tile.records[record].node;
        for (const unsigned element :
             SetBits{node.screen_box.rect.overlaps(area) ? tile.records[record].coplanar : 0}) {
            const VisibilityId id = Tile::make_id(record, element);
            if (is_wanted(id) &&
                !each_visible_sample(context, tile,
                                     context.leaf_of(tile.objects[node.object], node.screen_box), element,
                                     pixels, clipper, in_region, [](const glm::dvec2&) { return false; }) &&
                !mark(id)) {
                return;
            }
        }
    }
}

}  // namespace raypick::detail
