#pragma once

#include <cstddef>

namespace test {

/// How many times this program has called `operator new`.
std::size_t allocations();
/// How many of those it has not yet deleted.
std::size_t live_allocations();

}  // namespace test
