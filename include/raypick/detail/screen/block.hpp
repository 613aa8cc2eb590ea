// A block of eight by eight pixels, the unit in which samples are drawn and tested.
#pragma once

#include <bit>
#include <cstdint>

#include <raypick/detail/screen/rect.hpp>

namespace raypick::detail {

/// Blocks start at multiples of this many pixels, on the same grid in every tile.
inline constexpr int block_side = 8;
inline constexpr std::size_t block_samples = 64;

/// A coverage mask, with one bit for each sample of a block, row by row from the top left.
using SampleMask = std::uint64_t;
inline constexpr SampleMask all_samples = ~SampleMask{0};

/// Returns the top left pixel of the block that holds `pixel`. A block is always named by that pixel.
inline glm::ivec2 block_of(const glm::ivec2& pixel) {
    return {pixel.x & -block_side, pixel.y & -block_side};
}

inline Rect rect_of_block(const glm::ivec2& block) {
    return PixelBox{block, block + block_side - 1}.rect();
}

/// Returns the pixel of bit number `sample`, in the block that starts at `block`.
inline glm::ivec2 pixel_in(const glm::ivec2& block, unsigned sample) {
    return block + glm::ivec2(sample % block_side, sample / block_side);
}

/// Returns a pixel's bit number within its block. This is the inverse of `pixel_in`.
inline unsigned sample_index(const glm::ivec2& pixel) {
    return static_cast<unsigned>((pixel.y & (block_side - 1)) * block_side + (pixel.x & (block_side - 1)));
}

/// Returns one bit for each column of a block that lies in `box`. The two must overlap.
RAYPICK_INLINE unsigned columns_in(const glm::ivec2& block, const PixelBox& box) {
    return (0xFFU << greater(box.first.x - block.x, 0)) &
           (0xFFU >> greater(block.x + block_side - 1 - box.last.x, 0));
}

/// Returns the samples of a block that lie in `box`.
RAYPICK_INLINE SampleMask samples_in(const glm::ivec2& block, const PixelBox& box) {
    const PixelBox common = box.within({block, block + block_side - 1});
    if (common.empty()) {
        return 0;
    }
    const SampleMask rows = (all_samples << (block_side * (common.first.y - block.y))) &
                            (all_samples >> (block_side * (block.y + block_side - 1 - common.last.y)));
    return rows & (columns_in(block, common) * (all_samples / 0xFF));
}

/// Returns whether `test(block)` holds for any block that has a pixel of `box`.
template <class Test>
RAYPICK_INLINE bool any_block(const PixelBox& box, Test test) {
    const glm::ivec2 first = block_of(box.first);
    for (int y = first.y; y <= box.last.y && !box.empty(); y += block_side) {
        for (int x = first.x; x <= box.last.x; x += block_side) {
            if (test(glm::ivec2(x, y))) {
                return true;
            }
        }
    }
    return false;
}

/// Iterates over the indices of the set bits of a mask, in a range-based `for`.
struct SetBits {
    std::uint64_t bits;

    [[nodiscard]] RAYPICK_INLINE SetBits begin() const { return *this; }
    [[nodiscard]] RAYPICK_INLINE static SetBits end() { return {0}; }
    RAYPICK_INLINE unsigned operator*() const { return static_cast<unsigned>(std::countr_zero(bits)); }
    RAYPICK_INLINE void operator++() { bits &= bits - 1; }
    RAYPICK_INLINE bool operator!=(const SetBits& other) const { return bits != other.bits; }
};

}  // namespace raypick::detail
