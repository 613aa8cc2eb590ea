// Between world space and NDC, in double precision, by one route for every projection.
#pragma once

#include <optional>

#include <raypick/detail/camera/screen_map.hpp>
#include <raypick/detail/math/affine.hpp>
#include <raypick/detail/math/rays.hpp>

namespace raypick::detail {

/// What a `Camera` holds, free of its scalar type and vector policy.
class Lens {
public:
    /// Takes column-vector matrices. With no `view`, `projection` is the product of the two.
    RAYPICK_LAZY
    static Result<Lens> create(const std::optional<glm::dmat4>& view, const glm::dmat4& projection,
                               const Screen& screen);

    [[nodiscard]] const ScreenMap& map() const { return map_; }
    [[nodiscard]] bool is_perspective() const { return glm::dvec3(row(projection_, 3)) != glm::dvec3(0); }

    /// After the divide, x and y are window coordinates, and z runs from 0 on the near plane to 1 on the far.
    RAYPICK_LAZY
    [[nodiscard]] glm::dmat4 world_to_window() const;

    /// The same, with x and y in upright pixels.
    RAYPICK_LAZY
    [[nodiscard]] glm::dmat4 world_to_upright() const;

    [[nodiscard]] glm::dvec4 to_clip(const glm::dvec3& world) const {
        return projection_ * glm::dvec4(view_.apply(world), 1);
    }

    /// Empty where nothing is drawn, as past the horizon of an oblique near plane.
    RAYPICK_LAZY
    [[nodiscard]] std::optional<Ray<double>> ray(Ndc ndc) const;

    /// Empty for a depth at infinity.
    RAYPICK_LAZY
    [[nodiscard]] std::optional<glm::dvec3> unproject(Ndc ndc, double stored_depth) const;

    /// World units in front of the eye, along the viewing axis.
    [[nodiscard]] double linear_depth(const glm::dvec3& world) const {
        return glm::dot(world - eye_, forward_);
    }

    /// The longer side of a pixel in world units, where clip w is 1. It grows in proportion to w.
    [[nodiscard]] double pixel_size_at_unit_w() const { return pixel_size_; }

    /// Where the rays come from, in homogeneous coordinates: a direction if they are parallel.
    [[nodiscard]] glm::dvec4 eye() const {
        return is_perspective() ? glm::dvec4(eye_, 1) : glm::dvec4(-forward_, 0);
    }

    /// The viewing axis, of unit length.
    [[nodiscard]] const glm::dvec3& forward() const { return forward_; }

private:
    Lens(const ScreenMap& map, const InvertibleAffine& view, const glm::dmat4& projection,
         const glm::dmat4& inverse_projection)
        : map_(map), view_(view), projection_(projection), clip_to_view_(inverse_projection) {}

    /// `place(ndc)` is where a point of NDC is in the space that is wanted.
    template <class Place>
    [[nodiscard]] glm::dmat4 world_to(Place place) const;

    /// From the near plane to the far plane, in homogeneous view space. Its divide is the eye, and its w is
    /// negative exactly when depth runs the way that the convention says.
    [[nodiscard]] glm::dvec4 depth_step() const { return clip_to_view_[2] * (map_.far_z() - map_.near_z()); }

    RAYPICK_LAZY
    void measure(bool has_view);

    ScreenMap map_;
    InvertibleAffine view_;
    glm::dmat4 projection_;
    glm::dmat4 clip_to_view_;
    glm::dvec3 eye_{0};
    glm::dvec3 forward_{0};
    double pixel_size_ = 0;
};

/// A `Camera` of either scalar and either vector policy.
template <class C>
concept AnyCamera = requires(const C& camera) {
    detail_lens(camera);
};

}  // namespace raypick::detail
