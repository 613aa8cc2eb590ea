// Small scenes for tests.
#pragma once

#include <vector>

#include <raypick/scene/scene.hpp>

#include "support/common.hpp"
#include "support/models.hpp"

namespace test {

inline glm::mat4 moved(float x, float y, float z) {
    return glm::translate(glm::mat4(1), {x, y, z});
}

inline glm::mat4 scaled(float x, float y, float z) {
    return glm::scale(glm::mat4(1), {x, y, z});
}

inline rp::Bvh<float> tree_of(const std::vector<glm::vec3>& soup) {
    return *rp::Bvh<float>::build(rp::MeshView<float>{soup});
}

inline rp::Bvh<float> tree_of(const support::Model& model) {
    return *rp::Bvh<float>::build(model.view());
}

inline rp::PointCloud<float> points(const std::vector<glm::vec3>& positions) {
    return *rp::PointCloud<float>::build(positions);
}

inline rp::Polyline<float> lines(const std::vector<glm::vec3>& positions) {
    return *rp::Polyline<float>::build(positions);
}

/// Adds a shape and one object of it.
template <class T, class Shape>
rp::ObjectId put(rp::Scene<T>& scene, Shape shape, const rp::Mat4<T>& transform = rp::Mat4<T>(1),
                 const rp::ObjectOptions& options = {}) {
    return *scene.add_object(scene.add_shape(std::move(shape)), transform, options);
}

/// Turned, sheared, unevenly scaled and mirrored half the time, but never close to flat.
inline glm::dmat4 any_transform(Random& random, double reach) {
    glm::dmat4 shear(1);
    shear[1][0] = random.between(-0.6, 0.6);
    const glm::dvec3 scale = (1.0 + random.point(0.6)) * (random.chance(0.5) ? 1.0 : -1.0);
    const glm::dmat4 placed = glm::translate(glm::dmat4(1), random.point(reach));
    const double angle = random.between(0, 6);
    return glm::scale(glm::rotate(placed, angle, random.direction()) * shear, scale);
}

}  // namespace test
