// What the snippets of the manual take for granted: the reader's own matrices, cursor and mesh.
#pragma once

#include <raypick/raypick.hpp>

#include "support/common.hpp"
#include "support/models.hpp"

namespace docs {

struct Context {
    glm::mat4 view = glm::lookAtRH(glm::vec3(0, 0, 5), {0, 0, 0}, {0, 1, 0});
    glm::mat4 projection = glm::perspectiveRH_NO(0.8F, 4.0F / 3, 0.1F, 100.0F);
    glm::mat4 model = glm::translate(glm::mat4(1), {0.1F, 0, 0});
    double x = 410;
    double y = 290;

    std::vector<glm::vec3> positions = support::pebble(2).positions;
    std::vector<std::uint32_t> indices = support::pebble(2).indices;

    rp::Screen screen{.window = {800, 600}, .framebuffer = {800, 600}};
    rp::Result<rp::Camera<float>> camera = rp::Camera<float>::create(view, projection, screen);
    std::optional<rp::Ray<float>> ray = camera->ray(rp::WindowPoint{x, y});

    rp::Scene<float> scene;
    rp::Result<rp::ObjectId> object =
        scene.add_object(scene.add_shape(*rp::Bvh<float>::build({positions, indices})), model);
};

}  // namespace docs
