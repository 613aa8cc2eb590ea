// The hook through which trees and scenes take their memory from an engine's own allocator.
#pragma once

#include <cassert>
#include <concepts>
#include <cstddef>
#include <new>
#include <type_traits>

#include <raypick/detail/compiler.hpp>

namespace raypick {

/// Borrows an object that has `allocate(bytes, alignment)` and `deallocate(memory, bytes, alignment)`, as any
/// `std::pmr::memory_resource` has. The object must outlive all that is made with it, and copies of those.
/// Its `allocate` must not return null. The default view uses `operator new`.
class AllocatorView {
public:
    AllocatorView() = default;

    template <class Allocator>
    requires(!std::same_as<std::remove_cv_t<Allocator>, AllocatorView>) &&
        requires(Allocator& allocator, void* memory, std::size_t size) {
        { allocator.allocate(size, size) } -> std::convertible_to<void*>;
        allocator.deallocate(memory, size, size);
    }
    AllocatorView(Allocator& allocator) : allocator_(&allocator), call_(&call<Allocator>) {}

    [[nodiscard]] RAYPICK_NOINLINE void* allocate(std::size_t bytes, std::size_t alignment) const {
        if (call_ == nullptr) {
            return is_natural(alignment) ? ::operator new(bytes)
                                         : ::operator new (bytes, std::align_val_t{alignment});
        }
        void* memory = call_(allocator_, nullptr, bytes, alignment);
        assert(memory != nullptr && "an allocator must not return null");
        return memory;
    }

    RAYPICK_NOINLINE void deallocate(void* memory, std::size_t bytes, std::size_t alignment) const {
        if (call_ != nullptr) {
            call_(allocator_, memory, bytes, alignment);
        } else if (is_natural(alignment)) {
            ::operator delete(memory);
        } else {
            ::operator delete (memory, std::align_val_t{alignment});
        }
    }

    /// Two views are equal if they borrow the same object, or if both are the default.
    friend bool operator==(const AllocatorView& a, const AllocatorView& b) {
        return a.allocator_ == b.allocator_;
    }

private:
    static bool is_natural(std::size_t alignment) { return alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__; }

    /// Allocates if `memory` is null, and otherwise frees it. One function keeps the view to two pointers.
    template <class Allocator>
    static void* call(const void* erased, void* memory, std::size_t bytes, std::size_t alignment) {
        Allocator& allocator = *const_cast<Allocator*>(static_cast<const Allocator*>(erased));
        if (memory == nullptr) {
            return allocator.allocate(bytes, alignment);
        }
        allocator.deallocate(memory, bytes, alignment);
        return nullptr;
    }

    const void* allocator_ = nullptr;
    void* (*call_)(const void*, void*, std::size_t, std::size_t) = nullptr;
};

}  // namespace raypick
