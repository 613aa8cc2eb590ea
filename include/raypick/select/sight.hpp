// A scene as one camera sees it through one filter: what is under a window point, and what is hidden.
#pragma once

#include <optional>
#include <vector>

#include <raypick/scene/scene.hpp>
#include <raypick/select/projector.hpp>

namespace raypick::detail {

/// Tells which way an object's triangles face, in its own space, where a mirror makes no difference.
class Facing {
public:
    Facing() = default;
    Facing(const Lens& lens, const InvertibleAffine& model) : eye_(lens.eye()) {
        eye_ = {model.inverse_linear * (glm::dvec3(eye_) - eye_.w * model.translation), eye_.w};
    }

    [[nodiscard]] bool is_front(const Simplex& triangle, Winding front_face) const {
        return (glm::dot(triangle.normal(), glm::dvec3(eye_) - eye_.w * triangle.corners[0]) >= 0) ==
               (front_face == Winding::counter_clockwise);
    }

private:
    glm::dvec4 eye_{0};  ///< Homogeneous.
};

template <Scalar T>
class Sight {
public:
    const Lens& lens;
    const SceneData<T>& scene;
    const SceneFilter<T>& filter;

    /// What lies less than `depth_tolerance` world units behind a surface is not hidden by it.
    Sight(const Lens& camera, const SceneData<T>& data, const SceneFilter<T>& scene_filter,
          double depth_tolerance)
        : lens(camera),
          scene(data),
          filter(scene_filter),
          depth_tolerance_(is_nan(depth_tolerance) ? 0 : greater(depth_tolerance, 0.0)),
          eye_rounding_(32 * epsilon<T> *
                        largest_magnitude(camera.ray({0, 0}).value_or(Ray<double>{}).origin)) {}

    [[nodiscard]] Projector projector(const Rect& area) const {
        return {lens, area.within(drawn_rect(lens.map())), kept_sides(filter)};
    }

    /// More than rounding and the tolerance could put between a surface and something on it, at about
    /// `depth`.
    [[nodiscard]] double allowance(double depth) const {
        return depth_tolerance_ + eye_rounding_ + 1e-5 * depth;
    }

    /// Empty outside the viewport.
    [[nodiscard]] std::optional<Ray<T>> ray_at(const glm::dvec2& window) const {
        const WindowPoint point{window.x, window.y};
        const auto ray = lens.map().is_drawn(lens.map().to_upright(point))
                             ? lens.ray(lens.map().to_ndc(point))
                             : std::nullopt;
        return ray ? std::optional(ray_cast<T>(*ray)) : std::nullopt;
    }

    /// The first surface under a window point, of the objects on `layers` or of `only` one.
    [[nodiscard]] std::optional<SceneHit<T>> hit_at(const glm::dvec2& window, LayerMask layers,
                                                    std::uint32_t only = no_index) const {
        const auto ray = ray_at(window);
        return ray ? find_on_layers(*ray, scene, filter, layers, Wanted::closest, only) : std::nullopt;
    }

    /// A point of an element as a hit, whose `t` is its distance from the near plane along its own ray.
    /// Empty if the filter refuses it. A line or a point faces the viewer.
    [[nodiscard]] std::optional<SceneHit<T>> hit_on(std::uint32_t index, const Simplex& local,
                                                    std::uint32_t primitive, const glm::dvec2& barycentric,
                                                    Winding front_face) const {
        const Placement& placement = scene.objects[index].placement;
        const glm::dvec3 world = placement.model.apply(local.at(barycentric));
        const auto ray = lens.ray_through(world);
        if (!ray || (local.count == 3 && is_unseen(placement, ray->direction))) {
            return std::nullopt;
        }
        const double side = front_face == Winding::clockwise ? -1 : 1;
        const glm::dvec3 normal =
            local.has_area() ? side * unit(local.normal() * placement.model.inverse_linear) : -ray->direction;
        const double t = greater(0.0, glm::dot(world - ray->origin, ray->direction));
        const SceneHit<T> hit = on_object(
            Hit<double>{t, world, normal, barycentric, primitive, glm::dot(normal, ray->direction) <= 0},
            scene, index);
        return (local.count < 3 || !is_culled(filter.cull, hit.front_facing)) && accepts(filter, hit)
                   ? std::optional(hit)
                   : std::nullopt;
    }

    /// Whether a surface on one of `blockers` is in front of a world point. One that the point lies on is
    /// not.
    [[nodiscard]] bool is_hidden(const Vec3<T>& point, LayerMask blockers) const {
        const glm::dvec3 world(point);
        const auto through = blockers == 0 ? std::nullopt : lens.ray_through(world);
        if (!through) {
            return false;
        }
        const Vec3<T> origin(through->origin);
        const Ray<T> ray{origin, point - origin, 0, 1};
        // The point and the ray are both rounded.
        const double tolerance =
            depth_tolerance_ + 16 * (epsilon<T> * largest_magnitude(world) +
                                     epsilon<T> * largest_magnitude(glm::dvec3(ray.direction)));
        Blocked sink(*this, world, tolerance);
        if (is_valid(ray)) {
            SceneSearch<T>(ray, scene, filter, blockers, sink).all_objects();
        }
        return sink.finished;
    }

private:
    /// Finishes at the first surface whose plane is clear of the point. Measuring from the plane, and not
    /// along the ray, holds at a grazing view too.
    class Blocked final : public HitSink<SceneHit<T>> {
    public:
        Blocked(const Sight& sight, const glm::dvec3& point, double tolerance)
            : HitSink<SceneHit<T>>(Wanted::all, 1), sight_(sight), point_(point), tolerance_(tolerance) {}

        void add(const SceneHit<T>& hit) override {
            // The surface's own coordinates are rounded too, to about the size of its object.
            const ObjectRecord& object = sight_.scene.objects[hit.object.index];
            const double rounding =
                16 * object.shape->precision * largest_magnitude(point_ - object.placement.model.translation);
            const double clearance =
                std::abs(glm::dot(glm::dvec3(hit.normal), point_ - glm::dvec3(hit.position)));
            this->finished =
                this->finished || (clearance > tolerance_ + rounding && accepts(sight_.filter, hit));
        }

    private:
        const Sight& sight_;
        glm::dvec3 point_;
        double tolerance_;
    };

    double depth_tolerance_;
    double eye_rounding_;
};

}  // namespace raypick::detail
