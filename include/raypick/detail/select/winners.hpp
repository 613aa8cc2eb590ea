// Which of a tile's contenders show at a sample in a region.
#pragma once

#include <cstring>
#include <utility>

#include <raypick/detail/screen/region_test.hpp>
#include <raypick/detail/screen/shown.hpp>

namespace raypick::detail {

/// Calls `mark(owner)` for the owners that win any of `pixels` in the region, or share one with a winner in
/// their own plane, and that `is_wanted(owner)`, until that call returns false. It is a question of only the
/// faces on a tile; implicit shapes have `each_shown_sample`.
template <Scalar T, class IsWanted, class Mark>
void find_winners(const Sight<T>& sight, Tile& tile, const RegionTest& region, const PixelBox& pixels,
                  Outliner& outliner, IsWanted is_wanted, Mark mark) {
    const auto wanted_in = [&](const SampleBlock& samples) {
        const float* owners = samples.owner_bits.data();
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): they are the bits of integers
        if (std::memcmp(owners, owners + 1, (block_samples - 1) * sizeof(float)) == 0) {
            return samples.owner(0) != 0 && is_wanted(samples.owner(0)) ? all_samples : 0;
        }
        SampleMask wanted = 0;
        for (unsigned i = 0; i < block_samples; ++i) {
            wanted |= SampleMask{samples.owner(i) != 0 && is_wanted(samples.owner(i))} << i;
        }
        return wanted;
    };
    const auto in_region = [&](const glm::ivec2& block) {
        return samples_in(block, pixels) & region.samples_in(block);
    };
    const bool is_stopped = any_block(pixels, [&](const glm::ivec2& block) {
        const SampleBlock* samples = tile.canvas.find(block);
        SampleMask wanted = samples != nullptr ? wanted_in(*samples) : 0;
        wanted = wanted != 0 ? wanted & in_region(block) : 0;
        if (wanted != 0 && !tile.implicit_contenders.empty()) {
            trace_block(sight, tile, block);
            wanted &= wanted_in(*samples);
        }
        Owner last = 0;
        for (const unsigned i : SetBits{wanted}) {
            if (std::exchange(last, samples->owner(i)) != samples->owner(i) && !mark(last)) {
                return true;
            }
        }
        return false;
    });
    const Rect area = pixels.rect();
    // The list may grow meanwhile, as blocks are traced.
    for (std::size_t i = 0; i < tile.coplanar_contenders.size() && !is_stopped; ++i) {
        const std::uint32_t contender = tile.coplanar_contenders[i];
        const Patch& patch = tile.contenders[contender].patch;
        for (const unsigned element :
             SetBits{patch.footprint.rect.meets(area) ? tile.contenders[contender].coplanar : 0}) {
            const Owner owner = Tile::owner_of(contender, element);
            if (is_wanted(owner) &&
                !each_shown_sample(sight, tile, sight.leaf_of(tile.objects[patch.object], patch.footprint),
                                   element, pixels, outliner, in_region,
                                   [](const glm::dvec2&) { return false; }) &&
                !mark(owner)) {
                return;
            }
        }
    }
}

}  // namespace raypick::detail
