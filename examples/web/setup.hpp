// From the page's switches to the arguments of `Camera::create`: as they were drawn with, and with mistakes.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <raypick/view/camera.hpp>

namespace web {

namespace rp = raypick;

/// The strings are the values of the controls in index.html.
struct Settings {
    std::string api;
    std::string projection;
    std::string depth;
    std::vector<std::string> mistakes;
    glm::vec2 window{0};       ///< In CSS pixels, which are the cursor's units.
    glm::vec2 framebuffer{0};  ///< In pixels.
    glm::vec2 margin{0};       ///< The pixels to the left of the viewport, and below it.
    glm::vec2 orbit{0};        ///< The eye's angles round the y axis and above the floor, in radians.
};

struct Setup {
    glm::mat4 view;
    glm::mat4 projection;
    rp::Screen screen;

    [[nodiscard]] rp::Result<rp::Camera<float>> camera() const {
        return rp::Camera<float>::create(view, projection, screen);
    }
};

inline constexpr float eye_distance = 10;
inline constexpr float near_distance = 5.5F;
inline constexpr float far_distance = 14.5F;

inline glm::mat4 orbit_view(const glm::vec3& target, const glm::vec2& orbit, float distance) {
    const glm::vec3 back(std::sin(orbit.x) * std::cos(orbit.y), std::sin(orbit.y),
                         std::cos(orbit.x) * std::cos(orbit.y));
    return glm::lookAtRH(target + distance * back, target, {0, 1, 0});
}

/// What a program on this API would draw with.
inline Setup as_drawn(const Settings& settings) {
    const bool is_opengl = settings.api == "opengl";
    const bool is_vulkan = settings.api == "vulkan";
    const bool is_reversed = settings.depth == "reversed";
    const glm::vec2 size = settings.framebuffer - settings.margin;

    // Half of what the view spans at its target. A narrow window keeps the width, and not the height.
    const glm::vec2 half = std::max(2.6F / size.y, 3.6F / size.x) * size;

    const float low = is_reversed ? far_distance : near_distance;
    const float high = is_reversed ? near_distance : far_distance;
    glm::mat4 projection = glm::orthoRH_NO(-half.x, half.x, -half.y, half.y, low, high);
    if (settings.projection == "perspective") {
        projection = glm::perspectiveRH_NO(2 * std::atan(half.y / eye_distance), size.x / size.y, low, high);
    }
    if (!is_opengl) {
        // Depth runs from 0 to 1, and on Vulkan the projection turns the picture upright.
        projection = glm::scale(glm::translate(glm::mat4(1), {0, 0, 0.5F}), {1, is_vulkan ? -1 : 1, 0.5F}) *
                     projection;
    }
    const rp::Convention convention = is_opengl ? rp::opengl : (is_vulkan ? rp::vulkan : rp::direct3d);
    return {orbit_view({0, 0.6F, 0}, settings.orbit, eye_distance),
            projection,
            {.convention = is_reversed ? convention.reversed_z() : convention,
             .window = {settings.window.x, settings.window.y},
             .framebuffer = {settings.framebuffer.x, settings.framebuffer.y},
             .viewport = rp::Viewport{settings.margin.x, is_opengl ? settings.margin.y : 0, size.x, size.y}}};
}

/// What a program that makes the chosen mistakes would pick with.
inline Setup as_picked(const Settings& settings) {
    Setup setup = as_drawn(settings);
    auto& [view, projection, screen] = setup;
    rp::Convention& convention = screen.convention;
    for (const std::string& mistake : settings.mistakes) {
        if (mistake == "y_flipped") {
            convention.ndc_y = convention.ndc_y == rp::NdcY::toward_row_zero ? rp::NdcY::toward_higher_rows
                                                                             : rp::NdcY::toward_row_zero;
        } else if (mistake == "cursor_scale") {
            screen.window = screen.framebuffer;
        } else if (mistake == "viewport_offset") {
            screen.viewport->x = screen.viewport->y = 0;
        } else if (mistake == "half_pixel") {
            screen.viewport->x += 0.5;
            screen.viewport->y += 0.5;
        } else if (mistake == "clip_depth") {
            convention = settings.api == "opengl" ? convention.zero_to_one() : convention.minus_one_to_one();
        } else if (mistake == "reversed_z") {
            convention.depth_order =
                settings.depth == "reversed" ? rp::DepthOrder::standard : rp::DepthOrder::reversed;
        } else if (mistake == "camera_to_world") {
            view = glm::inverse(view);
        } else if (mistake == "vector_policy") {
            view = glm::transpose(view);
            projection = glm::transpose(projection);
        } else if (mistake == "matrices_swapped") {
            std::swap(view, projection);
        }
    }
    return setup;
}

}  // namespace web
