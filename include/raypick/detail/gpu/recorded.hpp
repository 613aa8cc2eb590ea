// Shared by the backends that record into a command buffer which the caller submits later, or never.
#pragma once

#include <cstdint>

#include <raypick/detail/errors.hpp>

namespace raypick::detail {

enum class RecordingStage {
    recorded,   ///< The commands may still be submitted, so what they refer to must be kept.
    submitted,  ///< The commands are known to have reached the device.
    discarded,  ///< The commands will never run.
};

/// A recording is given up once this many submissions have gone by without it or any earlier one, so that a
/// frame which was dropped without a word does not block a ring for good. It is well above any number of
/// frames in flight.
inline constexpr std::uint64_t max_submissions_missed = 16;

inline Error not_submitted_error() {
    return make_error(ErrorCode::in_use, {"the commands are recorded but not submitted: submit them and call "
                                          "`submitted`, or drop them and call `discarded`"});
}

}  // namespace raypick::detail
