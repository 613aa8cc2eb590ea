// An allocator for raypick that keeps count of what it has handed out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>

namespace support {

struct CountingAllocator {
    std::size_t bytes = 0;    ///< What is still held.
    std::size_t largest = 0;  ///< The largest request so far.

    void* allocate(std::size_t size, std::size_t alignment) {
        bytes += size;
        largest = std::max(largest, size);
        return operator new (size, std::align_val_t{alignment});
    }
    void deallocate(void* memory, std::size_t size, std::size_t alignment) {
        bytes -= size;
        operator delete (memory, std::align_val_t{alignment});
    }
};

}  // namespace support
