// Plain input at its most degenerate, which is where a floating-point trap would go off.
#include <raypick/select/pick.hpp>
#include <raypick/select/select_objects.hpp>

#include "support/cameras.hpp"
#include "support/scenes.hpp"

TEST_CASE("A ray through a vertex, a click with no drag, a horizon and an emptied scene") {
    rp::Scene<double> scene;
    const auto camera = test::square_camera(0.01, 65);
    const rp::ShapeId shape = scene.add_shape(test::tree_of(support::box({-1, -1, -6}, {1, 1, -4})));
    const rp::ObjectId box = *scene.add_object(shape);
    CHECK(rp::closest_hit(rp::Ray<double>{{1, 1, 0}, {0, 0, -1}}, scene).value().t == 4);
    CHECK(rp::select_objects(camera, rp::Region::rectangle({2, 2}, {2, 2}), scene)->empty());

    REQUIRE(scene.remove_object(box));
    REQUIRE(scene.add_object(scene.add_shape(rp::Plane<float>{{0, -1, 0}, {0, 1, 0}})));
    CHECK(!rp::pick(camera, {20, 10}, scene, {.radius = 6}));
    CHECK(rp::pick(camera, {20, 32.5}, scene, {.radius = 6}));
}

TEST_CASE("Planes and caps that are seen edge-on, and a cone that starts level with something") {
    const auto camera = test::square_camera(0.01, 64);
    const auto everywhere = rp::Region::rectangle({0, 0}, {64, 64});
    const rp::Plane<float> floor{{0, 0, 0}, {0, 1, 0}};
    const rp::Bvh<float> cube = test::tree_of(support::box(glm::vec3(-1), glm::vec3(1)));
    const auto scene_of = [](const auto& shape, const glm::mat4& model, const rp::DrawStyle& style = {}) {
        rp::Scene<float> scene;
        REQUIRE(scene.add_object(scene.add_shape(shape), model, {.style = style}));
        return scene;
    };
    CHECK(!rp::pick(camera, {32, 50}, scene_of(floor, glm::mat4(1)), {.radius = 4}));
    CHECK(rp::select_objects(camera, everywhere, scene_of(cube, test::moved(0, 0, -5), {.capped = true}),
                             {.filter = {.sections = {{{0, 0, 0}, {1, 0, 0}}}}})
              ->size() == 1);

    const auto cone = [](const glm::vec3& origin, const glm::vec3& direction, const rp::Scene<float>& scene) {
        return rp::pick(rp::Ray<float>{origin, direction}, scene, {.cone_angle = 0.1F}).has_value();
    };
    CHECK(!cone({0, 0, 3}, {-1, 0, 0}, scene_of(test::points({{0, 0, 0}}), glm::mat4(1))));
    CHECK(cone({0, -1, 0}, {0, 0, 1},
               scene_of(cube, glm::rotate(glm::mat4(1), glm::radians(90.0F), {0, 1, 0}))));
    // This floor is squashed into a line, on which every hit is level with the ray's origin.
    CHECK_NOTHROW(cone({0, -2, 0}, {1, 0, 0}, scene_of(floor, test::scaled(0, 1, 1))));
}
