// Declares what select/id_queries.hpp calls. The definitions are in id_queries_impl.hpp.
#pragma once

#include <cstdint>
#include <optional>

#include <raypick/core/fwd.hpp>
#include <raypick/detail/camera/screen_map.hpp>
#include <raypick/detail/screen/region_shape.hpp>
#include <raypick/detail/separate_compilation.hpp>
#include <raypick/select/id_image.hpp>
#include <raypick/select/selection.hpp>

namespace raypick::detail {

struct NearestId {
    IdSample sample;
    double distance;  ///< The distance from the cursor to the pixel's centre, in cursor units.
};

/// The entry points of the queries on an ID image.
template <class = void>
struct IdQueries {
    static PixelRect pixels_near(const ScreenMap& map, WindowPoint cursor, const IdPickOptions& options);
    /// Fails if `RegionTest::create` refuses the region.
    static Result<PixelRect> pixels_of(const ScreenMap& map, const RegionShape& region);
    static std::optional<NearestId> nearest(const ScreenMap& map, WindowPoint cursor,
                                            const IdPickOptions& options, const IdImageView& image);
    static Result<Selection<std::uint32_t>> select(const ScreenMap& map, const RegionShape& region,
                                                   const IdImageView& image);
};

}  // namespace raypick::detail
