// The README's first pick: a click on a square.
#include <cstdio>
#include <vector>

#include <glm/gtc/matrix_transform.hpp>

#include <raypick/raypick.hpp>

namespace rp = raypick;

int main() {
    const std::vector<glm::vec3> positions{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    const std::vector<unsigned> indices{0, 1, 2, 0, 2, 3};
    const auto mesh = rp::Bvh<float>::build({positions, indices});
    const auto camera = rp::Camera<float>::create(
        glm::lookAt(glm::vec3(0, 0, 5), {0, 0, 0}, {0, 1, 0}),
        glm::perspective(glm::radians(45.0F), 800.0F / 600, 0.1F, 100.0F),
        {.convention = rp::opengl, .window = {800, 600}, .framebuffer = {1600, 1200}});
    if (!mesh || !camera) {
        return 1;  // .error().message names the cause
    }
    const auto ray = camera->ray(rp::WindowPoint{500, 400});  // the cursor, just as it was reported
    if (const auto hit = ray ? rp::closest_hit(*ray, *mesh) : std::nullopt) {
        std::printf("triangle %u at (%.2f, %.2f)\n", hit->primitive, hit->position.x, hit->position.y);
    }
}
