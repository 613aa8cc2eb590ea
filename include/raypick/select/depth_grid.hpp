// What is in the way at each pixel of an area. A pixel's ray is cast the first time that it is asked about.
#pragma once

#include <vector>

#include <raypick/select/sight.hpp>

namespace raypick::detail {

/// The framebuffer's pixels over an area of the window, or every few of them if there are very many.
class PixelGrid {
public:
    /// It covers `area` with a pixel to spare, within the viewport.
    PixelGrid(const ScreenMap& map, const Rect& area, double most_on_side) {
        const glm::dvec2 lo = greater(glm::floor(map.to_upright(WindowPoint{area.lo.x, area.lo.y})) - 1.0,
                                      glm::floor(map.drawn_lo()));
        const glm::dvec2 hi = lesser(glm::ceil(map.to_upright(WindowPoint{area.hi.x, area.hi.y})) + 1.0,
                                     glm::ceil(map.drawn_hi()));
        if (!area.empty() && lo.x < hi.x && lo.y < hi.y) {
            const double stride = std::ceil(greater(hi.x - lo.x, hi.y - lo.y) / most_on_side);
            size_ = glm::ivec2(glm::ceil((hi - lo) / stride));
            first_ = to_vec(map.upright_to_window(lo + 0.5));
            step_ = to_vec(map.upright_to_window(lo + 0.5 + stride)) - first_;
            cells_per_unit_ = 1.0 / step_;
        }
    }

    /// From `first` to `last`, both included.
    struct Cells {
        glm::ivec2 first;
        glm::ivec2 last;

        /// Whether `test(cell)` holds for any of them. It tries coarsely before finely, to find one sooner.
        template <class Test>
        [[nodiscard]] bool any(Test test) const {
            const glm::ivec2 size = last - first + 1;
            for (int stride = size.x > 32 && size.y > 32 ? 16 : 1; stride > 0; stride /= 16) {
                for (int y = first.y; y <= last.y; y += stride) {
                    for (int x = first.x; x <= last.x; x += stride) {
                        if (test(glm::ivec2(x, y))) {
                            return true;
                        }
                    }
                }
            }
            return false;
        }
    };

    [[nodiscard]] const glm::ivec2& size() const { return size_; }
    [[nodiscard]] const glm::dvec2& step() const { return step_; }
    [[nodiscard]] glm::dvec2 center(const glm::ivec2& cell) const {
        return first_ + glm::dvec2(cell) * step_;
    }

    /// The cells whose centres are in `rect`.
    [[nodiscard]] Cells within(const Rect& rect) const {
        return {greater(round_up(rect.lo), glm::ivec2(0)), lesser(round_down(rect.hi), size_ - 1)};
    }
    /// The fewest cells whose centres surround `rect`, as far as the grid goes.
    [[nodiscard]] Cells around(const Rect& rect) const {
        return {clamped(round_down(rect.lo), glm::ivec2(0), size_ - 1),
                clamped(round_up(rect.hi), glm::ivec2(0), size_ - 1)};
    }

private:
    // Adding two first makes a cast do the work of `floor`, which is a call without SSE4.
    [[nodiscard]] glm::dvec2 in_cells(const glm::dvec2& window) const {
        return clamped((window - first_) * cells_per_unit_, glm::dvec2(-2), glm::dvec2(size_) + 1.0);
    }
    [[nodiscard]] glm::ivec2 round_down(const glm::dvec2& window) const {
        return glm::ivec2(in_cells(window) + 2.0) - 2;
    }
    [[nodiscard]] glm::ivec2 round_up(const glm::dvec2& window) const {
        return size_ + 2 - glm::ivec2(glm::dvec2(size_) + 2.0 - in_cells(window));
    }

    glm::dvec2 first_{0};
    glm::dvec2 step_{1};
    glm::dvec2 cells_per_unit_{1};
    glm::ivec2 size_{0};
};

/// The first blocker at a pixel.
struct Seen {
    float depth =
        -1;  ///< As `ScreenCorner::depth`. Unbounded where there is nothing, and negative until it is known.
    std::uint32_t object = no_index;
    std::uint32_t primitive = 0;
    bool front_facing = false;
};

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
        }
        return seen;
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

    RAYPICK_NOINLINE Seen look(const glm::ivec2& cell) const {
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
};

}  // namespace raypick::detail
