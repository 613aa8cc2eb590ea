// Picking along a ray that has a thickness or a cone angle.
#include <raypick/select/pick.hpp>

#include "support/scenes.hpp"

TEST_CASE("A thick ray picks by the rules of a click") {
    rp::Scene<float> scene;
    const auto wall = test::put(scene, test::tree_of(support::quad({-5, -5, -10}, {10, 0, 0}, {0, 10, 0})));
    const auto wire = test::put(scene, test::lines({{0.05F, -1, -4}, {0.05F, 1, -4}}));
    const auto dot =
        test::put(scene, test::points({{0, 0.3F, -8}}), glm::mat4(1), {.style = {.point_size = 50}});
    test::put(scene, test::points({{0, 0.01F, -11}}));
    test::put(scene, test::tree_of(test::facing_triangle(0)), test::moved(0, 0, -2),
              {.style = {.billboard = rp::Billboard::screen}});
    const rp::Ray<float> ray{{0, 0, 0}, {0, 0, -2}};
    const auto picked = [&](const rp::RayPickOptions<float>& options) {
        return rp::pick(ray, scene, options).value();
    };
    CHECK((picked({}).object == wall && picked({}).t == Approx(5) && picked({.radius = 0.04}).distance == 0));
    const rp::Pick<float> on_wire = picked({.radius = 0.06});
    CHECK((on_wire.object == wire && on_wire.kind == rp::ElementKind::line && on_wire.t == Approx(2) &&
           on_wire.distance == Approx(0.05)));
    CHECK(picked({.radius = 0.31}).object == dot);
    CHECK(picked({.cone_angle = std::atan(0.049 / 4)}).object == wall);
    CHECK(picked({.cone_angle = std::atan(0.29 / 8)}).object == wire);
    CHECK(picked({.cone_angle = std::atan(0.31 / 8)}).object == dot);
    CHECK(picked({.radius = 0.2, .cone_angle = std::atan(0.09 / 8)}).object == wire);
    CHECK(picked({.radius = 0.2, .cone_angle = std::atan(0.11 / 8)}).object == dot);
    CHECK(picked({.radius = test::nan(), .cone_angle = -1}).object == wall);
    CHECK(picked({.radius = 0.31,
                  .filter = {.accept = [](const rp::SceneHit<float>& hit) { return hit.t > 4.5F; }}})
              .object == wall);

    CHECK(rp::pick({ray.origin, ray.direction, 0, 3}, scene, {.radius = 0.5}).value().object == wire);
    CHECK(rp::pick({ray.origin, ray.direction, 4.5F}, scene, {.cone_angle = 0.1}).value().object == wall);
    CHECK_FALSE(rp::pick({ray.origin, -ray.direction}, scene, {.radius = 1}));
    CHECK_FALSE(rp::pick({ray.origin, {0, 0, 0}}, scene, {.radius = 1}));
    const auto all = rp::pick_all(ray, scene, {.radius = 0.5});
    REQUIRE(all.size() == 4);
    CHECK(
        (all[0].object == wire && all[1].object == dot && all[2].object == wall && all[3].t == Approx(5.5)));
    CHECK(rp::pick_next(ray, scene, dot, {.radius = 0.5}).value().object == wire);
}

TEST_CASE("A thick ray finds the point that brute force does, at any scale and place") {
    test::Random random(165);
    const double scale = GENERATE(1e-4, 1.0, 1e4);
    const glm::dvec3 center = GENERATE(0.0, 1e5) * scale * glm::dvec3(1, -2, 0.5);
    std::vector<glm::dvec3> points(400);
    std::generate(points.begin(), points.end(), [&] { return center + random.point(5 * scale); });
    rp::Scene<double> scene;
    test::put(scene, *rp::PointCloud<double>::build(points));
    for (int nth = 0; nth < 60; ++nth) {
        const rp::Ray<double> ray{center + random.point(4 * scale),
                                  random.direction() * random.between(0.1, 9)};
        const rp::RayPickOptions<double> options{nth % 3 == 0 ? 0 : random.between(0, 0.6) * scale,
                                                 nth % 3 == 1 ? 0 : random.between(0, 0.2)};
        // The nearest is the one that is least far towards the side of the cone.
        const auto fraction_at = [&](const glm::dvec3& point) {
            const double along = glm::dot(point - ray.origin, glm::normalize(ray.direction));
            const double aside = glm::length(glm::cross(point - ray.origin, glm::normalize(ray.direction)));
            return along < 0 ? 2 : aside / (options.radius + along * std::tan(options.cone_angle));
        };
        const glm::dvec3 nearest =
            *std::min_element(points.begin(), points.end(),
                              [&](const auto& a, const auto& b) { return fraction_at(a) < fraction_at(b); });
        const auto pick = rp::pick(ray, scene, options);
        REQUIRE(pick.has_value() == (fraction_at(nearest) <= 1));
        if (pick) {
            CHECK(points[pick->primitive] == nearest);
            CHECK(test::gap(ray.at(pick->t), nearest) == Approx(pick->distance));
        }
    }
}

TEST_CASE("A ray with no thickness picks what closest_hit finds, and a thin cone does too") {
    test::Random random(166);
    rp::Scene<float> scene;
    const rp::ShapeId pebble = scene.add_shape(test::tree_of(support::pebble(2)));
    for (int i = 0; i < 12; ++i) {
        REQUIRE(scene.add_object(pebble, glm::mat4(test::any_transform(random, 4))));
    }
    test::put(scene, rp::Plane<float>{{0, -6, 0}, {0, 1, 0}});
    for (int nth = 0; nth < 300; ++nth) {
        const auto ray = random.ray<float>(9, 4);
        const auto hit = rp::closest_hit(ray, scene);
        const auto pick = rp::pick(ray, scene, {.cone_angle = nth % 2 == 0 ? 0 : 1e-5});
        REQUIRE(pick.has_value() == hit.has_value());
        CHECK((!hit || (pick->object == hit->object && pick->t == Approx(hit->t).epsilon(1e-3))));
    }
}

TEST_CASE("A ray of any great thickness reaches what is ahead of it") {
    rp::Scene<float> scene;
    const rp::ObjectId box = test::put(scene, test::tree_of(support::box({1, -1, -6}, {3, 1, -5})));
    const double radius = GENERATE(50.0, 1e30, std::numeric_limits<double>::infinity());
    const auto pick = rp::pick(rp::Ray<float>{{0, 0, 0}, {0, 0, -1}}, scene, {.radius = radius});
    REQUIRE(pick);
    CHECK((pick->object == box && pick->distance == Approx(1)));
}
