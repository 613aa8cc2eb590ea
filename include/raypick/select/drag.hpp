// Dragging along an axis, in a plane and round a ring. A drag stays finite and steady at the horizon.
#pragma once

#include <raypick/detail/select/ring_turn.hpp>
#include <raypick/shapes/disc.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

/// Moves something along an axis or in a plane. It keeps the camera that it started with.
template <Scalar T>
class Drag {
public:
    /// `axis.origin` is any point of the axis, such as the gizmo's centre. It matters only at a grazing view.
    [[nodiscard]] static Result<Drag> along(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                            const Ray<T>& axis) {
        return from(cursor, detail::Slider::along_axis(detail_lens(camera), cursor, glm::dvec3(axis.origin),
                                                       glm::dvec3(axis.direction)));
    }

    [[nodiscard]] static Result<Drag> in(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                         const Plane<T>& plane) {
        return from(cursor, detail::Slider::in_plane(detail_lens(camera), cursor, glm::dvec3(plane.point),
                                                     glm::dvec3(plane.normal)));
    }

    /// How far to move, in the world, from where the thing was at the start. The cursor may be anywhere; if
    /// it is not finite, the last answer stands.
    Vec3<T> update(WindowPoint cursor) {
        const Vec3<T> offset(
            slider_.local.in_perspective(slider_.flat_step(detail::to_vec(cursor) - start_)));
        return offset_ = detail::is_finite(offset) ? offset : offset_;
    }

private:
    Drag(const detail::Slider& slider, const glm::dvec2& start) : slider_(slider), start_(start) {}

    static Result<Drag> from(WindowPoint cursor, const Result<detail::Slider>& slider) {
        return slider ? Result(Drag(*slider, detail::to_vec(cursor))) : slider.error();
    }

    detail::Slider slider_;
    glm::dvec2 start_;
    Vec3<T> offset_{0};
};

/// Turns something about the normal of a ring. It keeps the camera that it started with.
template <Scalar T>
class RingDrag {
public:
    [[nodiscard]] static Result<RingDrag> around(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                                 const Disc<T>& ring) {
        const auto turn = detail::RingTurn::create(detail_lens(camera), cursor, glm::dvec3(ring.center),
                                                   glm::dvec3(ring.normal), ring.radius);
        return turn ? Result(RingDrag(*turn)) : turn.error();
    }

    /// Returns the radians turned since the start, anticlockwise about the normal. It counts whole turns, so
    /// call it for every move of the cursor.
    T update(WindowPoint cursor) { return turn_.update<T>(detail::to_vec(cursor)); }

private:
    explicit RingDrag(const detail::RingTurn& turn) : turn_(turn) {}

    detail::RingTurn turn_;
};

}  // namespace raypick
