// The arrays that trees and scenes keep, whose memory comes from an `AllocatorView`.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include <raypick/core/allocator.hpp>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace raypick::detail {

/// A standard allocator over a view. The view goes wherever a container's contents are copied or moved.
template <class Element>
struct ArrayAllocator {
    using value_type = Element;
    using propagate_on_container_copy_assignment = std::true_type;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    AllocatorView view;

    ArrayAllocator() = default;
    ArrayAllocator(const AllocatorView& source) : view(source) {}
    template <class Other>
    ArrayAllocator(const ArrayAllocator<Other>& other) : view(other.view) {}

    Element* allocate(std::size_t count) {
        return static_cast<Element*>(view.allocate(count * sizeof(Element), alignof(Element)));
    }
    void deallocate(Element* memory, std::size_t count) {
        view.deallocate(memory, count * sizeof(Element), alignof(Element));
    }

    friend bool operator==(const ArrayAllocator&, const ArrayAllocator&) = default;
};

/// An allocator that aligns to cache lines, and leaves elements uninitialised until the build writes them. On
/// Linux it asks for huge pages for a large array, since a ray through a big tree otherwise spends much of
/// its time on TLB misses. The pages of a caller's own allocator are left as they are.
template <class Element>
struct TreeAllocator : ArrayAllocator<Element> {
    using ArrayAllocator<Element>::ArrayAllocator;

    Element* allocate(std::size_t count) {
        const std::size_t bytes = count * sizeof(Element);
        void* memory = this->view.allocate(bytes, alignment(bytes));
#if defined(MADV_HUGEPAGE)
        if (alignment(bytes) == huge_page) {
            // This is only a hint, so failure is harmless.
            ::madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
        }
#endif
        return static_cast<Element*>(memory);
    }

    void deallocate(Element* memory, std::size_t count) {
        this->view.deallocate(memory, count * sizeof(Element), alignment(count * sizeof(Element)));
    }

    template <class Other>
    void construct(Other* at) {
        ::new (static_cast<void*>(at)) Other;
    }

private:
    /// The size of a transparent huge page on x86-64, in bytes. An array of this size or more is aligned to
    /// it.
    static constexpr std::size_t huge_page = std::size_t{2} << 20;
    /// Smaller arrays are aligned to a pair of 64-byte cache lines, which processors often fetch together.
    static constexpr std::size_t cache_line_pair = 128;

    [[nodiscard]] std::size_t alignment(std::size_t bytes) const {
        return bytes >= huge_page && this->view == AllocatorView() ? huge_page : cache_line_pair;
    }
};

/// Either is made empty from a view, as in `Array<int> values{allocator}`.
template <class Element>
using Array = std::vector<Element, ArrayAllocator<Element>>;
template <class Element>
using Buffer = std::vector<Element, TreeAllocator<Element>>;

/// A count that is left at zero by a move, as the arrays that it goes with are left empty.
struct Count {
    std::size_t value = 0;

    Count() = default;
    Count(const Count&) = default;
    Count(Count&& other) noexcept : value(std::exchange(other.value, 0)) {}
    Count& operator=(const Count&) = default;
    Count& operator=(Count&& other) noexcept {
        value = std::exchange(other.value, 0);
        return *this;
    }
    ~Count() = default;
};

template <class Vector>
std::size_t bytes_held(const Vector& vector) {
    return vector.capacity() * sizeof(typename Vector::value_type);
}

/// Makes room for `size` elements. It leaves an eighth to spare, where a vector would double a large array
/// for the sake of a small edit.
template <class Vector>
void make_room(Vector& vector, std::size_t size) {
    if (size > vector.capacity()) {
        vector.reserve(size + size / 8);
    }
}

}  // namespace raypick::detail
