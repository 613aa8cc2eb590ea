// The hit that a query reports, or shows to a predicate, for a place on an element.
#pragma once

#include <array>

#include <raypick/detail/screen/render_context.hpp>

namespace raypick::detail {

/// Builds the `SceneHit` for a point of one triangle, segment or point, as a ray from the camera would report
/// it.
template <Scalar T>
class ElementHits {
public:
    /// `side` is the one that a face shows. A line or a point faces the viewer.
    ElementHits(const RenderContext<T>& context, const ViewLeaf& leaf, unsigned element, Side side)
        : context_(context),
          rules_(leaf.object->rules),
          near_plane_(context.projection.near_plane),
          eye_(context.lens.eye()) {
        const ObjectView& object = *leaf.object;
        const Simplex local = leaf.simplex(leaf.local, element);
        first_ = object.model().apply(local.corners[0]);
        edges_ = {object.model().linear * (local.corners[1] - local.corners[0]),
                  object.model().linear * (local.corners[2] - local.corners[0])};
        has_normal_ = local.has_area();
        hit_.normal = Vec3<T>((object.front_face == Winding::clockwise ? -1.0 : 1.0) *
                              unit(local.normal() * object.model().inverse_linear));
        hit_.primitive = leaf.primitives[element];
        hit_.face = object.shape().face_of(hit_.primitive);
        hit_.front_facing = side != Side::back;
        hit_.object = context.scene.id_of(object.index);
        hit_.user_data = context.scene.user_data_of(object.index);
        eye_height_ = glm::dot(near_plane_, eye_);
    }

    /// The hit is valid until the next call. Its `t` is its distance from the near plane, along its own ray.
    RAYPICK_INLINE const SceneHit<T>& at(const glm::dvec2& barycentric) {
        const glm::dvec3 world = first_ + barycentric.x * edges_[0] + barycentric.y * edges_[1];
        const glm::dvec3 from_eye = eye_.w * world - glm::dvec3(eye_);
        const double height = plane_distance(near_plane_, world);
        const double t = glm::length(from_eye) * height / (eye_.w * height - eye_height_);
        hit_.t = saturated<T>(greater(0.0, t));
        hit_.position = Vec3<T>(world);
        hit_.barycentric = Vec2<T>(barycentric);
        if (!has_normal_) {
            hit_.normal = Vec3<T>(-unit(from_eye));
        }
        return hit_;
    }

    /// Returns whether the mask and the filter keep a place on the element's own geometry.
    RAYPICK_INLINE bool is_accepted(const glm::dvec2& barycentric) {
        return rules_.keeps(hit_.primitive, rules_.on_geometry(barycentric)) &&
               (!context_.filter.accept || context_.filter.accept(at(rules_.on_geometry(barycentric))));
    }

private:
    const RenderContext<T>& context_;
    const FragmentRules& rules_;
    HalfSpace near_plane_;
    glm::dvec4 eye_;  ///< The eye in homogeneous world coordinates.
    double eye_height_;
    glm::dvec3 first_;
    std::array<glm::dvec3, 2> edges_;
    bool has_normal_;
    SceneHit<T> hit_;
};

}  // namespace raypick::detail
