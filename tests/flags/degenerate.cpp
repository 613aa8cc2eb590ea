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
