// The aligned arrays that hold a tree's nodes and leaves.
#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace raypick::detail {

/// An allocator that aligns to cache lines, and leaves elements uninitialised until the build writes them. On
/// Linux it asks for huge pages for a large array, since a ray through a big tree otherwise spends much of
/// its time on TLB misses.
template <class Element>
struct TreeAllocator {
    using value_type = Element;

    TreeAllocator() = default;
    template <class Other>
    TreeAllocator(const TreeAllocator<Other>& /*other*/) {}

    Element* allocate(std::size_t count) {
        const std::size_t bytes = count * sizeof(Element);
        void* memory = ::operator new(bytes, alignment(bytes));
#if defined(MADV_HUGEPAGE)
        if (bytes >= huge_page) {
            // This is only a hint, so failure is harmless.
            ::madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
        }
#endif
        return static_cast<Element*>(memory);
    }

    void deallocate(Element* memory, std::size_t count) {
        ::operator delete(memory, alignment(count * sizeof(Element)));
    }

    template <class Other>
    void construct(Other* at) {
        ::new (static_cast<void*>(at)) Other;
    }

    friend bool operator==(const TreeAllocator&, const TreeAllocator&) = default;

private:
    /// The size of a transparent huge page on x86-64, in bytes. An array of this size or more is aligned to
    /// it.
    static constexpr std::size_t huge_page = std::size_t{2} << 20;
    /// Smaller arrays are aligned to a pair of 64-byte cache lines, which processors often fetch together.
    static constexpr std::size_t cache_line_pair = 128;

    static std::align_val_t alignment(std::size_t bytes) {
        return std::align_val_t{bytes >= huge_page ? huge_page : cache_line_pair};
    }
};

template <class Element>
using Buffer = std::vector<Element, TreeAllocator<Element>>;

template <class Vector>
std::size_t bytes_held(const Vector& vector) {
    return vector.capacity() * sizeof(typename Vector::value_type);
}

}  // namespace raypick::detail
