// The questions that an ID image answers. The camera must be the one that the image was drawn with.
#pragma once

#include <optional>

#include <raypick/detail/select/id_entry_points.hpp>
#include <raypick/select/id_image.hpp>
#include <raypick/select/region.hpp>
#include <raypick/select/selection.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

template <Scalar T>
struct IdHit : IdSample {
    std::optional<Vec3<T>> position = {};  ///< In the world, at the pixel's centre. Empty without a depth.
    double distance = 0;  ///< From the cursor to the pixel's centre, in the cursor's units. Zero under it.
};

struct IdPickOptions {
    double radius = 0;  ///< In the cursor's units.
};

/// The pixels to read back for `pick_id` with this cursor and these options. It has no area outside the
/// viewport.
[[nodiscard]] PixelRect pixels_for(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                   const IdPickOptions& options = {}) {
    return detail::IdQueries<>::pixels_near(detail_lens(camera).map(), cursor, options.radius);
}

/// The pixels to read back for `select_ids` with this region. It has no area if the region has none, or is
/// bad.
[[nodiscard]] PixelRect pixels_for(const detail::AnyCamera auto& camera, const Region& region) {
    const auto pixels = detail::IdQueries<>::pixels_of(detail_lens(camera).map(), detail_shape(region));
    return pixels ? *pixels : PixelRect{};
}

/// The ID under the cursor, or failing that the nearest within the radius.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<IdHit<T>> pick_id(const Camera<T, Policy>& camera, WindowPoint cursor,
                                              const IdImageView& image, const IdPickOptions& options = {}) {
    const auto nearest =
        detail::IdQueries<>::nearest(detail_lens(camera).map(), cursor, options.radius, image);
    if (!nearest) {
        return std::nullopt;
    }
    const auto& [sample, distance] = *nearest;
    return IdHit<T>{sample, sample.depth ? camera.unproject(sample.pixel, *sample.depth) : std::nullopt,
                    distance};
}

/// The IDs at the pixels whose centres are in the region.
[[nodiscard]] Result<Selection<std::uint32_t>> select_ids(const detail::AnyCamera auto& camera,
                                                          const Region& region, const IdImageView& image) {
    return detail::IdQueries<>::select(detail_lens(camera).map(), detail_shape(region), image);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/id_queries_impl.hpp>
#endif
