// A set of indices, stored as a bitset.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include <raypick/detail/screen/block.hpp>

namespace raypick::detail {

/// The indices must be below a limit. Setting bits and reading them back is far quicker than sorting.
class IndexSet {
public:
    RAYPICK_LAZY
    explicit IndexSet(std::size_t limit = 0) : words_(limit / 64 + 1) {}

    void insert(std::size_t number) { words_[number / 64] |= std::uint64_t{1} << number % 64; }
    [[nodiscard]] bool contains(std::size_t number) const {
        return (words_[number / 64] >> number % 64 & 1U) != 0;
    }

    /// `other` must have the same limit.
    void insert_all(const IndexSet& other) {
        for (std::size_t i = 0; i < words_.size(); ++i) {
            words_[i] |= other.words_[i];
        }
    }

    RAYPICK_LAZY
    [[nodiscard]] std::vector<std::uint32_t> in_order() const {
        std::size_t count = 0;
        for (const std::uint64_t word : words_) {
            count += word != 0 ? static_cast<std::size_t>(std::popcount(word)) : 0;
        }
        std::vector<std::uint32_t> numbers(count);
        std::uint32_t* next = numbers.data();
        for (std::uint32_t i = 0; i < words_.size(); ++i) {
            for (const unsigned bit : SetBits{words_[i]}) {
                *next++ = 64 * i + bit;
            }
        }
        return numbers;
    }

private:
    std::vector<std::uint64_t> words_;
};

}  // namespace raypick::detail
