// Dragging along an axis, in a plane and around a ring. A drag stays finite and steady at the horizon.
#pragma once

#include <raypick/detail/select/ring_rotation.hpp>
#include <raypick/shapes/disc.hpp>
#include <raypick/view/camera.hpp>

namespace raypick {

/// Moves something along an axis or in a plane. It keeps the camera that it started with.
template <Scalar T>
class Drag {
public:
    /// Starts a drag along an axis. `axis.origin` is any point of the axis, such as the gizmo's centre, and
    /// matters only if the cursor is on its vanishing point. Fails if an argument is not finite, or the axis
    /// has no direction or is behind the eye.
    [[nodiscard]] static Result<Drag> along(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                            const Ray<T>& axis) {
        return from(cursor,
                    detail::DragConstraint::along_axis(detail_lens(camera), cursor, glm::dvec3(axis.origin),
                                                       glm::dvec3(axis.direction)));
    }

    /// Starts a drag in a plane. It fails for the same reasons as `along`.
    [[nodiscard]] static Result<Drag> in(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                         const Plane<T>& plane) {
        return from(cursor,
                    detail::DragConstraint::in_plane(detail_lens(camera), cursor, glm::dvec3(plane.point),
                                                     glm::dvec3(plane.normal)));
    }

    /// Returns the world-space offset from where the thing was at the start. The cursor may be anywhere. If
    /// it is not finite, the last offset is returned again.
    Vec3<T> update(WindowPoint cursor) {
        const Vec3<T> offset(constraint_.step(detail::to_vec(cursor) - start_));
        return offset_ = detail::is_finite(offset) ? offset : offset_;
    }

private:
    Drag(const detail::DragConstraint& constraint, const glm::dvec2& start)
        : constraint_(constraint), start_(start) {}

    static Result<Drag> from(WindowPoint cursor, const Result<detail::DragConstraint>& constraint) {
        return constraint ? Result(Drag(*constraint, detail::to_vec(cursor))) : constraint.error();
    }

    detail::DragConstraint constraint_;
    glm::dvec2 start_;
    Vec3<T> offset_{0};
};

/// Turns something about the normal of a ring. It keeps the camera that it started with.
template <Scalar T>
class RingDrag {
public:
    /// Starts a drag around a ring. It fails as `Drag::along` does, and also if the radius is not positive.
    [[nodiscard]] static Result<RingDrag> around(const detail::AnyCamera auto& camera, WindowPoint cursor,
                                                 const Disc<T>& ring) {
        const auto rotation = detail::RingRotation::create(
            detail_lens(camera), cursor, glm::dvec3(ring.center), glm::dvec3(ring.normal), ring.radius);
        return rotation ? Result(RingDrag(*rotation)) : rotation.error();
    }

    /// Returns the radians turned since the start, anticlockwise about the normal. It counts whole turns, so
    /// call it for every move of the cursor.
    T update(WindowPoint cursor) { return rotation_.update<T>(detail::to_vec(cursor)); }

private:
    explicit RingDrag(const detail::RingRotation& rotation) : rotation_(rotation) {}

    detail::RingRotation rotation_;
};

}  // namespace raypick
