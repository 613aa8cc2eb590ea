// One click for every toolkit: the worked example of the tutorial, in which the cursor is five eighths of the
// way across a view and a quarter of the way down.
#pragma once

#include <raypick/raypick.hpp>

#include "support/common.hpp"

namespace recipes {

inline const glm::mat4 view = glm::lookAtRH(glm::vec3(0, 0, 10), {0, 0, 0}, {0, 1, 0});
inline const glm::mat4 projection = glm::perspectiveRH_NO(glm::radians(90.0F), 4.0F / 3, 3.0F, 30.0F);
inline const rp::Triangle<float> flag{{3, 5, -2}, {7, 5, -2}, {3, 7, -2}};

inline rp::Camera<float> camera() {
    return *rp::Camera<float>::create(view, projection, {.window = {800, 600}, .framebuffer = {800, 600}});
}

/// Returns where that camera shows a point of the plane z = 0, in which a unit is 30 pixels.
inline rp::WindowPoint cursor_over(double x, double y) {
    return {400 + 30 * x, 300 - 30 * y};
}

/// Returns the pixel under the cursor.
inline rp::Pixel check_click(const rp::Screen& screen, rp::WindowPoint cursor) {
    const auto camera = rp::Camera<float>::create(view, projection, screen);
    REQUIRE(camera);
    const auto hit = rp::intersect(camera->ray(cursor).value(), flag);
    CHECK(test::gap(hit.value().position, {4, 6, -2}) < 1e-4);
    return camera->pixel(cursor).value();
}

}  // namespace recipes
