// A BVH over screen-space points, which finds those that are behind a screen box.
#pragma once

#include <array>
#include <vector>

#include <raypick/detail/screen/screen_box.hpp>
#include <raypick/detail/screen/strip.hpp>

namespace raypick::detail {

/// Every eight consecutive points have a box, as do every eight boxes. Nothing is sorted, because points
/// arrive leaf by leaf and so are near their neighbours in the list. Unlike a grid, the tree is not slowed by
/// points that crowd together.
class PointTree {
    /// Eight children fill one AVX2 register, and their mask fits in a byte.
    static constexpr std::size_t fan = 8;
    /// This many levels are enough for `capacity` points.
    static constexpr std::size_t depth = 5;

public:
    /// The most points in one batch. Larger batches share the setup of each leaf among more points, but a
    /// search's lists, which are on the stack, grow with it.
    static constexpr std::size_t capacity = 8192;

    /// `screen_of(i)` returns point number `i` in screen space. The points must all be in one tile.
    template <class ScreenOf>
    void build(std::size_t count, ScreenOf screen_of) {
        origin_ = glm::dvec2(screen_of(0));
        levels_[0].resize((count + fan - 1) / fan);
        for (std::size_t i = 0; i < levels_[0].size() * fan; ++i) {
            const glm::dvec3 point = screen_of(lesser(i, count - 1));
            const glm::vec2 at(glm::dvec2(point) - origin_);
            levels_[0][i / fan].set(i % fan,
                                    {at, at, i < count ? saturated<float>(point.z) : -unbounded<float>});
        }
        for (top_ = 0; levels_[top_].size() > 1; ++top_) {
            const std::vector<Group>& below = levels_[top_];
            std::vector<Group>& above = levels_[top_ + 1];
            above.resize((below.size() + fan - 1) / fan);
            for (std::size_t i = 0; i < above.size() * fan; ++i) {
                Box box = below[lesser(i, below.size() - 1)].bounds();
                box.farthest = i < below.size() ? box.farthest : -unbounded<float>;
                above[i / fan].set(i % fan, box);
            }
        }
        bounds_ = levels_[top_][0].bounds();
    }

    [[nodiscard]] Rect rect() const {
        return Rect{origin_ + glm::dvec2(bounds_.lo), origin_ + glm::dvec2(bounds_.hi)}.padded(padding);
    }
    [[nodiscard]] float farthest() const { return bounds_.farthest; }

    /// Leaves a point out of later searches.
    void remove(std::size_t point) { levels_[0][point / fan].farthest[point % fan] = -unbounded<float>; }

    /// Sets `found` to the points that may be within `margin` pixels of a screen box, and behind it. A
    /// `strip` narrows the search.
    RAYPICK_LAZY
    void find_behind(const ScreenBox& screen_box, double margin, std::vector<std::uint32_t>& found,
                     const Strip* strip = nullptr) const {
        found.clear();
        const Rect area = screen_box.rect.padded(margin + padding);
        const auto narrowed = [this](const glm::dvec2& point) {
            return glm::vec2(saturated<float>(point.x - origin_.x), saturated<float>(point.y - origin_.y));
        };
        Search search{
            *this,
            {narrowed(area.lo), narrowed(area.hi), greater(screen_box.nearest, -unbounded<float> / 2)},
            found};
        if (strip != nullptr) {
            const glm::dvec3 line = strip->middle_line();
            // The line's slope is at most one, so a margin on each axis is at most twice that across it.
            search.strip = glm::vec4(
                line.x, line.y, saturated<float>(glm::dot(line, glm::dvec3(origin_, 1))),
                saturated<float>(strip->width() * (0.5 + epsilon<float>)+2 * margin + strip_padding));
        }
        dispatch<float>(search);
    }

private:
    /// This exceeds the rounding error of a `float` offset within a tile, in pixels.
    static constexpr double padding = 1e-4;
    /// Evaluating a strip's line adds up the errors of several such offsets.
    static constexpr double strip_padding = 8 * padding;

    /// For each byte, this lists the indices of its set bits.
    static constexpr auto set_bits = [] {
        std::array<std::array<std::uint8_t, fan>, 1U << fan> table{};
        for (unsigned byte = 0; byte < table.size(); ++byte) {
            for (unsigned bits = byte, nth = 0; bits != 0; bits &= bits - 1) {
                table[byte][nth++] = static_cast<std::uint8_t>(std::countr_zero(bits));
            }
        }
        return table;
    }();

    struct Box {
        glm::vec2 lo;
        glm::vec2 hi;
        float farthest;
    };

    struct alignas(32) Group {
        using Row = std::array<float, fan>;
        Row lo_x, lo_y, hi_x, hi_y, farthest;

        void set(std::size_t i, const Box& box) {
            lo_x[i] = box.lo.x;
            lo_y[i] = box.lo.y;
            hi_x[i] = box.hi.x;
            hi_y[i] = box.hi.y;
            farthest[i] = box.farthest;
        }
        [[nodiscard]] Box bounds() const {
            const auto most = [](const Row& row, float sign) {
                const BaseLanes by = BaseLanes::splat(sign);
                return sign * values_of(greatest(greater(by * BaseLanes::load(row.data()),
                                                         by * BaseLanes::load(&row[4]))))[0];
            };
            return {{most(lo_x, -1), most(lo_y, -1)}, {most(hi_x, 1), most(hi_y, 1)}, most(farthest, 1)};
        }
    };

    /// The search is breadth-first, which leaves no branch to mispredict but the loops' own.
    struct Search {
        const PointTree& tree;
        Box area;  ///< Its `farthest` is the nearest z that is wanted.
        std::vector<std::uint32_t>& found;
        /// This holds a linear function of (x, y, 1), and then the most that its magnitude may be.
        std::optional<glm::vec4> strip = {};

        template <class Lanes>
        RAYPICK_INLINE void run() {
            std::array<std::array<std::uint32_t, capacity / fan + fan>, 2>
                lists;  // uninitialised: written before read
            lists[tree.top_ % 2][0] = 0;
            std::size_t count = 1;
            for (std::size_t level = tree.top_; count > 0; --level) {
                const auto& groups = lists[level % 2];
                if (level == 0) {
                    found.resize(count * fan);
                }
                std::uint32_t* const next = level == 0 ? found.data() : lists[(level + 1) % 2].data();
                std::size_t next_count = 0;
                for (std::size_t i = 0; i < count; ++i) {
                    const unsigned hit_mask = test<Lanes>(tree.levels_[level][groups[i]]);
                    const std::uint32_t first = groups[i] * static_cast<std::uint32_t>(fan);
                    const std::array<std::uint8_t, fan> members = set_bits[hit_mask];
                    for (std::size_t nth = 0; nth < fan; ++nth) {
                        next[next_count + nth] = first + members[nth];
                    }
                    next_count += static_cast<std::size_t>(std::popcount(hit_mask));
                }
                if (level == 0) {
                    found.resize(next_count);
                    return;
                }
                count = next_count;
            }
        }

        template <class Lanes>
        [[nodiscard]] RAYPICK_INLINE unsigned test(const Group& group) const {
            unsigned hit_mask = 0;
            for (unsigned i = 0; i < fan; i += Lanes::width) {
                Lanes outside = greater(greater(Lanes::load(&group.lo_x[i]) - Lanes::splat(area.hi.x),
                                                Lanes::splat(area.lo.x) - Lanes::load(&group.hi_x[i])),
                                        greater(Lanes::load(&group.lo_y[i]) - Lanes::splat(area.hi.y),
                                                Lanes::splat(area.lo.y) - Lanes::load(&group.hi_y[i])));
                if (strip) {
                    const Lanes a = Lanes::splat(strip->x);
                    const Lanes b = Lanes::splat(strip->y);
                    const Lanes x0 = a * Lanes::load(&group.lo_x[i]);
                    const Lanes x1 = a * Lanes::load(&group.hi_x[i]);
                    const Lanes y0 = multiply_add(b, Lanes::load(&group.lo_y[i]), Lanes::splat(strip->z));
                    const Lanes y1 = multiply_add(b, Lanes::load(&group.hi_y[i]), Lanes::splat(strip->z));
                    const Lanes size = greater(lesser(x0, x1) + lesser(y0, y1),
                                               Lanes::splat(0) - greater(x0, x1) - greater(y0, y1));
                    outside = greater(outside, size - Lanes::splat(strip->w));
                }
                hit_mask |= (is_at_most(outside, Lanes::splat(0)) &
                             is_at_most(Lanes::splat(area.farthest), Lanes::load(&group.farthest[i])))
                            << i;
            }
            return hit_mask;
        }
    };

    glm::dvec2 origin_{0};
    std::array<std::vector<Group>, depth> levels_;
    std::size_t top_ = 0;
    Box bounds_{};
};

}  // namespace raypick::detail
