// What is in the way at each pixel of an area. A pixel's ray is cast the first time that it is asked about,
// until so many have been that it is quicker to rasterise the rest.
#pragma once

#include <vector>

#include <raypick/select/depth_raster.hpp>

namespace raypick::detail {

template <Scalar T>
class DepthGrid : public PixelGrid {
public:
    DepthGrid(const Sight<T>& sight, const Rect& area, double most_on_side, LayerMask blockers)
        : PixelGrid(sight.lens.map(), area, most_on_side),
          sight_(sight),
          blockers_(blockers),
          near_plane_(near_plane_of(sight.lens)),
          tiles_across_((size().x + tile_side - 1) / tile_side) {}

    RAYPICK_INLINE Seen at(const glm::ivec2& cell) {
        if (!raster_.empty()) {
            return raster_[static_cast<std::size_t>(cell.y * size().x + cell.x)];
        }
        return traced(cell);
    }

    /// Whether every pixel round `rect` shows something nearer than `depth`. A gap that no pixel shows is
    /// closed.
    bool hides(const Rect& rect, double depth) {
        const double limit = depth - sight_.allowance(depth);
        return size().x > 0 && !around(rect).any([&](const glm::ivec2& cell) {
            return static_cast<double>(at(cell).depth) >= limit;
        });
    }

private:
    static constexpr int tile_side = 16;

    RAYPICK_NOINLINE Seen traced(const glm::ivec2& cell) {
        if (tile_starts_.empty()) {
            tile_starts_.assign(
                static_cast<std::size_t>(tiles_across_ * ((size().y + tile_side - 1) / tile_side)), no_index);
        }
        const glm::uvec2 at(cell);
        std::uint32_t& start =
            tile_starts_[at.y / tile_side * static_cast<unsigned>(tiles_across_) + at.x / tile_side];
        if (start == no_index) {
            start = static_cast<std::uint32_t>(cells_.size());
            cells_.resize(cells_.size() + tile_side * tile_side, Seen{});
        }
        Seen& seen = cells_[start + at.y % tile_side * tile_side + at.x % tile_side];
        if (seen.depth < 0) {
            seen = look(cell);
            if (++rays_ == 1000 + size().x * size().y / 256) {
                raster_ = DepthRaster<T>(sight_, *this, blockers_).draw();
            }
        }
        return seen;
    }

    [[nodiscard]] Seen look(const glm::ivec2& cell) const {
        const auto hit = sight_.hit_at(center(cell), blockers_);
        if (!hit) {
            return {.depth = unbounded<float>};
        }
        return {saturated<float>(greater(0.0, height_over(near_plane_, glm::dvec3(hit->position)))),
                hit->object.index, hit->primitive, hit->front_facing};
    }

    const Sight<T>& sight_;
    LayerMask blockers_;
    HalfSpace near_plane_;
    int tiles_across_;
    std::vector<std::uint32_t> tile_starts_;
    std::vector<Seen> cells_;
    int rays_ = 0;
    Buffer<Seen> raster_;  ///< Row by row, once it has been drawn.
};

}  // namespace raypick::detail
