// Counts allocations by replacing `operator new`. Sanitizers for threads bring their own, so only some tests
// link it.
#include <atomic>
#include <cstdlib>
#include <new>

#include "support/allocations.hpp"

namespace {

std::atomic<std::size_t> allocation_count = 0;

}  // namespace

std::size_t test::allocations() {
    return allocation_count;
}

// NOLINTBEGIN(*-no-malloc)
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    ++allocation_count;
    return std::malloc(bytes == 0 ? 1 : bytes);
}

void* operator new(std::size_t bytes) {
    void* memory = operator new(bytes, std::nothrow);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    std::free(memory);
}
// NOLINTEND(*-no-malloc)
