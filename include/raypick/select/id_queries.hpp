// The questions that an ID image answers. The camera must be the one that the image was drawn with.
#pragma once

#include <optional>

#include <raypick/detail/screen/region_test.hpp>
#include <raypick/select/id_image.hpp>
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

namespace detail {

/// The drawn pixels that an area touches. The area is in upright pixels.
inline PixelRect pixels_in(const ScreenMap& map, const Rect& area) {
    if (area.empty() || !is_finite(area.lo) || !is_finite(area.hi)) {
        return {};
    }
    const glm::dvec2 lo = glm::floor(greater(area.lo, map.drawn_lo()));
    const glm::dvec2 hi = lesser(glm::floor(area.hi), glm::ceil(map.drawn_hi()) - 1.0);
    if (lo.x > hi.x || lo.y > hi.y) {
        return {};
    }
    const glm::ivec2 a(to_vec(map.upright_to_framebuffer(lo + 0.5)));
    const glm::ivec2 b(to_vec(map.upright_to_framebuffer(hi + 0.5)));
    return {{lesser(a.x, b.x), lesser(a.y, b.y)}, std::abs(a.x - b.x) + 1, std::abs(a.y - b.y) + 1};
}

/// Calls `visit(sample)` for each pixel of the image in `rect` that is not background.
template <class Visit>
void each_id(const PixelRect& rect, const IdImageView& image, Visit visit) {
    const PixelRect& held = image.rect();
    for (int y = greater(rect.first.y, held.first.y);
         y < lesser(rect.first.y + rect.height, held.first.y + held.height); ++y) {
        for (int x = greater(rect.first.x, held.first.x);
             x < lesser(rect.first.x + rect.width, held.first.x + held.width); ++x) {
            if (const auto sample = image.at({x, y})) {
                visit(*sample);
            }
        }
    }
}

}  // namespace detail

/// The pixels to read back for `pick_id` with this cursor and these options. It has no area outside the
/// viewport.
[[nodiscard]] PixelRect pixels_for(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                   const IdPickOptions& options = {}) {
    const double radius = detail::usable_radius(options.radius);
    const detail::ScreenMap& map = detail_lens(camera).map();
    return camera.pixel(cursor)
               ? detail::pixels_in(map, {map.to_upright(WindowPoint{cursor.x - radius, cursor.y - radius}),
                                         map.to_upright(WindowPoint{cursor.x + radius, cursor.y + radius})})
               : PixelRect{};
}

/// The pixels to read back for `select_ids` with this region. It has no area if the region has none, or is
/// bad.
[[nodiscard]] PixelRect pixels_for(const detail::AnyCamera auto& camera, const Region& region) {
    const auto test = detail::RegionTest::create(region, detail_lens(camera).map());
    return test ? detail::pixels_in(detail_lens(camera).map(), test->extent()) : PixelRect{};
}

/// The ID under the cursor, or failing that the nearest within the radius.
template <Scalar T, VectorPolicy Policy>
[[nodiscard]] std::optional<IdHit<T>> pick_id(const Camera<T, Policy>& camera, WindowPoint cursor,
                                              const IdImageView& image, const IdPickOptions& options = {}) {
    const auto under = camera.pixel(cursor);
    std::optional<IdHit<T>> best;
    if (const auto sample = under ? image.at(*under) : std::nullopt) {
        best = IdHit<T>{*sample};
    } else {
        detail::each_id(pixels_for(camera, cursor, options), image, [&](const IdSample& nearby) {
            const WindowPoint window = detail_lens(camera).map().to_window(nearby.pixel.center());
            const double distance = glm::distance(detail::to_vec(window), detail::to_vec(cursor));
            if (best ? distance < best->distance : distance <= options.radius) {
                best = IdHit<T>{nearby, std::nullopt, distance};
            }
        });
    }
    if (best && best->depth) {
        best->position = camera.unproject(best->pixel, *best->depth);
    }
    return best;
}

/// The IDs at the pixels whose centres are in the region.
[[nodiscard]] Result<Selection<std::uint32_t>> select_ids(const detail::AnyCamera auto& camera,
                                                          const Region& region, const IdImageView& image) {
    const detail::ScreenMap& map = detail_lens(camera).map();
    const auto test = detail::RegionTest::create(region, map);
    if (!test) {
        return test.error();
    }
    std::vector<std::uint32_t> ids;
    detail::each_id(detail::pixels_in(map, test->extent()), image, [&](const IdSample& sample) {
        if ((ids.empty() || ids.back() != sample.id) &&
            test->contains(map.to_upright(sample.pixel.center()))) {
            ids.push_back(sample.id);
        }
    });
    return Selection<std::uint32_t>(std::move(ids));
}

}  // namespace raypick
