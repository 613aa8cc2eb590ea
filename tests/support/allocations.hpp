#pragma once

#include <cstddef>

namespace test {

/// How many times this program has called `operator new`.
std::size_t allocations();

}  // namespace test
