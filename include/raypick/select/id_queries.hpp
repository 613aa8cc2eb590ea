// Picking and region selection from an ID image. The camera must be the one that the image was drawn with.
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
    /// The world position at the pixel's centre. It is empty if the image has no depth there.
    std::optional<Vec3<T>> position = {};
    /// The distance from the cursor to the pixel's centre, in cursor units. It is zero for the pixel under
    /// the cursor.
    double distance = 0;
};

/// What wins when the pixel under the cursor holds an ID, and another is within the radius.
enum class IdPriority {
    under_cursor,
    thin,  ///< Something that is too thin to aim at wins, as it does in `pick`.
};

struct IdPickOptions {
    double radius = 0;  ///< How far from the cursor to look, in cursor units.
    /// `IdPriority::thin` reads three times as far, so give `pixels_for` the same options.
    IdPriority priority = IdPriority::under_cursor;
};

/// Returns the pixels to read back for `pick_id` with this cursor and these options. The rectangle has no
/// area if the cursor is outside the viewport.
[[nodiscard]] PixelRect pixels_for(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                   const IdPickOptions& options = {}) {
    return detail::IdQueries<>::pixels_near(detail_lens(camera).map(), cursor, options);
}

/// Returns the pixels to read back for `select_ids` with this region. The rectangle has no area if the region
/// has none, or is invalid.
[[nodiscard]] PixelRect pixels_for(const detail::AnyCamera auto& camera, const Region& region) {
    const auto pixels = detail::IdQueries<>::pixels_of(detail_lens(camera).map(), detail_shape(region));
    return pixels ? *pixels : PixelRect{};
}

/// Returns the ID under the cursor or, if that pixel is background, the nearest ID within the radius. See
/// `IdPriority` for an exception.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<IdHit<T>> pick_id(const Camera<T, Policy>& camera, WindowPoint cursor,
                                              const IdImageView& image, const IdPickOptions& options = {}) {
    const auto nearest = detail::IdQueries<>::nearest(detail_lens(camera).map(), cursor, options, image);
    if (!nearest) {
        return std::nullopt;
    }
    const auto& [sample, distance] = *nearest;
    return IdHit<T>{sample, sample.depth ? camera.unproject(sample.pixel, *sample.depth) : std::nullopt,
                    distance};
}

/// Returns the IDs at the pixels whose centres are in the region. Fails if the region is invalid.
[[nodiscard]] Result<Selection<std::uint32_t>> select_ids(const detail::AnyCamera auto& camera,
                                                          const Region& region, const IdImageView& image) {
    return detail::IdQueries<>::select(detail_lens(camera).map(), detail_shape(region), image);
}

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/select/id_queries_impl.hpp>
#endif
