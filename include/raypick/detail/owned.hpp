// Sole ownership of a polymorphic object, and where its memory comes from.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include <raypick/core/allocator.hpp>

namespace raypick::detail {

/// A base for objects that are made by `new (allocator) Type`. Each is preceded in memory by a note of where
/// it came from, so that a plain `delete` gives it back.
class Allocated {
public:
    RAYPICK_NOINLINE static void* operator new(std::size_t bytes, std::align_val_t alignment,
                                               AllocatorView from) {
        const auto wanted = static_cast<std::size_t>(alignment);
        const std::size_t lead = wanted > sizeof(Note) ? wanted : sizeof(Note);
        std::byte* object = static_cast<std::byte*>(from.allocate(lead + bytes, lead)) + lead;
        ::new (object - sizeof(Note)) Note{from, lead + bytes, lead};
        return object;
    }
    RAYPICK_NOINLINE static void* operator new(std::size_t bytes, AllocatorView from) {
        return operator new (bytes, std::align_val_t{alignof(std::max_align_t)}, from);
    }

    RAYPICK_NOINLINE static void operator delete(void* object) {  // NOLINT(misc-new-delete-overloads)
        const Note note = *std::launder(static_cast<const Note*>(object) - 1);
        note.from.deallocate(static_cast<std::byte*>(object) - note.lead, note.bytes, note.lead);
    }
    // These two are called if a constructor throws.
    static void operator delete(void* object, std::align_val_t /*alignment*/, AllocatorView /*from*/) {
        operator delete(object);
    }
    static void operator delete(void* object, AllocatorView /*from*/) { operator delete(object); }

private:
    struct Note {
        AllocatorView from;
        std::size_t bytes;
        std::size_t lead;  ///< The bytes before the object, which are also the alignment of the whole.
    };
    static_assert((sizeof(Note) & (sizeof(Note) - 1)) == 0 && sizeof(Note) >= alignof(std::max_align_t));
};

/// A minimal `std::unique_ptr`. The real one would do, but <memory> alone would be a tenth of the library's
/// compile time.
template <class Base>
class Owned {
public:
    Owned() = default;
    explicit Owned(Base* object) : object_(object) {}
    Owned(Owned&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    /// It does not take `other` by value: in a template, Clang 14 never destroys an argument that is made
    /// from empty braces.
    Owned& operator=(Owned&& other) noexcept {
        delete std::exchange(object_, std::exchange(other.object_, nullptr));
        return *this;
    }
    ~Owned() { delete object_; }

    [[nodiscard]] Base* get() const { return object_; }
    Base* operator->() const { return object_; }

private:
    Base* object_ = nullptr;
};

}  // namespace raypick::detail
