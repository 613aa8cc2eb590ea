// A camera that shows the whole of a box.
#pragma once

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <raypick/core/aabb.hpp>
#include <raypick/view/camera.hpp>

namespace support {

/// Looks at `box` from the side that `from` points to, with +y up, in an OpenGL window of `size` pixels.
inline raypick::Result<raypick::Camera<float>> framing(const raypick::Aabb<float>& box, raypick::Size size,
                                                       const glm::vec3& from = {0.45F, 0.3F, 1}) {
    const auto aspect = static_cast<float>(size.width / size.height);
    const auto radius = static_cast<float>(glm::length(glm::dvec3(box.size())) / 2);
    const float distance = 2.6F * radius / glm::min(aspect, 1.0F);
    const glm::mat4 view =
        glm::lookAt(box.center() + distance * glm::normalize(from), box.center(), glm::vec3(0, 1, 0));
    const glm::mat4 projection = glm::perspective(glm::radians(40.0F), aspect, distance / 20, distance * 2);
    return raypick::Camera<float>::create(
        view, projection, {.convention = raypick::opengl, .window = size, .framebuffer = size});
}

}  // namespace support
