// What the searches of all fields share: the sign convention of a sample, and the outcome of a march.
#pragma once

#include <raypick/fields/march.hpp>

namespace raypick::detail {

/// Returns a sample's difference from the iso level, signed so that it is negative inside the solid. For a
/// `float` sample the level is first rounded to `float`, so that the two can be equal.
template <class Sample>
double signed_value(Sample sample, double iso, Inside inside) {
    const double level = std::same_as<Sample, float> ? static_cast<double>(static_cast<float>(iso)) : iso;
    return (inside == Inside::below ? 1 : -1) * (static_cast<double>(sample) - level);
}

/// Whether a march ran out of steps or failed. Its `hit` stays empty, since hits go to a sink.
using MarchStatus = March<double>;

}  // namespace raypick::detail
