// Notices an edit that is made from a callback, while a query is still walking the scene's trees.
#pragma once

#include <atomic>

namespace raypick::detail {

/// Counts the calls on a scene that may be running the caller's code. It belongs to the scene's address, so
/// moving a scene leaves it alone.
class CallbackCount {
public:
    CallbackCount() = default;
    CallbackCount(CallbackCount&& /*other*/) noexcept {}
    CallbackCount& operator=(CallbackCount&& /*other*/) noexcept { return *this; }
    ~CallbackCount() = default;

    [[nodiscard]] bool is_zero() const { return count_.load(std::memory_order_relaxed) == 0; }

private:
    friend class CallbackScope;

    mutable std::atomic<unsigned> count_ = 0;
};

/// Counts one call for as long as it lives. A call with no callback passes null, so threads that share a
/// scene do not contend for the counter.
class CallbackScope {
public:
    explicit CallbackScope(const CallbackCount* counted) : counted_(counted) {
        if (counted_ != nullptr) {
            counted_->count_.fetch_add(1, std::memory_order_relaxed);
        }
    }
    ~CallbackScope() {
        if (counted_ != nullptr) {
            counted_->count_.fetch_sub(1, std::memory_order_relaxed);
        }
    }
    CallbackScope(const CallbackScope&) = delete;
    CallbackScope& operator=(const CallbackScope&) = delete;

private:
    const CallbackCount* counted_;
};

}  // namespace raypick::detail
