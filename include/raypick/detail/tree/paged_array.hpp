// An array that grows without ever copying more than one page of itself.
#pragma once

#include <bit>
#include <cstddef>
#include <utility>

#include <raypick/detail/math/arithmetic.hpp>
#include <raypick/detail/tree/buffer.hpp>

namespace raypick::detail {

/// It has the few members of `std::vector` that a scene needs. A vector of a million objects would stall one
/// `add_object` to copy them all, and then hold twice the memory. Every page but the last has its full
/// capacity.
template <class Element>
class PagedArray {
public:
    using value_type = Element;

    /// Reads an array until that next grows. It is one pointer, so that a traversal can keep it in a
    /// register.
    class View {
    public:
        explicit View(const Buffer<Element>* pages = nullptr) : pages_(pages) {}

        explicit operator bool() const { return pages_ != nullptr; }
        RAYPICK_INLINE const Element& operator[](std::size_t index) const {
            return pages_[index / page_size][index % page_size];
        }

    private:
        const Buffer<Element>* pages_;
    };

    explicit PagedArray(AllocatorView allocator) : pages_(allocator) {}

    [[nodiscard]] ArrayAllocator<Element> get_allocator() const { return pages_.get_allocator(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] std::size_t size() const { return size_.value; }
    [[nodiscard]] std::size_t capacity() const {
        return pages_.empty() ? 0
                              : (pages_.size() - 1) * page_size + lesser(pages_.back().capacity(), page_size);
    }

    [[nodiscard]] View view() const { return View(pages_.data()); }
    RAYPICK_INLINE const Element& operator[](std::size_t index) const { return view()[index]; }
    RAYPICK_INLINE Element& operator[](std::size_t index) {
        return pages_[index / page_size][index % page_size];
    }

    void reserve(std::size_t count) {
        while (capacity() < count) {
            if (capacity() == pages_.size() * page_size) {
                pages_.emplace_back(pages_.get_allocator().view);
            }
            pages_.back().reserve(lesser(count - (pages_.size() - 1) * page_size, page_size));
        }
    }

    /// If it throws, the size is as it was. Shrinking keeps the memory.
    template <class... Value>
    void resize(std::size_t count, const Value&... value) {
        make_room(*this, count);
        for (std::size_t page = lesser(size(), count) / page_size; page * page_size < greater(size(), count);
             ++page) {
            pages_[page].resize(lesser(count - lesser(count, page * page_size), page_size), value...);
        }
        size_.value = count;
    }

    void shrink_to_fit() {
        pages_.erase(pages_.begin() + static_cast<std::ptrdiff_t>((size() + page_size - 1) / page_size),
                     pages_.end());
        if (!pages_.empty()) {
            pages_.back().shrink_to_fit();
        }
        pages_.shrink_to_fit();
    }

    /// Makes room for `count` elements. A small array doubles, a larger one leaves an eighth to spare, and
    /// none starts a page before it must.
    friend void make_room(PagedArray& array, std::size_t count) {
        if (count > array.capacity()) {
            const std::size_t spare = greater(lesser(count, page_size / 8), count / 8);
            array.reserve(lesser(count + spare, (count + page_size - 1) / page_size * page_size));
        }
    }

private:
    /// The elements in a page. They fill a huge page of 2 MiB if their size is a power of two.
    static constexpr std::size_t page_size = std::bit_floor((std::size_t{2} << 20) / sizeof(Element));

    Array<Buffer<Element>> pages_;
    Count size_;
};

}  // namespace raypick::detail
