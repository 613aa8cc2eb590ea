// Measures the space that most of a tree's leaves lie in, for estimates of what a ray costs.
//
// The SAH expects a ray to meet a box with the probability of the box's area over the root's. One huge or
// distant leaf makes the root so large that every tree then looks good. But rays are aimed at the geometry.
// So the area is taken over that of the bulk of the leaves instead, and a larger box counts as met by every
// ray.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include <raypick/detail/math/boxes.hpp>

namespace raypick::detail {

/// Returns about the `half_area` of a box round the leaves, were the outliers left out. It is at most
/// `root_area`. `center_of(i)` returns a point of leaf `i`, or nothing if there is no such leaf. The same
/// leaves are sampled for the same `leaf_count`, so the result does not change when they all move or turn
/// together.
template <class CenterOf>
double bulk_area(std::size_t leaf_count, double root_area, CenterOf center_of) {
    // The work is the square of the samples, which so stays below that of any pass over the leaves.
    constexpr std::size_t max_samples = 128;
    // A sample's neighbourhood holds one part in this many of the samples, so nearly as many clusters may be
    // far apart.
    constexpr std::size_t parts = 8;
    // For a sphere's surface, and for a filled cube, this times the neighbourhood's squared radius is the
    // box's area.
    constexpr double area_per_squared_radius = 24;

    std::array<glm::dvec3, max_samples> samples;
    const std::size_t wanted =
        lesser(static_cast<std::size_t>(std::sqrt(static_cast<double>(leaf_count))), max_samples);
    std::size_t count = 0;
    for (std::size_t nth = 0; nth < wanted; ++nth) {
        // Each takes the first leaf of its stretch of indices.
        std::optional<glm::dvec3> center;
        for (std::size_t i = nth * (leaf_count / wanted); !center && i < (nth + 1) * (leaf_count / wanted);
             ++i) {
            center = center_of(i);
        }
        if (center) {
            samples[count++] = *center;
        }
    }
    if (count < parts) {
        return root_area;
    }
    const auto nth_least = [count](std::array<double, max_samples>& values, std::size_t nth) {
        std::nth_element(values.data(), values.data() + nth, values.data() + count);
        return values[nth];
    };
    std::array<double, max_samples> squared_radii{};
    std::array<double, max_samples> squared_distances{};
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = 0; j < count; ++j) {
            squared_distances[j] = glm::dot(samples[j] - samples[i], samples[j] - samples[i]);
        }
        squared_radii[i] = nth_least(squared_distances, count / parts);
    }
    const double area = area_per_squared_radius * nth_least(squared_radii, count / 2);
    return area > 0 ? lesser(area, root_area) : root_area;
}

}  // namespace raypick::detail
