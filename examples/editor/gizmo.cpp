#include "editor/gizmo.hpp"

namespace editor {
namespace {

rp::ShapeId add_shape(rp::Scene<float>& scene, const Handle& handle) {
    const std::vector<glm::vec3> points = handle.corners();
    if (handle.kind == Handle::Kind::plane) {
        const std::array quad{0, 1, 2, 0, 2, 3};
        return scene.add_shape(or_throw(rp::Bvh<float>::build({points, quad})));
    }
    return handle.kind == Handle::Kind::axis
               ? scene.add_shape(or_throw(rp::Polyline<float>::build(points)))
               : scene.add_shape(or_throw(rp::PointCloud<float>::build(points)));
}

rp::Result<rp::Drag<float>> start_drag(const View& view, rp::WindowPoint press, const Handle& handle,
                                       const glm::vec3& pivot) {
    if (handle.kind == Handle::Kind::axis) {
        return rp::Drag<float>::along(view.camera, press, {pivot, handle.direction()});
    }
    const glm::vec3 normal = handle.kind == Handle::Kind::plane ? handle.direction() : view.toward_eye();
    return rp::Drag<float>::in(view.camera, press, {pivot, normal});
}

}  // namespace

std::vector<glm::vec3> Handle::corners() const {
    if (kind == Kind::center) {
        return {glm::vec3(0)};
    }
    if (kind == Kind::axis) {
        return {0.15F * direction(), direction()};
    }
    const glm::vec3 u = glm::mat3(0.25F)[(axis + 1) % 3];
    const glm::vec3 v = glm::mat3(0.25F)[(axis + 2) % 3];
    return {u + v, 2.0F * u + v, 2.0F * (u + v), u + 2.0F * v};
}

Gizmo::Gizmo() {
    for (const Handle& handle : handles) {
        objects_.push_back(or_throw(
            scene_.add_object(add_shape(scene_, handle), glm::mat4(1), {.user_data = objects_.size()})));
    }
}

void Gizmo::set_scale(float scale) {
    for (int order = 0; const rp::ObjectId object : objects_) {
        or_throw(scene_.set_style(object, {.point_size = center_width * scale,
                                           .line_width = arm_width * scale,
                                           .order = ++order,
                                           .depth_test = rp::DepthTest::always,
                                           .point_shape = rp::PointShape::round,
                                           .pixels_per_unit = arm_length * scale}));
    }
}

void Gizmo::move(const std::optional<glm::vec3>& pivot) {
    pivot_ = pivot;
    for (const rp::ObjectId object : objects_) {
        or_throw(scene_.set_transform(object, glm::translate(glm::mat4(1), pivot.value_or(glm::vec3(0)))));
    }
}

bool Gizmo::shows(const View& view, const Handle& handle) const {
    const auto seen = pivot_ ? view.camera.project(*pivot_) : std::nullopt;
    const auto sight = seen && seen->in_view ? view.camera.ray(seen->window) : std::nullopt;
    if (!sight || handle.kind == Handle::Kind::center) {
        return sight.has_value();
    }
    const float along = std::abs(sight->direction[handle.axis]);
    return handle.kind == Handle::Kind::plane ? along > 0.2F : along < 0.98F;
}

std::optional<Handle> Gizmo::pick(const View& view, rp::WindowPoint cursor) const {
    const auto is_shown = [&](const rp::SceneHit<float>& hit) { return shows(view, handles[hit.user_data]); };
    const auto picked = rp::pick(view.camera, cursor, scene_, {7 * view.ui_scale, {.accept = is_shown}});
    return picked ? std::optional(handles[picked->user_data]) : std::nullopt;
}

GizmoDrag::GizmoDrag(const View& view, rp::WindowPoint press, const Handle& handle, const glm::vec3& pivot,
                     const World& world, const Selection& selection)
    : view_(view),
      handle_(handle),
      pivot_(pivot),
      drag_(or_throw(start_drag(view, press, handle, pivot))),
      props_(selection.begin(), selection.end()) {
    for (const rp::ObjectId prop : props_) {
        starts_.push_back(world.body(prop).position);
    }
}

void GizmoDrag::update(World& world, rp::WindowPoint cursor, Snapping snapping) {
    const glm::vec3 pivot = pivot_ + drag_.update(cursor);
    place(world, snapping == Snapping::on ? snapped(world, cursor, pivot) : pivot);
}

glm::vec3 GizmoDrag::snapped(const World& world, rp::WindowPoint cursor, glm::vec3 pivot) const {
    if (handle_.kind == Handle::Kind::center) {
        // An icon's face is somewhere else in each view, so nothing should land on it.
        const auto is_solid = [&](const rp::SceneHit<float>& hit) {
            return !world.body(hit.object).is_light();
        };
        const auto found =
            rp::snap(view_.camera, cursor, world.scene(),
                     {.radius = 10 * view_.ui_scale,
                      .priority = {rp::SnapTo::vertex, rp::SnapTo::face},
                      .filter = {.accept = is_solid, .ignore = props_, .sections = world.sections()}});
        return found ? found->position : pivot;
    }
    for (int axis = 0; axis < 3; ++axis) {
        const bool is_free = (axis == handle_.axis) == (handle_.kind == Handle::Kind::axis);
        pivot[axis] = is_free ? grid_step * std::round(pivot[axis] / grid_step) : pivot_[axis];
    }
    return pivot;
}

void GizmoDrag::place(World& world, const glm::vec3& pivot) const {
    for (std::size_t nth = 0; nth < props_.size(); ++nth) {
        world.move(props_[nth], starts_[nth] + (pivot - pivot_));
    }
}

}  // namespace editor
