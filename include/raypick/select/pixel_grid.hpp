// The pixels of an area of the window, and what one of them shows.
#pragma once

#include <raypick/bvh/node.hpp>
#include <raypick/select/projector.hpp>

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

    /// With the first cell's centre at zero.
    [[nodiscard]] RAYPICK_INLINE glm::dvec2 to_cells(const glm::dvec2& window) const {
        return (window - first_) * cells_per_unit_;
    }

    /// The cells whose centres are in `rect`.
    [[nodiscard]] RAYPICK_INLINE Cells within(const Rect& rect) const {
        return {greater(round_up(rect.lo), glm::ivec2(0)), lesser(round_down(rect.hi), size_ - 1)};
    }
    /// The fewest cells whose centres surround `rect`, as far as the grid goes.
    [[nodiscard]] RAYPICK_INLINE Cells around(const Rect& rect) const {
        return {clamped(round_down(rect.lo), glm::ivec2(0), size_ - 1),
                clamped(round_up(rect.hi), glm::ivec2(0), size_ - 1)};
    }

private:
    // Adding two first makes a cast do the work of `floor`, which is a call without SSE4.
    [[nodiscard]] RAYPICK_INLINE glm::dvec2 in_cells(const glm::dvec2& window) const {
        return clamped(to_cells(window), glm::dvec2(-2), glm::dvec2(size_) + 1.0);
    }
    [[nodiscard]] RAYPICK_INLINE glm::ivec2 round_down(const glm::dvec2& window) const {
        return glm::ivec2(in_cells(window) + 2.0) - 2;
    }
    [[nodiscard]] RAYPICK_INLINE glm::ivec2 round_up(const glm::dvec2& window) const {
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

}  // namespace raypick::detail
