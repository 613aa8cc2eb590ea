// Converts between world space and NDC in double precision, with the same code for every kind of projection.
#pragma once

#include <optional>

#include <raypick/detail/camera/screen_map.hpp>
#include <raypick/detail/math/affine.hpp>
#include <raypick/detail/math/rays.hpp>

namespace raypick::detail {

/// The matrices and the screen mapping of a `Camera`, independent of its scalar type and vector policy.
class Lens {
public:
    /// Takes matrices for column vectors. With no `view`, `projection` is the view-projection matrix.
    RAYPICK_LAZY
    static Result<Lens> create(const std::optional<glm::dmat4>& view, const glm::dmat4& projection,
                               const Screen& screen);

    [[nodiscard]] const ScreenMap& map() const { return map_; }
    [[nodiscard]] bool is_perspective() const { return glm::dvec3(row(projection_, 3)) != glm::dvec3(0); }
    [[nodiscard]] bool has_log_depth() const { return map_.screen().log_depth && is_perspective(); }

    /// Returns a matrix from world space. After the perspective divide, x and y are window coordinates, and z
    /// runs from 0 on the near plane to 1 on the far plane.
    RAYPICK_LAZY
    [[nodiscard]] glm::dmat4 world_to_window() const;

    /// As `world_to_window`, but x and y are in upright pixels: see `ScreenMap::to_upright`.
    RAYPICK_LAZY
    [[nodiscard]] glm::dmat4 world_to_upright() const;

    [[nodiscard]] glm::dvec4 to_clip(const glm::dvec3& world) const {
        return projection_ * glm::dvec4(view_.apply(world), 1);
    }

    /// Returns the world-space ray through `ndc`, with a unit direction, from the near plane to the far
    /// plane. Returns nothing where nothing is drawn, such as past the horizon of an oblique near plane.
    RAYPICK_LAZY
    [[nodiscard]] std::optional<Ray<double>> ray(Ndc ndc) const;

    /// Returns the world point at a depth-buffer value, or nothing if that point is at infinity.
    RAYPICK_LAZY
    [[nodiscard]] std::optional<glm::dvec3> unproject(Ndc ndc, double stored_depth) const;

    /// Returns how far a point is in front of the eye, in world units along the viewing axis.
    [[nodiscard]] double linear_depth(const glm::dvec3& world) const {
        return glm::dot(world - eye_, forward_);
    }

    /// The longer side of a pixel in world units, where clip w is 1. It grows in proportion to w.
    [[nodiscard]] double pixel_size_at_unit_w() const { return pixel_size_; }

    /// The eye in homogeneous world coordinates. For parallel rays it is the direction towards the viewer.
    [[nodiscard]] glm::dvec4 eye() const {
        return is_perspective() ? glm::dvec4(eye_, 1) : glm::dvec4(-forward_, 0);
    }

    /// The viewing axis in world space, of unit length.
    [[nodiscard]] const glm::dvec3& forward() const { return forward_; }

private:
    /// A homogeneous w below this fraction of the terms that it came from is taken for rounding error, and
    /// its point for one at infinity. A larger value would mistake a distant far plane for an infinite one.
    static constexpr double min_relative_w = 64 * epsilon<double>;

    Lens(const ScreenMap& map, const InvertibleAffine& view, const glm::dmat4& projection,
         const glm::dmat4& inverse_projection)
        : map_(map), view_(view), projection_(projection), clip_to_view_(inverse_projection) {}

    /// Returns the matrix from world space to a 2D space, given the affine map `from_ndc(ndc)` into it.
    template <class FromNdc>
    [[nodiscard]] glm::dmat4 world_to(FromNdc from_ndc) const;

    /// The step from the near plane to the far plane, in homogeneous view space. Divided by its w, it is the
    /// eye. That w is negative exactly when depth runs the way that the convention says.
    [[nodiscard]] glm::dvec4 depth_step() const { return clip_to_view_[2] * (map_.far_z() - map_.near_z()); }

    /// Sets `eye_`, `forward_` and `pixel_size_` from the matrices.
    RAYPICK_LAZY
    void derive_view_geometry(bool has_view);

    ScreenMap map_;
    InvertibleAffine view_;
    glm::dmat4 projection_;
    glm::dmat4 clip_to_view_;
    glm::dvec3 eye_{0};
    glm::dvec3 forward_{0};
    double pixel_size_ = 0;
};

/// Matches a `Camera` of either scalar type and either vector policy.
template <class C>
concept AnyCamera = requires(const C& camera) {
    detail_lens(camera);
};

}  // namespace raypick::detail
