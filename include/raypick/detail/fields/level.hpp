// What the searches of all fields share.
#pragma once

#include <raypick/fields/march.hpp>

namespace raypick::detail {

/// A sample's height over the iso level, negative inside the solid. The level is rounded as a `float` sample
/// is, so that the two can be equal.
template <class Sample>
double signed_level(Sample sample, double iso, Inside inside) {
    const double level = std::same_as<Sample, float> ? static_cast<double>(static_cast<float>(iso)) : iso;
    return (inside == Inside::below ? 1 : -1) * (static_cast<double>(sample) - level);
}

/// How a march ended, apart from its hits.
using MarchEnd = March<double>;

}  // namespace raypick::detail
