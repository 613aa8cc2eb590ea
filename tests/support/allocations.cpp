// Counts allocations, and makes them fail, by replacing `operator new`. Sanitizers for threads bring their
// own, so only some tests link it.
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

#include "support/allocations.hpp"

namespace {

std::atomic<std::size_t> allocation_count = 0;
std::atomic<std::size_t> deletion_count = 0;
/// The calls of `operator new` are numbered, and those from the first to the last of these fail.
std::atomic<std::size_t> call_count = 0;
std::size_t first_failing = SIZE_MAX;
std::size_t last_failing = SIZE_MAX;

}  // namespace

std::size_t test::allocations() {
    return allocation_count;
}

std::size_t test::live_allocations() {
    return allocation_count - deletion_count;
}

test::FailingAllocation::FailingAllocation(std::size_t count, Duration duration) {
    first_failing = call_count + count;
    last_failing = duration == Duration::once ? first_failing : SIZE_MAX;
}

test::FailingAllocation::~FailingAllocation() {
    first_failing = SIZE_MAX;
}

bool test::FailingAllocation::has_failed() {
    return call_count > first_failing;
}

// NOLINTBEGIN(*-no-malloc)
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    if (const std::size_t call = call_count++; call >= first_failing && call <= last_failing) {
        return nullptr;
    }
    ++allocation_count;
    return std::malloc(bytes == 0 ? 1 : bytes);
}

void* operator new(std::size_t bytes) {
    void* memory = operator new(bytes, std::nothrow);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    deletion_count += memory != nullptr ? 1 : 0;
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    operator delete(memory);
}

// The address that `operator new` gave is kept just before the aligned one.
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    std::size_t space = bytes + static_cast<std::size_t>(alignment);
    void* const block = operator new(sizeof(void*) + space);
    void* memory = static_cast<void**>(block) + 1;
    std::align(static_cast<std::size_t>(alignment), bytes, memory, space);
    static_cast<void**>(memory)[-1] = block;
    return memory;
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory != nullptr ? static_cast<void**>(memory)[-1] : nullptr);
}

void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t alignment) noexcept {
    operator delete(memory, alignment);
}
// NOLINTEND(*-no-malloc)
