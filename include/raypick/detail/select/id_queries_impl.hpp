// The definitions of `pixels_for`, `pick_id` and `select_ids`.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <raypick/detail/screen/region_test.hpp>
#include <raypick/detail/select/drawn_rect.hpp>
#include <raypick/select/id_queries.hpp>

namespace raypick::detail {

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

template <class Lazy>
PixelRect IdQueries<Lazy>::pixels_near(const ScreenMap& map, WindowPoint cursor, double radius) {
    radius = usable_radius(radius);
    return map.pixel_at(cursor)
               ? pixels_in(map, {map.to_upright(WindowPoint{cursor.x - radius, cursor.y - radius}),
                                 map.to_upright(WindowPoint{cursor.x + radius, cursor.y + radius})})
               : PixelRect{};
}

template <class Lazy>
Result<PixelRect> IdQueries<Lazy>::pixels_of(const ScreenMap& map, const RegionShape& region) {
    const auto test = RegionTest::create(region, map);
    return test ? Result(pixels_in(map, test->extent())) : test.error();
}

template <class Lazy>
std::optional<NearestId> IdQueries<Lazy>::nearest(const ScreenMap& map, WindowPoint cursor, double radius,
                                                  const IdImageView& image) {
    const auto under = map.pixel_at(cursor);
    if (const auto sample = under ? image.at(*under) : std::nullopt) {
        return NearestId{*sample, 0};
    }
    std::optional<NearestId> best;
    each_id(pixels_near(map, cursor, radius), image, [&](const IdSample& nearby) {
        const double distance = glm::distance(to_vec(map.to_window(nearby.pixel.center())), to_vec(cursor));
        if (best ? distance < best->distance : distance <= radius) {
            best = NearestId{nearby, distance};
        }
    });
    return best;
}

template <class Lazy>
Result<Selection<std::uint32_t>> IdQueries<Lazy>::select(const ScreenMap& map, const RegionShape& region,
                                                         const IdImageView& image) {
    const auto test = RegionTest::create(region, map);
    if (!test) {
        return test.error();
    }
    std::vector<std::uint32_t> ids;
    each_id(pixels_in(map, test->extent()), image, [&](const IdSample& sample) {
        if ((ids.empty() || ids.back() != sample.id) &&
            test->contains(map.to_upright(sample.pixel.center()))) {
            ids.push_back(sample.id);
        }
    });
    return Selection<std::uint32_t>(std::move(ids));
}

}  // namespace raypick::detail
