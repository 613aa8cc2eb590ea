#pragma once

#include <cstddef>

namespace test {

/// How many times this program has called `operator new`.
std::size_t allocations();
/// How many of those it has not yet deleted.
std::size_t live_allocations();

/// Makes `operator new` fail after `count` more calls, until this is destroyed.
class FailingAllocation {
public:
    enum class Duration { once, lasting };

    FailingAllocation(std::size_t count, Duration duration);
    ~FailingAllocation();
    FailingAllocation(const FailingAllocation&) = delete;
    FailingAllocation& operator=(const FailingAllocation&) = delete;

    /// Whether the call that fails has been reached.
    [[nodiscard]] static bool has_failed();
};

}  // namespace test
