// Finds the leaf that holds an element, for edits.
#pragma once

#include <cstdint>

#include <raypick/detail/mesh_tree/leaves.hpp>
#include <raypick/detail/tree/buffer.hpp>

namespace raypick::detail {

/// It gives `no_index` for an element that is in no leaf. A cloud never uses a number again, so its map
/// leaves out those before its oldest point, and a scan that keeps only its latest sweeps does not grow.
class LeafMap {
public:
    explicit LeafMap(AllocatorView allocator) : leaves_(allocator) {}

    [[nodiscard]] bool empty() const { return leaves_.empty(); }
    [[nodiscard]] std::size_t heap_bytes() const { return bytes_held(leaves_); }

    [[nodiscard]] std::uint32_t operator[](std::uint32_t element) const {
        return element < first_ ? no_index : leaves_[element - first_];
    }
    void set(const LeafElements& elements, std::uint32_t leaf) {
        for (unsigned lane = 0; lane < elements.count(); ++lane) {
            leaves_[elements.primitives[lane] - first_] = leaf;
        }
    }

    /// Makes the map for the elements from `first` up to `end`, all in no leaf.
    RAYPICK_LAZY
    void reset(std::size_t first, std::size_t end) {
        deferred<Lazy>(leaves_).assign(end - first, no_index);
        first_ = first;
        gone_ = 0;
    }

    RAYPICK_LAZY
    void resize(std::size_t end) {
        make_room(deferred<Lazy>(leaves_), end - first_);
        deferred<Lazy>(leaves_).resize(end - first_, no_index);
    }

    /// Drops the entries before the oldest point, once they are more than half of the map. It is for a cloud.
    RAYPICK_LAZY
    void forget_oldest() {
        while (gone_ < leaves_.size() && leaves_[gone_] == no_index) {
            ++gone_;
        }
        if (gone_ > leaves_.size() / 2) {
            deferred<Lazy>(leaves_).erase(leaves_.begin(),
                                          leaves_.begin() + static_cast<std::ptrdiff_t>(gone_));
            first_ += std::exchange(gone_, 0);
        }
    }

private:
    Array<std::uint32_t> leaves_;
    std::size_t first_ = 0;  ///< The element that `leaves_` starts at.
    std::size_t gone_ = 0;   ///< How many at its start are known to be in no leaf.
};

}  // namespace raypick::detail
