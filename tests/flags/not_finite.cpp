// -ffast-math tells the compiler that there are no NaNs or infinities. Users still pass them.
#include <raypick/raypick.hpp>

#include "support/cameras.hpp"

TEST_CASE("Nothing that is not finite is hit") {
    const float bad = GENERATE(test::nan(), test::infinity(), -test::infinity());
    const auto ray = test::down_from(0.1, 0.1, 5);
    const auto positions = test::joined({{bad, 0, 1}, {1, 0, 1}, {0, 1, 1}}, test::facing_triangle(0));
    const rp::MeshView<float> mesh{positions};
    const auto bvh = rp::Bvh<float>::build(mesh);
    CHECK(rp::closest_hit(ray, mesh).value().primitive == 1);
    CHECK(rp::closest_hit(ray, *bvh).value().primitive == 1);
    CHECK_FALSE(rp::moller_trumbore(ray, *mesh.triangle(0)));
    CHECK_FALSE(rp::intersect(ray, rp::Sphere<float>{{0, bad, 0}, 1}));
    CHECK_FALSE(rp::intersect(ray, rp::Capsule<float>{{0, 0, 0}, {bad, 0, 0}, 1}));
    CHECK_FALSE(rp::intersect(ray, rp::Disc<float>{{0, 0, 0}, {0, 0, bad}, 1}));
    CHECK_FALSE(rp::intersect(ray, rp::OrientedBox<float>{{bad, 0, 0}, {1, 1, 1}}));

    for (const rp::Ray<float>& broken : {rp::Ray<float>{{bad, 0, 5}, {0, 0, -1}},
                                         {{0, 0, 5}, {0, bad, -1}},
                                         {{0, 0, 5}, {0, 0, -1}, 0, test::nan()}}) {
        CHECK_FALSE(rp::closest_hit(broken, *bvh));
        CHECK(rp::all_hits(broken, mesh).empty());
        CHECK_FALSE(rp::intersect(broken, rp::Aabb<float>{{-1, -1, -1}, {1, 1, 1}}));
        CHECK_FALSE(rp::intersect(broken, rp::Plane<float>{{0, 0, 0}, {0, 0, 1}}));
    }
}

TEST_CASE("A camera answers nothing that is not finite") {
    const float bad = GENERATE(test::nan(), test::infinity());
    const auto camera = test::square_camera();
    CHECK_FALSE(camera.ray(rp::WindowPoint{bad, 3}));
    CHECK_FALSE(camera.ray(rp::Ndc{0, bad}));
    CHECK_FALSE(camera.drag_ray({3, bad}));
    CHECK_FALSE(camera.pixel({bad, 3}));
    CHECK_FALSE(camera.project({0, bad, -1}));
    CHECK_FALSE(camera.pixel_size({0, 0, -bad}));
    CHECK_FALSE(camera.unproject(rp::WindowPoint{3, 3}, bad));
    CHECK(test::fails(rp::Camera<float>::create(glm::mat4(bad), camera.screen()), rp::ErrorCode::not_finite,
                      "NaN"));
}
