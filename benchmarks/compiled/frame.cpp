// Builds a tree and traces a frame. It is built three ways, to measure what an unoptimised build costs.
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <raypick/raypick.hpp>

#include "support/models.hpp"

namespace rp = raypick;

int main() {
    constexpr int side = 512;
    const support::Model model = support::pebble(6);
    const auto bvh = rp::Bvh<float>::build(model.view());
    const auto camera = rp::Camera<float>::create(
        glm::lookAt(glm::vec3(0.3F, 0.5F, 3), glm::vec3(0), glm::vec3(0, 1, 0)),
        glm::perspective(0.7F, 1.0F, 0.1F, 10.0F),
        {.convention = rp::opengl, .window = {side, side}, .framebuffer = {side, side}});
    int hits = 0;
    for (int i = 0; bvh && camera && i < side * side; ++i) {
        const auto ray = camera->ray(rp::Pixel{i % side, i / side});
        hits += ray && rp::closest_hit(*ray, *bvh) ? 1 : 0;
    }
    return hits > side * side / 4 ? 0 : 1;
}
