// Looks objects up in a filter's `ignore`, which is in no order and may be long.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <raypick/detail/compiler.hpp>
#include <raypick/scene/ids.hpp>

namespace raypick::detail {

/// An index for one query. It is made in one pass over the list, which is all that most queries spend on it.
/// For each object index it keeps one byte, which says what part of the list to look in.
class IgnoredObjects {
public:
    /// It borrows the list. Indices from `index_count` on are of no object.
    RAYPICK_LAZY
    IgnoredObjects(const std::vector<ObjectId>& list, std::size_t index_count)
        : list_(list), part_size_(list.size() / max_parts + 1) {
        // A short list is searched sooner than the bytes are cleared.
        if (list.size() < min_length + index_count / bytes_per_comparison) {
            return;
        }
        deferred<Lazy>(part_of_).resize(index_count);
        std::uint8_t* const part_of = part_of_.data();
        for (std::size_t part = 0; part < max_parts; ++part) {
            for (const ObjectId id : part_at(part)) {
                if (id.index < index_count) {
                    part_of[id.index] = static_cast<std::uint8_t>(part + 1);
                }
            }
        }
    }

    [[nodiscard]] bool contains(ObjectId id) const {
        if (id.index >= part_of_.size()) {
            return is_in(list_, id);
        }
        // Stale IDs may share an index with this one, so it can still be in an earlier part.
        return part_of_[id.index] != 0 && (is_in(part_at(part_of_[id.index] - 1U), id) || is_in(list_, id));
    }

    static bool is_in(std::span<const ObjectId> list, ObjectId id) {
        return std::find(list.begin(), list.end(), id) != list.end();
    }

private:
    static constexpr std::size_t max_parts = UINT8_MAX;
    static constexpr std::size_t min_length = 32;
    /// A query looks up a few dozen objects, and a few dozen bytes are cleared in the time of one comparison.
    static constexpr std::size_t bytes_per_comparison = 1024;

    [[nodiscard]] std::span<const ObjectId> part_at(std::size_t part) const {
        const std::size_t first = std::min<std::size_t>(part * part_size_, list_.size());
        return {list_.data() + first, std::min<std::size_t>(part_size_, list_.size() - first)};
    }

    const std::vector<ObjectId>& list_;
    std::size_t part_size_;
    std::vector<std::uint8_t>
        part_of_;  ///< One more than the last part that has the index, or zero for none.
};

}  // namespace raypick::detail
