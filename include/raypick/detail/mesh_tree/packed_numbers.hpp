// Whole numbers of any width up to 32 bits, stored end to end in words.
#pragma once

#include <cstdint>
#include <span>

#include <raypick/detail/compiler.hpp>

namespace raypick::detail {

/// It borrows the words. The first number is in the lowest bits of the first word.
struct PackedNumbers {
    const std::uint32_t* words = nullptr;
    unsigned width = 32;  ///< In bits, from 1 up.

    RAYPICK_INLINE std::uint32_t operator[](unsigned nth) const {
        const unsigned first_bit = nth * width;
        const std::uint64_t both = words[first_bit / 32] | std::uint64_t{words[(first_bit + width - 1) / 32]}
                                                               << 32U;
        return static_cast<std::uint32_t>(both >> first_bit % 32 & ((std::uint64_t{1} << width) - 1));
    }
};

/// Writes `numbers`, each of which fits in `width` bits, and zeros in the rest of their last word.
RAYPICK_INLINE void pack_numbers(std::span<const std::uint32_t> numbers, unsigned width,
                                 std::uint32_t* words) {
    std::uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (const std::uint32_t number : numbers) {
        pending |= std::uint64_t{number} << pending_bits;
        pending_bits += width;
        *words = static_cast<std::uint32_t>(pending);
        words += pending_bits / 32;
        pending >>= pending_bits & 32U;
        pending_bits %= 32;
    }
    if (pending_bits > 0) {
        *words = static_cast<std::uint32_t>(pending);
    }
}

}  // namespace raypick::detail
