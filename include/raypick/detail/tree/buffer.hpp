// The arrays that a tree lives in.
#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace raypick::detail {

/// Aligns to cache lines, and leaves elements uninitialised until the build writes them. On Linux it asks for
/// huge pages under a large array: a ray through a big tree otherwise spends much of its time on page walks.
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
        if (bytes >= large) {
            ::madvise(memory, bytes - bytes % huge_page,
                      MADV_HUGEPAGE);  // only a hint, so failure is harmless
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
    static constexpr std::size_t huge_page = std::size_t{2} << 20;
    static constexpr std::size_t large = huge_page;

    static std::align_val_t alignment(std::size_t bytes) {
        return std::align_val_t{bytes >= large ? huge_page : 128};
    }
};

template <class Element>
using Buffer = std::vector<Element, TreeAllocator<Element>>;

template <class Vector>
std::size_t bytes_held(const Vector& vector) {
    return vector.capacity() * sizeof(typename Vector::value_type);
}

}  // namespace raypick::detail
