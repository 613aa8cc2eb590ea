#pragma once

#include <raypick/core/math.hpp>

namespace support {

/// Smooth value noise from -1 to 1, with features about one unit across. The same on every platform.
double noise(const glm::dvec3& point);

/// The sum of `octaves` noises, each half as large and half as tall as the last.
double hills(const glm::dvec3& point, int octaves);

}  // namespace support
