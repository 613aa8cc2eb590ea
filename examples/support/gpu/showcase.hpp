// The scene, camera and cursor of the GPU examples.
#pragma once

#include <cstdio>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <raypick/select/draw_ids.hpp>

#include "support/gpu/frame.hpp"
#include "support/or_throw.hpp"

namespace support {

/// Two pebbles, the second in front of the first, in a 640 x 480 window.
struct Showcase {
    Model model = pebble(3);
    Frame frame{640, 480, {0, 0, 640, 480, 0, 1}};
    raypick::Camera<float> camera;
    raypick::Scene<float> scene;
    raypick::WindowPoint cursor{380.5, 220.5};

    /// `convention` is one of the APIs' own, such as `raypick::opengl`.
    explicit Showcase(raypick::Convention convention) : camera(make_camera(convention, frame)) {
        const raypick::ShapeId shape = scene.add_shape(*raypick::Bvh<float>::build(model.view()));
        for (const glm::vec3& position : {glm::vec3(-0.5F, 0, -7), glm::vec3(0.6F, 0.2F, -4)}) {
            const glm::mat4 transform = glm::translate(glm::mat4(1), position);
            frame.draws.push_back(
                {&model, transform, raypick::image_id(*scene.add_object(shape, transform))});
        }
    }

    void print_cpu_pick() const {
        const auto hit = raypick::closest_hit(*camera.ray(cursor), scene).value();
        std::printf("CPU:           object %u, triangle %u\n", raypick::image_id(hit.object), hit.primitive);
    }

    /// The camera as a program with DirectXMath's row vectors would make it.
    [[nodiscard]] raypick::Camera<float, raypick::RowVectors> row_vector_camera() const {
        return *raypick::Camera<float, raypick::RowVectors>::create(
            glm::transpose(frame.view_projection), {raypick::direct3d, {640, 480}, {640, 480}});
    }

private:
    static raypick::Camera<float> make_camera(raypick::Convention convention, Frame& frame) {
        const float up = convention == raypick::vulkan ? -1 : 1;
        frame.zero_to_one = convention != raypick::opengl;
        frame.view_projection =
            frame.zero_to_one ? glm::scale(glm::perspectiveRH_ZO(0.9F, 4.0F / 3, 0.5F, 50.0F), {1, up, 1})
                              : glm::perspectiveRH_NO(0.9F, 4.0F / 3, 0.5F, 50.0F);
        return *raypick::Camera<float>::create(frame.view_projection, {convention, {640, 480}, {640, 480}});
    }
};

}  // namespace support
