// The scene that the page shows. It has no symmetry, so that every flip is plain to see.
#pragma once

#include <numbers>
#include <string>
#include <vector>

#include <glm/ext/matrix_transform.hpp>

#include <raypick/scene/scene.hpp>

#include "support/models.hpp"

namespace web {

namespace rp = raypick;

struct Body {
    std::string name;
    support::Model model;
    glm::mat4 transform;  ///< From local space to the world.
    glm::vec3 color;
};

/// A ring of radius 1 round the local y axis.
inline support::Model torus(float tube_radius) {
    constexpr std::uint32_t around = 28;
    constexpr std::uint32_t across = 12;
    support::Model model;
    for (std::uint32_t i = 0; i < around; ++i) {
        for (std::uint32_t j = 0; j < across; ++j) {
            const glm::vec2 angles =
                2 * std::numbers::pi_v<float> * glm::vec2(i, j) / glm::vec2(around, across);
            const float radius = 1 + tube_radius * std::cos(angles.y);
            model.positions.emplace_back(radius * std::cos(angles.x), tube_radius * std::sin(angles.y),
                                         radius * std::sin(angles.x));
            const auto at = [&](std::uint32_t di, std::uint32_t dj) {
                return (i + di) % around * across + (j + dj) % across;
            };
            model.indices.insert(model.indices.end(),
                                 {at(0, 0), at(0, 1), at(1, 1), at(0, 0), at(1, 1), at(1, 0)});
        }
    }
    return model;
}

inline support::Model subdivided(support::Model model, int times) {
    for (; times > 0; --times) {
        model = support::subdivided(model);
    }
    return model;
}

struct Exhibit {
    std::vector<Body> bodies;  ///< In the order of their objects' indices.
    rp::Scene<float> scene;

    Exhibit() {
        const auto placed = [](const glm::vec3& at, float angle, const glm::vec3& axis,
                               const glm::vec3& scale) {
            return glm::scale(glm::rotate(glm::translate(glm::mat4(1), at), angle, axis), scale);
        };
        const support::Model cube = subdivided(support::box(glm::vec3(-1), glm::vec3(1)), 2);
        const glm::vec3 up(0, 1, 0);
        bodies = {
            {"floor",
             subdivided(support::quad({-1, 0, 1}, {2, 0, 0}, {0, 0, -2}), 4),
             placed({0, 0, 0}, 0, up, {3, 1, 2.5F}),
             {0.42F, 0.47F, 0.55F}},
            {"crate", cube, placed({-1.4F, 0.6F, 0.9F}, 0.4F, up, {0.8F, 0.6F, 0.6F}), {0.3F, 0.58F, 0.9F}},
            {"pillar",
             cube,
             placed({-1.2F, 1.2F, -1.3F}, -0.3F, up, {0.35F, 1.2F, 0.35F}),
             {0.62F, 0.55F, 0.88F}},
            {"ring",
             torus(0.3F),
             placed({1.2F, 1.17F, -0.9F}, 1.35F, {1, 0, 0.35F}, glm::vec3(0.9F)),
             {0.25F, 0.72F, 0.62F}},
            {"pebble",
             support::pebble(3),
             placed({1.2F, 0.55F, 1.1F}, 0, up, glm::vec3(0.65F)),
             {0.78F, 0.8F, 0.82F}}};
        for (const Body& body : bodies) {
            scene.add_object(scene.add_shape(*rp::Bvh<float>::build(body.model.view())), body.transform);
        }
    }
};

}  // namespace web
