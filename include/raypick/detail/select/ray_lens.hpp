// A camera that looks along a thick ray, so that picking with one is a click in the middle of its picture.
#pragma once

#include <algorithm>
#include <optional>

#include <raypick/core/fwd.hpp>
#include <raypick/detail/screen/render_context.hpp>

namespace raypick::detail {

/// A cylinder round a ray is the view of an orthographic camera, and a cone that of a perspective one at its
/// apex.
template <Scalar T>
struct RayLens {
    /// The cylinder or the cone is this many pixels in radius. More would find finer detail of analytic
    /// shapes and cut-outs, and take longer.
    static constexpr double pixel_radius = 12;
    /// The picture has a margin round that, and an odd side so that the ray passes through a sample.
    static constexpr double side = 2 * pixel_radius + 5;
    /// A cone can be no wider than this many radians, since a picture cannot span a half-space.
    static constexpr double max_cone_angle = 1.4;
    /// No radius is larger than this, which is the largest size that queries are good for.
    static constexpr double max_radius = 1e18;

    Lens lens;
    double radius;      ///< The pick radius in pixels, which is zero for a ray with no thickness.
    Ray<double> world;  ///< The caller's ray.

    /// Returns nothing for a ray that is not valid.
    static std::optional<RayLens> create(const Ray<T>& ray, const SceneStore<T>& scene,
                                         const RayPickOptions<T>& options) {
        if (!is_valid(ray)) {
            return std::nullopt;
        }
        const Ray<double> world = convert_ray<double>(ray);
        const double speed = glm::length(world.direction);
        const glm::dvec3 forward = unit(world.direction);
        const auto usable = [](double value, double most) {
            return is_nan(value) ? 0 : clamped(value, 0.0, most);
        };
        double spread = std::tan(usable(options.cone_angle, max_cone_angle));

        // Distances along the ray and across it are cut down to what the scene can hold, which keeps their
        // digits.
        const Aabb<double> bounds = bounds_of_trees(scene);
        const double extent =
            (bounds.empty() ? 0 : glm::distance(bounds.center(), world.origin) + glm::length(bounds.size())) +
            largest_magnitude(world.origin);
        const bool has_no_box = std::any_of(all_passes.begin(), all_passes.end(), [&scene](Pass pass) {
            return !scene.tree(pass).unbounded.empty();
        });
        const double thickness = usable(options.radius, has_no_box ? max_radius : extent);
        const double size = extent + thickness;
        const double scale = size > 0 ? size : 1;
        const double reach = scale / epsilon<float>;
        // A cone that has not grown by a rounding error of `float` across the scene is a cylinder.
        spread = spread * scale > epsilon<float> * thickness ? spread : 0;
        const double apex = spread > 0 ? thickness / spread : 0;
        const double nearest = greater(apex + greater(world.t_min * speed, -reach),
                                       spread > 0 ? epsilon<float> * scale : -reach);
        const double farthest = apex + lesser(saturated<float>(world.t_max) * speed, reach);
        if (farthest <= nearest) {
            return std::nullopt;
        }

        const glm::dvec3 right = unit(perpendicular_to(forward));
        const glm::dmat3 axes = glm::transpose(glm::dmat3(right, glm::cross(right, forward), forward));
        const Affine view{axes, glm::dvec3(0, 0, apex) - axes * world.origin};
        const double width =
            spread > 0 ? spread : (thickness > 0 ? thickness : std::sqrt(epsilon<float>) * scale);
        const double zoom = 2 * pixel_radius / (side * width);
        const double depth = (spread > 0 ? farthest : 1) / (farthest - nearest);
        const glm::dmat4 projection{{zoom, 0, 0, 0},
                                    {0, zoom, 0, 0},
                                    {0, 0, depth, spread > 0 ? 1 : 0},
                                    {0, 0, -nearest * depth, spread > 0 ? 0 : 1}};
        const auto made = Lens::create<Deferred<void, T>>(view.matrix(), projection,
                                                          {direct3d, {side, side}, {side, side}});
        return made ? std::optional(RayLens{*made, spread > 0 || thickness > 0 ? pixel_radius : 0, world})
                    : std::nullopt;
    }

    /// Converts the `t` of a hit from the camera's ray to the caller's. It is where that ray passes the hit.
    void put_on_ray(SceneHit<T>& hit) const {
        const double along = glm::dot(glm::dvec3(hit.position) - world.origin, unit(world.direction));
        hit.t = saturated<T>(clamped(along / glm::length(world.direction), world.t_min, world.t_max));
    }

    /// Converts a pick from the camera's picture to the caller's ray.
    void put_on_ray(Pick<T>& pick) const {
        put_on_ray(static_cast<SceneHit<T>&>(pick));
        pick.window = {};
        if (pick.distance > 0) {
            pick.distance =
                glm::length(glm::cross(glm::dvec3(pick.position) - world.origin, unit(world.direction)));
        }
    }
};

}  // namespace raypick::detail
