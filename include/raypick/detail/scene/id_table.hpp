// A table of records whose IDs carry a generation, so that a stale one is noticed.
#pragma once

#include <cstdint>
#include <utility>

#include <raypick/detail/errors.hpp>
#include <raypick/detail/tree/paged_array.hpp>

namespace raypick::detail {

inline Error stale_error(const char* noun) {
    return make_error(ErrorCode::stale_id, {"the ", noun, " ID is stale: it was removed, or never added"});
}

/// A slot map: it finds records by index and generation. A record's `generation` is odd while it is in use.
/// The free records form a list through `next_free`, so that removing one cannot fail.
template <class Key, class Record>
class IdTable {
public:
    explicit IdTable(AllocatorView allocator) : records_(allocator) {}

    /// The number of records in use.
    [[nodiscard]] std::size_t size() const { return used_count_.value; }
    /// Every index in use is below this.
    [[nodiscard]] std::size_t index_count() const { return records_.size(); }

    [[nodiscard]] bool contains(Key id) const {
        return id.index < records_.size() && id.generation % 2 == 1 &&
               records_[id.index].generation == id.generation;
    }
    [[nodiscard]] Key id_at(std::uint32_t index) const { return {index, records_[index].generation}; }
    RAYPICK_INLINE Record& operator[](std::uint32_t index) { return records_[index]; }
    RAYPICK_INLINE const Record& operator[](std::uint32_t index) const { return records_[index]; }

    /// If it throws, nothing has changed.
    Key add(Record&& record) {
        if (free_count_.value == 0) {
            const auto index = static_cast<std::uint32_t>(records_.size());
            records_.resize(index + std::size_t{1});
            release(index, dropped_generation_);
        }
        const std::uint32_t index = std::exchange(first_free_, records_[first_free_].next_free);
        --free_count_.value;
        ++used_count_.value;
        record.generation = records_[index].generation + 1;
        records_[index] = std::move(record);
        return id_at(index);
    }

    void remove(Key id) {
        records_[id.index] = {};
        --used_count_.value;
        // An index whose generations have run out is never used again.
        if (id.generation != UINT32_MAX) {
            release(id.index, id.generation + 1);
        }
    }

    /// Drops the free records after the last that is in use, and has the lowest of the others used first.
    void shrink_to_fit() {
        // A retired record's generation has wrapped round to zero.
        const auto is_free = [this](std::size_t index) {
            return records_[index].generation % 2 == 0 && records_[index].generation != 0;
        };
        std::size_t count = records_.size();
        for (; count > 0 && is_free(count - 1); --count) {
            dropped_generation_ = greater(dropped_generation_, records_[count - 1].generation);
        }
        records_.resize(count);
        free_count_ = {};
        while (count-- > 0) {
            if (is_free(count)) {
                release(static_cast<std::uint32_t>(count), records_[count].generation);
            }
        }
        records_.shrink_to_fit();
    }

private:
    void release(std::uint32_t index, std::uint32_t generation) {
        records_[index].generation = generation;
        records_[index].next_free = std::exchange(first_free_, index);
        ++free_count_.value;
    }

    PagedArray<Record> records_;
    Count used_count_;
    Count free_count_;
    std::uint32_t first_free_ = 0;
    /// The highest generation of a record that has been dropped. New ones start from it, so that old IDs stay
    /// stale.
    std::uint32_t dropped_generation_ = 0;
};

}  // namespace raypick::detail
