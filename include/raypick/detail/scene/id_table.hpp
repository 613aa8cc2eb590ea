// A table of records whose IDs carry a generation, so that a stale one is noticed.
#pragma once

#include <cstdint>
#include <utility>

#include <raypick/detail/errors.hpp>
#include <raypick/detail/tree/buffer.hpp>

namespace raypick::detail {

inline Error stale_error(const char* noun) {
    return make_error(ErrorCode::stale_id, {"the ", noun, " ID is stale: it was removed, or never added"});
}

/// A slot map: it finds records by index and generation. A record's `generation` is odd while it is in use.
template <class Key, class Records>
class IdTable {
public:
    using Record = typename Records::value_type;

    explicit IdTable(AllocatorView allocator) : records_(allocator), free_(allocator) {}

    /// The number of records in use.
    [[nodiscard]] std::size_t size() const { return records_.size() - free_.size() - retired_; }
    /// One more than the highest index that has ever been used.
    [[nodiscard]] std::size_t index_count() const { return records_.size(); }

    [[nodiscard]] bool contains(Key id) const {
        return id.index < records_.size() && id.generation % 2 == 1 &&
               records_[id.index].generation == id.generation;
    }
    [[nodiscard]] Key id_at(std::uint32_t index) const { return {index, records_[index].generation}; }
    Record& operator[](std::uint32_t index) { return records_[index]; }
    const Record& operator[](std::uint32_t index) const { return records_[index]; }

    Key add(Record&& record) {
        if (free_.empty()) {
            free_.push_back(static_cast<std::uint32_t>(records_.size()));
            records_.emplace_back();
        }
        const std::uint32_t index = free_.back();
        free_.pop_back();
        record.generation = records_[index].generation + 1;
        records_[index] = std::move(record);
        return id_at(index);
    }

    void remove(Key id) {
        records_[id.index] = {};
        records_[id.index].generation = id.generation + 1;
        // An index whose generations have run out is never used again.
        if (id.generation == UINT32_MAX) {
            ++retired_;
        } else {
            free_.push_back(id.index);
        }
    }

private:
    Records records_;
    Array<std::uint32_t> free_;
    std::size_t retired_ = 0;
};

}  // namespace raypick::detail
