// Giving a scene's memory back, and points of doubles in a `float` world.
#pragma once

#include "common.hpp"

inline void use_upkeep() {
    TwoQuads world;
    const rp::Result<void> shrunk = world.scene.shrink_to_fit();
    EXPECT(shrunk && world.scene.object_count() == 2);

    const Draw<> draw;
    const Quad<> quad;
    const glm::dvec3 point(0.25, 0.25, -5);
    EXPECT(draw.camera.project(point) && draw.camera.pixel_size(point) &&
           draw.camera.cursor_unit_size(point));
    EXPECT(rp::closest_point(point, world.scene, {.max_distance = 100}) &&
           rp::closest_point(point, *rp::Bvh<float>::build(quad.view()), {.max_distance = 100}));
}
