#include <raypick/select/drag.hpp>

#include "support/cameras.hpp"

TEST_CASE("The grabbed point follows the cursor, in every projection") {
    for (const auto& projection : test::projections()) {
        CAPTURE(projection.name);
        const auto camera = *rp::Camera<double>::create(projection.matrix, test::plain_screen(700, 500));
        const auto cursor_at = [&camera](const glm::dvec3& world) {
            return camera.project(world).value().window;
        };
        const glm::dvec3 center{0.5, -0.4, 12 * projection.forward_z};
        const glm::dmat3 axes(glm::rotate(glm::dmat4(1), 0.6, {1, 2, 0.5}));

        const glm::dvec3 tip = center + 1.5 * axes[0];
        auto along = rp::Drag<double>::along(camera, cursor_at(tip), {center, 3.0 * axes[0]});
        CHECK(along->update(cursor_at(tip)) == glm::dvec3(0));
        CHECK(test::gap(along->update(cursor_at(tip - 4.0 * axes[0])), -4.0 * axes[0]) < 1e-9);

        const glm::dvec3 grabbed = tip + 0.7 * axes[1];
        const glm::dvec3 move = axes * glm::dvec3(-2, 3, 0);
        CHECK(test::gap(rp::Drag<double>::in(camera, cursor_at(grabbed), {center, axes[2]})
                            ->update(cursor_at(grabbed + move)),
                        move) < 1e-9);

        const auto on_ring = [&](double angle) {
            return cursor_at(center + 2.0 * (axes * glm::dvec3(std::cos(angle), std::sin(angle), 0)));
        };
        auto ring = rp::RingDrag<double>::around(camera, on_ring(1), {center, axes[2], 2});
        for (int step = 1; step <= 20; ++step) {
            REQUIRE(ring->update(on_ring(1 + 0.5 * step)) == Approx(0.5 * step));
        }
    }
}

TEST_CASE("A drag neither jumps nor flips at a grazing view, or past the horizon") {
    // The eye is this high over the floor, and the cursor sweeps from the bottom of the window to far above
    // it.
    const float height = GENERATE(2.0F, 0.01F, 0.0F);
    const auto camera = test::square_camera();
    const glm::vec3 start{0, -height, -10};
    const rp::WindowPoint grab = camera.project(start)->window;
    for (auto drag : {rp::Drag<float>::along(camera, grab, {start, {0, 0, -1}}),
                      rp::Drag<float>::in(camera, grab, {start, {0, 1, 0}})}) {
        const float first = drag->update({500, 1000}).z;
        float last = first;
        const float way = glm::sign(drag->update({500, 999}).z - first);
        for (int y = 999; y > -500; --y) {
            const glm::vec3 offset = drag->update({500, y});
            REQUIRE(
                (std::abs(offset.y) < 1e-4F && way * (offset.z - last) > 0 && way * (offset.z - last) < 200));
            last = offset.z;
        }
        CHECK((height == 0 || way < 0));
        CHECK(drag->update({test::nan(), 0}).z == last);
    }
}

TEST_CASE("A ring follows the cursor from either side, for as long as its sides can be told apart") {
    const double elevation = glm::radians(GENERATE(11.0, 3.0, 1.0, -1.0));
    const double grabbed_at = GENERATE(0, 90, 180, 250);
    const glm::dmat4 view =
        glm::lookAtRH(10.0 * glm::dvec3(0, std::sin(elevation), std::cos(elevation)), {0, 0, 0}, {0, 1, 0});
    const glm::dmat4 projection = GENERATE(glm::perspectiveRH_NO(glm::radians(60.0), 1.0, 0.1, 1000.0),
                                           glm::orthoRH_NO(-5.0, 5.0, -5.0, 5.0, 0.0, 100.0));
    const auto camera = *rp::Camera<double>::create(view, projection, test::plain_screen(800, 800));
    const auto on_ring = [&](double degrees) {
        const double angle = glm::radians(grabbed_at + degrees);
        return camera.project(2.0 * glm::dvec3(std::sin(angle), 0, std::cos(angle))).value().window;
    };
    auto ring = rp::RingDrag<double>::around(camera, on_ring(0), {{0, 0, 0}, {0, 1, 0}, 2});
    CAPTURE(elevation, grabbed_at);
    for (int degrees = 1; degrees <= 30; ++degrees) {
        REQUIRE(glm::degrees(ring->update(on_ring(degrees))) == Approx(degrees));
    }
}

TEST_CASE("A drag keeps up with the cursor until that is two units from the horizon") {
    // The floor is one unit below the eye, so a point at a distance d is drawn 500 / d below the horizon.
    const auto camera = test::square_camera<double>();
    const double from = GENERATE(2.0, 100.0, 240.0);
    const double to = GENERATE(1.0, 50.0, 249.0);
    const rp::WindowPoint grab{500, 500 + 500 / from};
    const glm::dvec3 start{0, -1, -from};
    CHECK(test::gap(rp::Drag<double>::along(camera, grab, {start, {0, 0, 1}})->update({500, 500 + 500 / to}),
                    {0, 0, from - to}) < 1e-6);
    CHECK(test::gap(rp::Drag<double>::in(camera, grab, {start, {0, 1, 0}})->update({600, 500 + 500 / to}),
                    {to / 5, 0, from - to}) < 1e-6);
}

TEST_CASE("An orthographic drag is exact one degree from end-on, and steady when it is end-on") {
    const auto camera = *rp::Camera<double>::create(glm::orthoRH_NO(-5.0, 5.0, -5.0, 5.0, 0.0, 100.0),
                                                    test::plain_screen(1000, 1000));
    const glm::dvec3 axis{0, std::sin(glm::radians(1.0)), -std::cos(glm::radians(1.0))};
    auto tilted = rp::Drag<double>::along(camera, {500, 500}, {{0, 0, -10}, axis});
    CHECK(test::gap(tilted->update({500, 500 - 100 * 7 * axis.y}), 7.0 * axis) < 1e-6);
    auto end_on = rp::Drag<double>::along(camera, {500, 500}, {{0, 0, -10}, {0, 0, -1}});
    CHECK(test::gap(end_on->update({500, 490}), {0, 0, -2}) < 1e-6);
}

TEST_CASE("A ring seen edge-on rolls its near side with the cursor") {
    const auto camera = test::square_camera();
    for (const float up : {1.0F, -1.0F}) {
        // The near side moving right is anticlockwise about +y. Its radius of 2 is 100 units at the centre's
        // depth.
        auto ring = rp::RingDrag<float>::around(camera, {500, 500}, {{0, 0.05F, -10}, {0, up, 0}, 2});
        CHECK(ring->update({550, 507}) == Approx(0.5F * up).epsilon(1e-3));
    }
}

TEST_CASE("A drag that cannot start says why") {
    const auto camera = test::square_camera();
    CHECK(test::fails(rp::Drag<float>::along(camera, {1, 1}, {{0, 0, 5}, {1, 0, 0}}),
                      rp::ErrorCode::invalid_argument, "behind the eye"));
    CHECK(test::fails(rp::Drag<float>::in(camera, {test::nan(), 1}, {{0, 0, -5}, {1, 0, 0}}),
                      rp::ErrorCode::not_finite, "cursor"));
    CHECK(test::fails(rp::RingDrag<float>::around(camera, {1, 1}, {{0, 0, -5}, {1, 0, 0}, 0}),
                      rp::ErrorCode::invalid_argument, "radius"));
}

TEST_CASE("It does not matter which point of the axis or plane is given") {
    const auto camera =
        test::square_camera(0.1, 800, glm::lookAtRH(glm::vec3(0, 1.7F, 0), {0, 0, -3}, {0, 1, 0}));
    const auto cursor_at = [&camera](const glm::vec3& world) { return camera.project(world).value().window; };
    const glm::vec3 point{0, 0, GENERATE(-100, 5)};
    CHECK(test::gap(rp::Drag<float>::in(camera, cursor_at({0, 0, -3}), {point, {0, 1, 0}})
                        ->update(cursor_at({1, 0, -2})),
                    {1, 0, 1}) < 1e-5);
    CHECK(test::gap(rp::Drag<float>::along(camera, cursor_at({0, 0, -3}), {point, {0, 0, 1}})
                        ->update(cursor_at({0, 0, -2})),
                    {0, 0, 1}) < 1e-5);
}
