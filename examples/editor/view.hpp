// An orbit camera, and the one place where a draw's state is told to raypick.
#pragma once

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <raypick/view/camera.hpp>

#include "support/or_throw.hpp"

namespace editor {

namespace rp = raypick;
using support::or_throw;

struct WindowSize {
    rp::Size window;       ///< In the cursor's units.
    rp::Size framebuffer;  ///< In pixels.
    float ui_scale = 1;    ///< For the size of text and handles. It never scales the cursor.
};

/// What both the renderer and the pickers need to know of one viewport.
struct View {
    rp::Camera<float> camera;
    glm::mat4 world_to_clip;
    glm::mat3 axes;  ///< Right, up and toward the eye, in the world.
    float ui_scale;

    [[nodiscard]] const glm::vec3& toward_eye() const { return axes[2]; }

    /// A length of the interface, such as a handle's, in pixels.
    [[nodiscard]] float pixels(float length) const {
        const rp::Screen& screen = camera.screen();
        return length * ui_scale * static_cast<float>(screen.framebuffer.width / screen.window.width);
    }
};

enum class Projection { perspective, orthographic };

struct Orbit {
    Projection projection;
    glm::vec3 target;
    float yaw;    ///< In degrees, about +y. At zero the eye is toward +z.
    float pitch;  ///< In degrees above the horizon.
    float distance;

    void turn(const glm::vec2& degrees) {
        yaw -= degrees.x;
        pitch = glm::clamp(pitch + degrees.y, -90.0F, 90.0F);
    }

    void zoom(float notches) { distance = glm::clamp(distance * std::pow(0.9F, notches), 2.0F, 80.0F); }

    /// `viewport` is what goes to `glViewport`.
    [[nodiscard]] View view(const WindowSize& size, const rp::Viewport& viewport) const {
        glm::mat4 to_eye = glm::translate(glm::mat4(1), {0, 0, -distance});
        to_eye = glm::rotate(to_eye, glm::radians(pitch), {1, 0, 0});
        to_eye = glm::rotate(to_eye, glm::radians(-yaw), {0, 1, 0});
        to_eye = glm::translate(to_eye, -target);

        // The viewport's shorter side spans two thirds of the distance, at the target.
        const glm::vec2 sides(viewport.width, viewport.height);
        const glm::vec2 half = sides / glm::min(sides.x, sides.y) * distance / 3.0F;
        const glm::vec2 at_near = half / 20.0F;
        const glm::mat4 to_clip =
            projection == Projection::perspective
                ? glm::frustum(-at_near.x, at_near.x, -at_near.y, at_near.y, distance / 20, distance + 50)
                : glm::ortho(-half.x, half.x, -half.y, half.y, distance - 50, distance + 50);

        const rp::Screen screen{.convention = rp::opengl,
                                .window = size.window,
                                .framebuffer = size.framebuffer,
                                .viewport = viewport};
        return {or_throw(rp::Camera<float>::create(to_eye, to_clip, screen)), to_clip * to_eye,
                glm::transpose(glm::mat3(to_eye)), size.ui_scale};
    }
};

}  // namespace editor
