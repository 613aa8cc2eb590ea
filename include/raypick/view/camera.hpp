// The camera, which turns a cursor into a ray, and converts between world space and the screen.
#pragma once

#include <optional>

#include <raypick/core/matrix.hpp>
#include <raypick/core/ray.hpp>
#include <raypick/core/result.hpp>
#include <raypick/detail/camera/lens.hpp>
#include <raypick/detail/misuse.hpp>
#include <raypick/view/screen.hpp>

namespace raypick {

/// Where a world point lands on the screen.
struct Projected {
    WindowPoint window;
    double depth = 0;  ///< The value that the depth buffer would store.
    Ndc ndc;
    bool in_view = false;  ///< Whether it is in the viewport, and between the near and far planes.
};

/// The matrices and the `Screen` of one draw. It is a small value: make a new one whenever they change.
template <Scalar T, VectorPolicy Policy = ColumnVectors>
class Camera {
public:
    /// Takes the matrices that the shader gets. Any invertible projection works. Fails, naming the cause, on
    /// a singular or non-finite matrix, an empty viewport, or a perspective that contradicts the depth order.
    [[nodiscard]] static Result<Camera> create(const Mat4<T>& view, const Mat4<T>& projection,
                                               const Screen& screen) {
        return from_lens(detail::Lens::create(detail::for_column_vectors<Policy>(view),
                                              detail::for_column_vectors<Policy>(projection), screen));
    }

    /// Takes the product of the two matrices. Prefer passing them separately, since a `float` product loses
    /// precision far from the origin.
    [[nodiscard]] static Result<Camera> create(const Mat4<T>& view_projection, const Screen& screen) {
        return from_lens(
            detail::Lens::create(std::nullopt, detail::for_column_vectors<Policy>(view_projection), screen));
    }

    // A matrix of doubles does not compile with a `float` camera, since GLM would drop its digits silently.
    template <class View, class Projection>
    requires(detail::NarrowedTo<View, T> ||
             detail::NarrowedTo<Projection, T>) static detail::UseDoubleOrConvertTheMatrixYourself
        create(const View& view, const Projection& projection, const Screen& screen) = delete;
    template <detail::NarrowedTo<T> Matrix>
    static detail::UseDoubleOrConvertTheMatrixYourself create(const Matrix& view_projection,
                                                              const Screen& screen) = delete;

    /// Returns the world-space ray under a cursor, or nothing outside the viewport. The ray has a unit
    /// direction, and runs from the near plane to the far plane, if there is one.
    [[nodiscard]] std::optional<Ray<T>> ray(WindowPoint cursor) const {
        return map().is_drawn(map().to_upright(cursor)) ? drag_ray(cursor) : std::nullopt;
    }
    [[nodiscard]] std::optional<Ray<T>> ray(FramebufferPoint point) const {
        return map().is_drawn(map().to_upright(point)) ? narrowed(lens_.ray(to_ndc(point))) : std::nullopt;
    }
    /// Returns the ray through the pixel's centre, which hits what the ID and depth buffers hold there.
    [[nodiscard]] std::optional<Ray<T>> ray(Pixel pixel) const { return ray(pixel.center()); }
    [[nodiscard]] std::optional<Ray<T>> ray(Ndc ndc) const {
        return std::abs(ndc.x) <= 1 && std::abs(ndc.y) <= 1 ? narrowed(lens_.ray(ndc)) : std::nullopt;
    }

    // Bare coordinates do not compile, since they do not say which space they are in.
    template <class Number, glm::qualifier Q>
    detail::NameTheSpaceAsInWindowPoint ray(const glm::vec<2, Number, Q>& point) const = delete;
    detail::NameTheSpaceAsInWindowPoint ray(double x, double y) const = delete;

    /// As `ray`, but it also gives a ray outside the viewport, for a drag that has left it.
    [[nodiscard]] std::optional<Ray<T>> drag_ray(WindowPoint cursor) const {
        return narrowed(lens_.ray(to_ndc(cursor)));
    }

    /// Projects a world point without clipping it to the viewport: see `Projected::in_view`. Returns nothing
    /// for a point that is level with the eye or behind it.
    [[nodiscard]] std::optional<Projected> project(const Vec3<T>& world) const {
        return project<glm::dvec3>(glm::dvec3(world));
    }
    /// A point of doubles keeps its digits in a `float` camera too, here and in the two sizes below.
    template <std::same_as<glm::dvec3> Point>
    [[nodiscard]] std::optional<Projected> project(const Point& world) const {
        const glm::dvec4 clip = lens_.to_clip(world);
        if (!detail::is_finite(clip) || clip.w < detail::tiny<double>) {
            return std::nullopt;
        }
        const Ndc ndc{clip.x / clip.w, clip.y / clip.w};
        const double z = clip.z / clip.w;
        const WindowPoint window = to_window(ndc);
        if (!detail::is_finite(glm::dvec3(window.x, window.y, z))) {
            return std::nullopt;
        }
        const bool between_planes = (z - map().near_z()) * (z - map().far_z()) <= 0;
        return Projected{window, map().stored_depth_of(clip, lens_.is_perspective()), ndc,
                         between_planes && map().is_drawn(map().to_upright(window))};
    }

    /// Returns the world point at a depth-buffer value. Returns nothing if that point is infinitely far, as a
    /// cleared depth buffer is under an infinite projection, or if the viewport's depth range is one value.
    [[nodiscard]] std::optional<Vec3<T>> unproject(WindowPoint point, double stored_depth) const {
        return narrowed(lens_.unproject(to_ndc(point), stored_depth));
    }
    /// Unprojects the centre of `pixel`, for a depth that was read back from it.
    [[nodiscard]] std::optional<Vec3<T>> unproject(Pixel pixel, double stored_depth) const {
        return narrowed(lens_.unproject(to_ndc(pixel.center()), stored_depth));
    }

    /// Converts a depth-buffer value to world units in front of the eye, along the viewing axis. `point`
    /// matters only when the near plane is oblique. An orthographic camera that was made from a
    /// view-projection matrix measures from its near plane.
    [[nodiscard]] std::optional<T> linear_depth(WindowPoint point, double stored_depth) const {
        const auto world = lens_.unproject(to_ndc(point), stored_depth);
        return world ? narrowed(lens_.linear_depth(*world)) : std::nullopt;
    }

    [[nodiscard]] std::optional<T> linear_depth(Pixel pixel, double stored_depth) const {
        return linear_depth(to_window(pixel.center()), stored_depth);
    }

    /// Returns the pixel to read back for a cursor, or nothing outside the viewport.
    [[nodiscard]] std::optional<Pixel> pixel(WindowPoint cursor) const { return map().pixel_at(cursor); }

    /// Returns the longer side of a framebuffer pixel in world units, at the depth of `world`. Returns
    /// nothing behind the eye.
    [[nodiscard]] std::optional<T> pixel_size(const Vec3<T>& world) const {
        return pixel_size<glm::dvec3>(glm::dvec3(world));
    }
    template <std::same_as<glm::dvec3> Point>
    [[nodiscard]] std::optional<T> pixel_size(const Point& world) const {
        const double w = lens_.to_clip(world).w;
        return w > 0 ? narrowed(w * lens_.pixel_size_at_unit_w()) : std::nullopt;
    }

    /// As `pixel_size`, but for one cursor unit. Use it for a gizmo that keeps its size on any display.
    [[nodiscard]] std::optional<T> cursor_unit_size(const Vec3<T>& world) const {
        return cursor_unit_size<glm::dvec3>(glm::dvec3(world));
    }
    template <std::same_as<glm::dvec3> Point>
    [[nodiscard]] std::optional<T> cursor_unit_size(const Point& world) const {
        const auto pixel = pixel_size(world);
        return pixel ? narrowed(*pixel * map().pixels_per_cursor_unit()) : std::nullopt;
    }

    // These convert between the 2D spaces, and work outside the viewport too.
    [[nodiscard]] FramebufferPoint to_framebuffer(WindowPoint point) const {
        return map().to_framebuffer(point);
    }
    [[nodiscard]] FramebufferPoint to_framebuffer(Ndc ndc) const { return map().to_framebuffer(ndc); }
    [[nodiscard]] Ndc to_ndc(WindowPoint point) const { return map().to_ndc(point); }
    [[nodiscard]] Ndc to_ndc(FramebufferPoint point) const { return map().to_ndc(point); }
    [[nodiscard]] WindowPoint to_window(FramebufferPoint point) const { return map().to_window(point); }
    [[nodiscard]] WindowPoint to_window(Ndc ndc) const { return map().to_window(ndc); }

    [[nodiscard]] const Screen& screen() const { return map().screen(); }

private:
    explicit Camera(const detail::Lens& lens) : lens_(lens) {}

    /// Gives the rest of the library access, by argument-dependent lookup.
    friend const detail::Lens& detail_lens(const Camera& camera) { return camera.lens_; }

    static Result<Camera> from_lens(const Result<detail::Lens>& lens) {
        if (!lens) {
            return lens.error();
        }
        return Camera(*lens);
    }

    // These convert from `double` to `T`, and return nothing if the value does not fit.
    static std::optional<T> narrowed(double value) {
        return detail::is_finite(static_cast<T>(value)) ? std::optional(static_cast<T>(value)) : std::nullopt;
    }
    static std::optional<Vec3<T>> narrowed(const std::optional<glm::dvec3>& point) {
        return point && detail::is_finite(Vec3<T>(*point)) ? std::optional(Vec3<T>(*point)) : std::nullopt;
    }
    static std::optional<Ray<T>> narrowed(const std::optional<Ray<double>>& ray) {
        return ray && narrowed(ray->origin) ? std::optional(detail::convert_ray<T>(*ray)) : std::nullopt;
    }

    [[nodiscard]] const detail::ScreenMap& map() const { return lens_.map(); }

    detail::Lens lens_;
};

}  // namespace raypick

#ifndef RAYPICK_SEPARATE_COMPILATION
#include <raypick/detail/camera/lens_impl.hpp>
#endif
