// Checks the size of a buffer against a device's limit.
#pragma once

#include <cstddef>
#include <cstdint>

#include <raypick/detail/errors.hpp>

namespace raypick::detail {

inline Result<void> check_buffer_size(std::size_t bytes, std::uint64_t limit) {
    return bytes <= limit
               ? Result<void>()
               : make_error(ErrorCode::too_large,
                            {"a buffer of ", bytes, " bytes is past this device's limit of ", limit});
}

}  // namespace raypick::detail
