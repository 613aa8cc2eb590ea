// A lower bound on the z of a shape that has no triangles. It saves casting rays where the shape must be
// hidden, or absent. It is the z that a depth buffer holds, so for an overlay it is the same everywhere.
#pragma once

#include <array>
#include <optional>

#include <raypick/detail/screen/object_view.hpp>

namespace raypick::detail {

class ImplicitBound {
public:
    ImplicitBound(const Projection& projection, const ObjectView& object, const ScreenBox& screen_box)
        : projection_(&projection),
          object_(&object),
          nearest_(screen_box.nearest),
          plane_{glm::dvec2(0), screen_box.nearest} {
        if (const auto& local = object.shape().plane; local && !object.is_overlay) {
            is_plane_ = set_plane(*local);
        }
    }

    /// Returns the least z that the shape may have.
    [[nodiscard]] double nearest() const { return nearest_; }

    /// Returns whether the shape may be at `z` or nearer, under a point of the screen.
    [[nodiscard]] bool may_be_as_near_as(const glm::dvec2& point, double z) const {
        // One pixel's worth of the plane's slope exceeds the rounding error of a ray.
        const double nearest = plane_.at(point) - plane_.steepness();
        // In perspective, a positive z is behind the eye.
        return nearest <= z && !(is_plane_ && projection_->is_perspective && nearest > 0);
    }

    /// Returns a tighter bound that holds only in `area`, or nothing if the shape is nowhere at `z` or nearer
    /// there.
    ///
    /// A box fits a sphere or a slanting capsule loosely. But a convex shape lies wholly behind each plane
    /// that separates it from a point, so the beam through `area` can advance from one such plane to the
    /// next. This is conservative advancement: van den Bergen, "Ray Casting against General Convex Objects
    /// with Application to Continuous Collision Detection" (2004).
    [[nodiscard]] std::optional<ImplicitBound> within(const Rect& area, double z = unbounded<double>) const {
        ImplicitBound bound = *this;
        if (!object_->is_unbounded && !object_->is_overlay && nearest_ <= z && !bound.advance(area, z)) {
            return std::nullopt;
        }
        return bound.nearest_ <= z ? std::optional(bound) : std::nullopt;
    }

private:
    /// The beam takes at most this many steps. Each leaves a small fraction of the gap, so few are needed.
    static constexpr int max_steps = 8;
    /// Each plane is moved outwards by this many rounding steps of `float`, since rays are no more exact.
    static constexpr double slack_steps = 64;

    /// Makes a local plane the bound for single points. Returns false if it is edge-on.
    bool set_plane(const HalfSpace& local) {
        const InvertibleAffine& model = object_->model();
        const glm::dvec3 normal = glm::dvec3(local) * model.inverse_linear;
        const auto depths = projection_->depths_of(
            projection_->to_view({normal, local.w - glm::dot(normal, model.translation)}));
        plane_ = depths.value_or(plane_);
        return depths.has_value();
    }

    /// Returns the local rays through the corners of `area`. Their `t` is the view-space D.
    [[nodiscard]] std::array<Ray<double>, 4> beam_through(const Rect& area) const {
        std::array<Ray<double>, 4> beam;
        for (unsigned i = 0; i < beam.size(); ++i) {
            const glm::dvec3 corner(i % 2 == 0 ? area.lo.x : area.hi.x, i < 2 ? area.lo.y : area.hi.y, 0);
            const glm::dvec3 origin = projection_->is_perspective ? glm::dvec3(0) : corner;
            const Ray<double> world =
                ray_to_local(projection_->world_to_view, {origin, corner - origin + glm::dvec3(0, 0, 1)});
            beam[i] = ray_to_local(object_->model(), world);
        }
        return beam;
    }

    /// Tightens the bound until it stops moving or is beyond `z`. Returns false if the beam misses the shape.
    bool advance(const Rect& area, double z) {
        const AnyShape& shape = object_->shape();
        const std::array<Ray<double>, 4> beam = beam_through(area);
        const double slack = slack_steps * epsilon<float> *
                             (largest_magnitude(beam[0].origin) + largest_magnitude(shape.bounds.lo) +
                              largest_magnitude(shape.bounds.hi));
        double distance = projection_->is_perspective ? -1 / lesser(nearest_, -tiny<double>) : nearest_;
        std::optional<HalfSpace> facing;
        for (int count = 0; count < max_steps && nearest_ <= z; ++count) {
            auto outside = shape.separating_plane((beam[0].at(distance) + beam[3].at(distance)) / 2.0);
            if (!outside) {
                break;
            }
            outside->w -= slack;
            double step = unbounded<double>;
            bool is_facing = true;
            for (const Ray<double>& ray : beam) {
                const double height = plane_distance(*outside, ray.at(distance));
                const double descent = -glm::dot(glm::dvec3(*outside), ray.direction);
                step = height <= 0 ? 0 : (descent > 0 ? lesser(step, height / descent) : step);
                is_facing = is_facing && descent > 0;
            }
            if (step == unbounded<double>) {
                return false;
            }
            if (step == 0) {
                break;
            }
            facing = is_facing ? outside : facing;
            distance += step;
            nearest_ = projection_->z_at(distance);
            // A step of less than a pixel's width is not worth another.
            if (step < projection_->pixel_size * (projection_->is_perspective ? distance : 1)) {
                break;
            }
        }
        if (facing) {
            set_plane(*facing);
        }
        return true;
    }

    const Projection* projection_;
    const ObjectView* object_;
    double nearest_;
    DepthPlane plane_;       ///< The shape is nowhere in front of this.
    bool is_plane_ = false;  ///< Whether the shape is a `Plane`, and `plane_` is exact.
};

}  // namespace raypick::detail
