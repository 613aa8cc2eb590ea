// The definitions of `pixels_for`, `pick_id` and `select_ids`.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <raypick/detail/screen/region_test.hpp>
#include <raypick/detail/select/drawn_rect.hpp>
#include <raypick/detail/select/thinness.hpp>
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

/// Returns the pixels within a square around the cursor. `radius` is in cursor units.
inline PixelRect pixels_around(const ScreenMap& map, WindowPoint cursor, double radius) {
    return map.pixel_at(cursor)
               ? pixels_in(map, {map.to_upright(WindowPoint{cursor.x - radius, cursor.y - radius}),
                                 map.to_upright(WindowPoint{cursor.x + radius, cursor.y + radius})})
               : PixelRect{};
}

/// Calls `visit(nearby)` for each pixel within the radius that is not background.
template <class Visit>
void each_id_within(const ScreenMap& map, WindowPoint cursor, double radius, const IdImageView& image,
                    Visit visit) {
    each_id(pixels_around(map, cursor, usable_radius(radius)), image, [&](const IdSample& sample) {
        if (const double distance =
                glm::distance(to_vec(map.to_window(sample.pixel.center())), to_vec(cursor));
            distance <= radius) {
            visit(NearestId{sample, distance});
        }
    });
}

/// Returns the nearest ID within the radius that is too thin to aim at, unless the one `under` the cursor is
/// thin too.
RAYPICK_LAZY
std::optional<NearestId> nearest_thin_id(const ScreenMap& map, WindowPoint cursor, double radius,
                                         const IdImageView& image, const IdSample& under) {
    const auto ring_is_covered = [&](int limit, WindowPoint center, std::uint32_t id) {
        return covers_more_than(limit, to_vec(center), glm::dvec2(usable_radius(radius)),
                                [&](const glm::dvec2& point) {
                                    const auto pixel = map.pixel_at({point.x, point.y});
                                    const auto sample = pixel ? image.at(*pixel) : std::nullopt;
                                    return sample && sample->id == id;
                                });
    };
    Deferred<std::vector<NearestId>, Lazy> others;
    each_id_within(map, cursor, radius, image, [&](const NearestId& nearby) {
        if (nearby.sample.id == under.id) {
            return;
        }
        if (others.empty() || others.back().sample.id != nearby.sample.id) {
            others.push_back(nearby);
        } else if (nearby.distance < others.back().distance) {
            others.back() = nearby;
        }
    });
    if (others.empty() || !ring_is_covered(max_probes_under_cursor, cursor, under.id)) {
        return std::nullopt;
    }
    // Each ID is judged once, at its nearest pixel.
    std::stable_sort(others.begin(), others.end(), [](const NearestId& a, const NearestId& b) {
        return std::pair(a.sample.id, a.distance) < std::pair(b.sample.id, b.distance);
    });
    std::optional<NearestId> best;
    for (std::size_t i = 0; i < others.size(); ++i) {
        const auto& [sample, distance] = others[i];
        if ((i == 0 || others[i - 1].sample.id != sample.id) && (!best || distance < best->distance) &&
            !ring_is_covered(max_probes_when_thin, map.to_window(sample.pixel.center()), sample.id)) {
            best = others[i];
        }
    }
    return best;
}

template <class Lazy>
PixelRect IdQueries<Lazy>::pixels_near(const ScreenMap& map, WindowPoint cursor,
                                       const IdPickOptions& options) {
    return pixels_around(
        map, cursor,
        usable_radius(options.radius) * (options.priority == IdPriority::thin ? 1 + ring_scale : 1));
}

template <class Lazy>
Result<PixelRect> IdQueries<Lazy>::pixels_of(const ScreenMap& map, const RegionShape& region) {
    const auto test = RegionTest::create(region, map);
    return test ? Result(pixels_in(map, test->extent())) : test.error();
}

template <class Lazy>
std::optional<NearestId> IdQueries<Lazy>::nearest(const ScreenMap& map, WindowPoint cursor,
                                                  const IdPickOptions& options, const IdImageView& image) {
    const auto under = map.pixel_at(cursor);
    if (const auto sample = under ? image.at(*under) : std::nullopt) {
        const auto thin = options.priority == IdPriority::thin
                              ? nearest_thin_id<Lazy>(map, cursor, options.radius, image, *sample)
                              : std::nullopt;
        return thin ? thin : NearestId{*sample, 0};
    }
    std::optional<NearestId> best;
    each_id_within(map, cursor, options.radius, image, [&best](const NearestId& nearby) {
        best = !best || nearby.distance < best->distance ? nearby : best;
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
