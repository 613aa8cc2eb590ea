// Tests one point against sixteen triangles in SIMD, to find those that may hide it.
#pragma once

#include <array>
#include <optional>

#include <raypick/detail/screen/triangle_setup.hpp>

namespace raypick::detail {

/// This is a conservative filter, and the exact test decides among the triangles that it passes. It works in
/// `float` relative to a point among the triangles, so its rounding error follows their size. That is usually
/// far below the tolerance for lying on a surface, so a point's own faces and their neighbours are ruled out
/// too.
class Occluders {
public:
    static constexpr unsigned capacity = 16;

    [[nodiscard]] unsigned size() const { return count_; }
    [[nodiscard]] unsigned element(unsigned lane) const { return elements_[lane]; }

    /// Removes all triangles. `origin` is a screen-space point near those that will be added.
    void clear(const glm::dvec3& origin) {
        origin_ = origin;
        count_ = 0;
    }

    /// `corners` are in screen space.
    RAYPICK_INLINE void add(const std::array<glm::dvec3, 3>& corners, unsigned element) {
        RAYPICK_UNROLL
        for (std::size_t i = 0; i < 3; ++i) {
            x_[i][count_] = static_cast<float>(corners[i].x - origin_.x);
            y_[i][count_] = static_cast<float>(corners[i].y - origin_.y);
            z_[i][count_] = static_cast<float>(corners[i].z - origin_.z);
        }
        elements_[count_++] = static_cast<std::uint8_t>(element);
    }

    /// Sets up the triangles, once they have all been added. `margin` is the most that any covers outside its
    /// edges, in pixels. A triangle that is within `coincidence` of a point in z is not ruled out by its
    /// depth, and with no `coincidence` none is.
    template <class Lanes>
    RAYPICK_INLINE void prepare(float margin, std::optional<float> coincidence, bool is_front_positive) {
        const Lanes zero = Lanes::splat(0);
        const Lanes one = Lanes::splat(1);
        live_ = (1U << count_) - 1;
        for (unsigned lane = 0; lane < count_; lane += Lanes::width) {
            const unsigned used = live_ >> lane;
            std::array<Lanes, 3> x;  // uninitialised: filled below, as are the next two
            std::array<Lanes, 3> y;
            std::array<Lanes, 3> z;
            Lanes extent = Lanes::splat(margin);
            Lanes depth = zero;
            RAYPICK_UNROLL
            for (std::size_t i = 0; i < 3; ++i) {
                x[i] = blend(used, Lanes::load(&x_[i][lane]), zero);
                y[i] = blend(used, Lanes::load(&y_[i][lane]), zero);
                z[i] = blend(used, Lanes::load(&z_[i][lane]), zero);
                extent = greater(extent, magnitude(x[i]) + magnitude(y[i]));
                depth = greater(depth, magnitude(z[i]));
            }
            const Lanes area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
            const Lanes sign = with_sign(one, area);
            const Lanes position_error = extent * Lanes::splat(rounding);
            Lanes perimeter = zero;
            RAYPICK_UNROLL
            for (std::size_t i = 0; i < 3; ++i) {
                perimeter = perimeter + magnitude(x[(i + 1) % 3] - x[i]) + magnitude(y[(i + 1) % 3] - y[i]);
            }
            // The sign of so small an area may be wrong. Such a sliver is taken to be a strip along each of
            // its edges, and to be in front of everything.
            const Lanes area_error = position_error * (perimeter + position_error);
            const unsigned is_sliver = is_at_most(magnitude(area), area_error);
            RAYPICK_UNROLL
            for (std::size_t i = 0; i < 3; ++i) {
                const Lanes a = sign * (y[i] - y[(i + 1) % 3]);
                const Lanes b = sign * (x[(i + 1) % 3] - x[i]);
                const Lanes slack =
                    multiply_add(magnitude(a) + magnitude(b) + position_error, Lanes::splat(margin),
                                 area_error * blend(is_sliver, Lanes::splat(sliver_slack), one));
                a.store(&edges_[i][0][lane]);
                b.store(&edges_[i][1][lane]);
                (slack - a * x[i] - b * y[i]).store(&edges_[i][2][lane]);
            }
            // The plane function gives how far a point is behind the plane, times the area to avoid a
            // division.
            const unsigned has_no_plane = coincidence ? is_sliver : ~0U;
            const Lanes a = blend(has_no_plane, zero,
                                  sign * ((y[1] - y[0]) * (z[2] - z[0]) - (z[1] - z[0]) * (y[2] - y[0])));
            const Lanes b = blend(has_no_plane, zero,
                                  sign * ((z[1] - z[0]) * (x[2] - x[0]) - (x[1] - x[0]) * (z[2] - z[0])));
            const Lanes c = blend(has_no_plane, zero, magnitude(area));
            const Lanes error = area_error * depth + position_error * (magnitude(a) + magnitude(b)) +
                                c * Lanes::splat(coincidence.value_or(0));
            a.store(&plane_[0][lane]);
            b.store(&plane_[1][lane]);
            (error - a * x[0] - b * y[0] - c * z[0]).store(&plane_[2][lane]);
            c.store(&plane_[3][lane]);
            const Lanes to_front = is_front_positive ? sign * c : zero - sign * c;
            to_front.store(&allowance_[static_cast<std::size_t>(Side::front)][lane]);
            (zero - to_front).store(&allowance_[static_cast<std::size_t>(Side::back)][lane]);
            c.store(&allowance_[static_cast<std::size_t>(Side::none)][lane]);
        }
    }

    /// Returns one bit for each triangle that may hide a screen-space point. A triangle does not hide a point
    /// that is at most `allowance` behind it in z, unless the point is on a face whose `side` is opposite to
    /// the triangle's.
    template <class Lanes>
    [[nodiscard]] RAYPICK_INLINE unsigned may_hide(const glm::dvec3& point, float allowance,
                                                   Side side) const {
        const Lanes x = Lanes::splat(static_cast<float>(point.x - origin_.x));
        const Lanes y = Lanes::splat(static_cast<float>(point.y - origin_.y));
        const Lanes z = Lanes::splat(static_cast<float>(point.z - origin_.z));
        const Row& allowances = allowance_[static_cast<std::size_t>(side)];
        unsigned ruled_out = 0;
        for (unsigned lane = 0; lane < count_; lane += Lanes::width) {
            const Lanes inside =
                lesser(lesser(at<Lanes>(edges_[0], lane, x, y), at<Lanes>(edges_[1], lane, x, y)),
                       at<Lanes>(edges_[2], lane, x, y));
            const Lanes behind =
                multiply_add(z, Lanes::load(&plane_[3][lane]), at<Lanes>(plane_, lane, x, y));
            ruled_out |= is_less(lesser(inside, multiply_add(Lanes::splat(-allowance),
                                                             Lanes::load(&allowances[lane]), behind)),
                                 Lanes::splat(0))
                         << lane;
        }
        return live_ & ~ruled_out;
    }

private:
    using Row = std::array<float, capacity>;

    /// This exceeds the relative rounding error of the few operations that give any one result.
    static constexpr float rounding = 4 * epsilon<float>;
    /// A sliver's edge functions are widened by this many times the error in its area, so that they still
    /// cover it if the area has the wrong sign. A larger value only sends more points to the exact test.
    static constexpr float sliver_slack = 4;

    template <class Lanes, class Rows>
    RAYPICK_INLINE static Lanes at(const Rows& function, unsigned lane, const Lanes& x, const Lanes& y) {
        return multiply_add(
            x, Lanes::load(&function[0][lane]),
            multiply_add(y, Lanes::load(&function[1][lane]), Lanes::load(&function[2][lane])));
    }

    // The corners are relative to `origin_`.
    alignas(64) std::array<Row, 3> x_{};
    alignas(64) std::array<Row, 3> y_{};
    alignas(64) std::array<Row, 3> z_{};
    // These are linear functions. Their rows are the x, y and constant terms, and the plane has a z term too.
    alignas(64) std::array<std::array<Row, 3>, 3> edges_{};
    alignas(64) std::array<Row, 4> plane_{};
    /// For each `Side`, this holds the factor for a point's allowance.
    alignas(64) std::array<Row, 3> allowance_{};
    std::array<std::uint8_t, capacity> elements_{};
    glm::dvec3 origin_{0};
    unsigned count_ = 0;
    unsigned live_ = 0;
};

}  // namespace raypick::detail
