// Keeps an edit consistent when an allocation throws. Both tools also compile with -fno-exceptions.
#pragma once

#include <utility>

#include <raypick/detail/compiler.hpp>

namespace raypick::detail {

/// Calls `undo()` at the end of the scope unless it was dismissed, and so if an exception passes through.
/// `undo` must not throw.
template <class Undo>
class OnFailure {
public:
    explicit OnFailure(Undo undo) : undo_(std::move(undo)) {}
    ~OnFailure() {
        if (is_armed_) {
            undo_();
        }
    }
    OnFailure(const OnFailure&) = delete;
    OnFailure& operator=(const OnFailure&) = delete;

    void dismiss() { is_armed_ = false; }

private:
    Undo undo_;
    bool is_armed_ = true;
};

/// Calls `work()`, and returns false if it throws. It is for work that the caller can do without.
template <class Work>
bool attempt(Work work) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        work();
    } catch (...) {
        return false;
    }
#else
    work();
#endif
    return true;
}

}  // namespace raypick::detail
