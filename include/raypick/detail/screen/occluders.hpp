// Sixteen triangles against one point, in SIMD: which of them may hide it.
#pragma once

#include <array>

#include <raypick/detail/screen/facet.hpp>

namespace raypick::detail {

/// It only rules triangles out, and the exact test has the last word. It works in `float` from a point among
/// the triangles, so its rounding follows their size. That is mostly far below the tolerance for lying on a
/// surface, so a point's own faces and their neighbours are ruled out too.
class Occluders {
public:
    static constexpr unsigned capacity = 16;

    [[nodiscard]] unsigned size() const { return count_; }
    [[nodiscard]] unsigned element(unsigned lane) const { return elements_[lane]; }

    /// Starts afresh. `origin` is in screen space.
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

    /// Call it once they have all been added. `margin` is the most that any covers outside its edges, in
    /// pixels. One that is within `coincidence` of a point in z is not ruled out by its depth.
    template <class Lanes>
    RAYPICK_INLINE void prepare(float margin, float coincidence, bool is_front_positive) {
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
            const Lanes blur = extent * Lanes::splat(rounding);
            Lanes perimeter = zero;
            RAYPICK_UNROLL
            for (std::size_t i = 0; i < 3; ++i) {
                perimeter = perimeter + magnitude(x[(i + 1) % 3] - x[i]) + magnitude(y[(i + 1) % 3] - y[i]);
            }
            // The sign of so small an area may be wrong. Such a sliver is taken to be a strip along each of
            // its edges, and to be in front of everything.
            const Lanes area_error = blur * (perimeter + blur);
            const unsigned is_sliver = is_at_most(magnitude(area), area_error);
            RAYPICK_UNROLL
            for (std::size_t i = 0; i < 3; ++i) {
                const Lanes a = sign * (y[i] - y[(i + 1) % 3]);
                const Lanes b = sign * (x[(i + 1) % 3] - x[i]);
                const Lanes slack = multiply_add(magnitude(a) + magnitude(b) + blur, Lanes::splat(margin),
                                                 area_error * blend(is_sliver, Lanes::splat(4), one));
                a.store(&edges_[i][0][lane]);
                b.store(&edges_[i][1][lane]);
                (slack - a * x[i] - b * y[i]).store(&edges_[i][2][lane]);
            }
            // How far a point is behind the plane, times the area, so that nothing is divided.
            const Lanes a = blend(is_sliver, zero,
                                  sign * ((y[1] - y[0]) * (z[2] - z[0]) - (z[1] - z[0]) * (y[2] - y[0])));
            const Lanes b = blend(is_sliver, zero,
                                  sign * ((z[1] - z[0]) * (x[2] - x[0]) - (x[1] - x[0]) * (z[2] - z[0])));
            const Lanes c = blend(is_sliver, zero, magnitude(area));
            const Lanes error =
                area_error * depth + blur * (magnitude(a) + magnitude(b)) + c * Lanes::splat(coincidence);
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

    /// One bit for each triangle that may hide a point in screen space. The point is in view if it is no more
    /// than `allowance` behind a plane in z, unless it is on a face that shows the other side than `side`.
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

    /// More than the relative rounding of the few operations that give any one result.
    static constexpr float rounding = 4 * epsilon<float>;

    template <class Lanes, class Rows>
    RAYPICK_INLINE static Lanes at(const Rows& function, unsigned lane, const Lanes& x, const Lanes& y) {
        return multiply_add(
            x, Lanes::load(&function[0][lane]),
            multiply_add(y, Lanes::load(&function[1][lane]), Lanes::load(&function[2][lane])));
    }

    // The corners, from `origin_`.
    alignas(64) std::array<Row, 3> x_{};
    alignas(64) std::array<Row, 3> y_{};
    alignas(64) std::array<Row, 3> z_{};
    // Linear functions: the terms in x, in y, in neither, and for the plane in z.
    alignas(64) std::array<std::array<Row, 3>, 3> edges_{};
    alignas(64) std::array<Row, 4> plane_{};
    /// For each `Side`, what a point's allowance is multiplied by.
    alignas(64) std::array<Row, 3> allowance_{};
    std::array<std::uint8_t, capacity> elements_{};
    glm::dvec3 origin_{0};
    unsigned count_ = 0;
    unsigned live_ = 0;
};

}  // namespace raypick::detail
