// The storage of a Selection: one sorted array, whose changes wait in a short list until it is next iterated.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>
#include <vector>  // It declares std::back_inserter too, and <iterator> would bring in the streams.

namespace raypick::detail {

/// Does what `std::lower_bound` does, in a time that grows with the logarithm of the distance from `first` to
/// the answer. This is the search of Bentley and Yao, "An Almost Optimal Algorithm for Unbounded Searching"
/// (1976).
template <class Iterator, class Id>
Iterator gallop_to(Iterator first, Iterator last, const Id& id) {
    std::ptrdiff_t stride = 1;
    for (; stride < last - first && first[stride - 1] < id; stride *= 2) {
        first += stride;
    }
    return std::lower_bound(first, stride < last - first ? first + stride : last, id);
}

/// Every list of IDs here is in ascending order, with no duplicates. The const members may be called from
/// several threads at once.
template <class Id>
class SortedSet {
public:
    struct Split {
        std::vector<Id> members;
        std::vector<Id> others;
    };

    SortedSet() = default;
    explicit SortedSet(std::vector<Id> ids) : settled_(std::move(ids)), size_(settled_.size()) {}
    SortedSet(const SortedSet& other) : SortedSet(other.in_order()) {}
    SortedSet(SortedSet&& other) noexcept { swap(other); }
    SortedSet& operator=(const SortedSet& other) {
        *this = SortedSet(other);
        return *this;
    }
    SortedSet& operator=(SortedSet&& other) noexcept {
        SortedSet(std::move(other)).swap(*this);
        return *this;
    }
    ~SortedSet() = default;

    [[nodiscard]] std::size_t size() const { return size_; }

    [[nodiscard]] bool contains(const Id& id) const {
        const Lock lock(*this);
        return std::binary_search(settled_.begin(), settled_.end(), id) !=
               std::binary_search(flipped_.begin(), flipped_.end(), id);
    }

    /// The array is valid until the next `flip`.
    [[nodiscard]] const std::vector<Id>& in_order() const {
        const Lock lock(*this);
        if (!flipped_.empty()) {
            settle();
            is_unsettled_.store(false, std::memory_order_release);
        }
        return settled_;
    }

    /// Sorts `ids` into those that are in the set and those that are not.
    [[nodiscard]] Split split(const std::vector<Id>& ids) {
        Split parts;
        Finder in_settled(settled_);
        Finder in_flipped(flipped_);
        for (const Id& id : ids) {
            (in_settled.finds(id) != in_flipped.finds(id) ? parts.members : parts.others).push_back(id);
        }
        return parts;
    }

    /// Removes `leaving`, which are all in the set, and adds `joining`, none of which is once those have
    /// left.
    void flip(const std::vector<Id>& leaving, const std::vector<Id>& joining) {
        if (leaving.empty() && joining.empty()) {
            return;
        }
        // The list is settled once keeping it has cost as much as that does, which is never more than twice
        // the cost of the best schedule.
        if (listing_cost_ > settled_.size()) {
            settle();
        }
        flipped_ = in_just_one(flipped_, in_just_one(leaving, joining));
        listing_cost_ += flipped_.size();
        size_ = size_ + joining.size() - leaving.size();
        is_unsettled_ = !flipped_.empty();
    }

private:
    /// Looks up IDs in ascending order, each from where the last was found.
    class Finder {
    public:
        explicit Finder(const std::vector<Id>& ids) : next_(ids.begin()), end_(ids.end()) {}

        bool finds(const Id& id) {
            next_ = gallop_to(next_, end_, id);
            return next_ != end_ && !(id < *next_);
        }

    private:
        typename std::vector<Id>::const_iterator next_;
        typename std::vector<Id>::const_iterator end_;
    };

    /// Keeps readers apart while one of them may settle the set. A settled set is read with no lock. It
    /// spins, since <mutex> is slow to compile, and the wait is at most one pass over the array.
    class Lock {
    public:
        explicit Lock(const SortedSet& set)
            : held_(set.is_unsettled_.load(std::memory_order_acquire) ? &set.is_locked_ : nullptr) {
            while (held_ != nullptr && held_->exchange(true, std::memory_order_acquire)) {
            }
        }
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock() {
            if (held_ != nullptr) {
                held_->store(false, std::memory_order_release);
            }
        }

    private:
        std::atomic<bool>* held_;
    };

    static std::vector<Id> in_just_one(const std::vector<Id>& a, const std::vector<Id>& b) {
        std::vector<Id> result;
        result.reserve(a.size() + b.size());
        std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(result));
        return result;
    }

    /// Applies `flipped_` to the array, in place. The runs between the changes are moved whole.
    void settle() const {
        // All memory is had first, so that nothing is lost if there is none.
        std::vector<Id> joining;
        joining.reserve(flipped_.size());
        if (size_ > settled_.capacity()) {
            settled_.reserve(size_ + size_ / 2);
        }
        auto kept = settled_.begin();
        auto next = kept;
        for (const Id& id : flipped_) {
            const auto at = gallop_to(next, settled_.end(), id);
            kept = kept == next ? at : std::move(next, at, kept);
            next = at;
            if (at != settled_.end() && !(id < *at)) {
                ++next;
            } else {
                joining.push_back(id);
            }
        }
        settled_.erase(kept, next);

        auto unmoved = settled_.insert(settled_.end(), joining.begin(), joining.end());
        auto filled = settled_.end();
        for (auto id = joining.rbegin(); id != joining.rend(); ++id) {
            const auto at = std::lower_bound(settled_.begin(), unmoved, *id);
            filled = std::move_backward(at, unmoved, filled);
            *--filled = *id;
            unmoved = at;
        }
        flipped_.clear();
        listing_cost_ = 0;
    }

    void swap(SortedSet& other) noexcept {
        settled_.swap(other.settled_);
        flipped_.swap(other.flipped_);
        std::swap(size_, other.size_);
        std::swap(listing_cost_, other.listing_cost_);
        is_unsettled_ = !flipped_.empty();
        other.is_unsettled_ = !other.flipped_.empty();
    }

    /// The members are the IDs that are in just one of these two.
    mutable std::vector<Id> settled_;
    mutable std::vector<Id> flipped_;
    std::size_t size_ = 0;
    mutable std::size_t listing_cost_ = 0;  ///< The IDs written to `flipped_` since it was last settled.
    mutable std::atomic<bool> is_unsettled_ = false;
    mutable std::atomic<bool> is_locked_ = false;
};

}  // namespace raypick::detail
