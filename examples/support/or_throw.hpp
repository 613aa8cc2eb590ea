#pragma once

#include <stdexcept>
#include <type_traits>

#include <raypick/core/result.hpp>

namespace support {

/// For a program that would rather stop than carry on.
template <class Value>
Value or_throw(raypick::Result<Value> result) {
    if (!result) {
        throw std::runtime_error(result.error().message);
    }
    if constexpr (!std::is_void_v<Value>) {
        return *std::move(result);
    }
}

}  // namespace support
