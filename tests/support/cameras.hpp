// Cameras for tests, and the rules of each API written out again from its specification.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <raypick/view/camera.hpp>

#include "support/common.hpp"

namespace test {

inline rp::Screen plain_screen(double width, double height, rp::Convention convention = rp::opengl) {
    return {.convention = convention, .window = {width, height}, .framebuffer = {width, height}};
}

/// At the origin, looking along -z with +y up and a 90° field of view, in a square OpenGL window.
template <class T = float>
rp::Camera<T> square_camera(double near_plane = 0.1, double side = 1000,
                            const rp::Mat4<T>& view = rp::Mat4<T>(1)) {
    return *rp::Camera<T>::create(
        view, rp::Mat4<T>(glm::perspectiveRH_NO(glm::radians(90.0), 1.0, near_plane, 1000.0)),
        plain_screen(side, side));
}

/// A projection to the -1..1 clip range, with standard depth.
struct NamedProjection {
    std::string name;
    glm::dmat4 matrix;
    double forward_z;  ///< The sign of view z in front of the camera.
};

inline std::vector<NamedProjection> projections() {
    const glm::dmat4 perspective = glm::perspectiveRH_NO(1.1, 1.4, 0.5, 90.0);
    glm::dmat4 infinite = perspective;
    infinite[2][2] = -1;
    infinite[3][2] = -1;
    // Clip z + w is the near plane, so adding some of x and y to z tilts it.
    glm::dmat4 oblique = perspective;
    oblique[0][2] = 0.02;
    oblique[1][2] = -0.03;
    const glm::dmat4 ortho = glm::orthoRH_NO(-7.0, 9.0, -5.0, 6.0, -2.0, 60.0);
    glm::dmat4 cabinet = ortho;
    cabinet[2][0] = 0.03;
    cabinet[2][1] = 0.02;
    return {{"perspective", perspective, -1},
            {"left-handed", glm::perspectiveLH_NO(0.9, 1.4, 0.5, 90.0), 1},
            {"off-axis", glm::frustumRH_NO(-0.2, 0.45, -0.3, 0.15, 0.5, 90.0), -1},
            {"infinite", infinite, -1},
            {"oblique near plane", oblique, -1},
            {"negated axes", glm::scale(glm::dmat4(1), {-1, -1, 1}) * perspective, -1},
            {"orthographic", ortho, -1},
            {"left-handed orthographic", glm::orthoLH_NO(-7.0, 9.0, -5.0, 6.0, 0.0, 60.0), 1},
            {"oblique orthographic", cabinet, -1}};
}

/// Remaps such a projection to a convention's clip range and depth order.
inline glm::dmat4 adapted(const glm::dmat4& projection, rp::Convention convention) {
    glm::dmat4 remap(1);
    remap[2][2] = convention.depth_order == rp::DepthOrder::reversed ? -1 : 1;
    if (convention.clip_depth == rp::ClipDepth::zero_to_one) {
        remap[2][2] /= 2;
        remap[3][2] = 0.5;
    }
    return remap * projection;
}

}  // namespace test
