// Sole ownership of a polymorphic object.
#pragma once

#include <utility>

#include <raypick/detail/compiler.hpp>

namespace raypick::detail {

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
