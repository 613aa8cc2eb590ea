// The best snap so far, for the searches whose targets are not points of one element.
#pragma once

#include <optional>

#include <raypick/detail/select/nearest_hits.hpp>
#include <raypick/select/snap_options.hpp>

namespace raypick::detail {

template <Scalar T>
struct NearestSnap {
    std::optional<Snap<T>> snap;
    double z = 0;  ///< Its depth in screen space.

    /// Returns how far from the cursor a better one may be, within `radius`.
    [[nodiscard]] double limit(double radius) const {
        return snap ? lesser(radius, snap->distance + distance_tolerance) : radius;
    }

    /// Of two that are as near to the cursor, the one in front is better.
    [[nodiscard]] bool is_beaten_by(double distance, double other_z) const {
        return !snap || (std::abs(distance - snap->distance) > distance_tolerance ? distance < snap->distance
                                                                                  : other_z < z);
    }
};

}  // namespace raypick::detail
