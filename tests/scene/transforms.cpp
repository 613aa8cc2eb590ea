#include "support/cameras.hpp"
#include "support/scenes.hpp"

using test::down_from;
using test::facing_triangle;
using test::put;
using test::scaled;
using test::tree_of;

TEST_CASE("Distances are compared in the world") {
    rp::Scene<float> scene;
    put(scene, tree_of(facing_triangle(-1)), scaled(1, 1, 10));
    const auto second = put(scene, tree_of(facing_triangle(-4)));
    const auto hit = rp::closest_hit(down_from(0, 0, 0), scene).value();
    CHECK(hit.object == second);
    CHECK(hit.t == 4);
    CHECK(rp::all_hits(down_from(0, 0, 0), scene).at(1).t == 10);
}

TEST_CASE("A mirrored object keeps its outside as its front") {
    rp::Scene<float> scene;
    put(scene, tree_of(facing_triangle(0)), scaled(-1, 1, 1));
    const auto hit = rp::closest_hit(down_from(0, 0, 5), scene, {.cull = rp::Cull::back}).value();
    CHECK(hit.front_facing);
    CHECK(hit.t == 5);
    CHECK(hit.normal == glm::vec3(0, 0, 1));
}

TEST_CASE("Zero scale does not catch every click") {
    const glm::mat4 transform = GENERATE(scaled(0, 1, 1), scaled(0, 0, 1), scaled(0, 0, 0));
    rp::Scene<float> scene;
    put(scene, tree_of(facing_triangle(0)), transform);
    CHECK_FALSE(rp::closest_hit(down_from(5, 5, 3), scene));
    CHECK_FALSE(rp::closest_hit(down_from(0, 0, 3), scene));
}

TEST_CASE("A flattened object is picked where it is drawn") {
    // A ball of radius 1 pressed into a disc, squarely or along a slanted axis of its own, then tilted and
    // moved.
    const float thickness = GENERATE(0.0F, 1e-30F, 1e-7F);
    const glm::mat4 spin = glm::rotate(glm::mat4(1), GENERATE(0.0F, 0.7F), {1, 2, 3});
    const glm::mat4 pose = glm::rotate(test::moved(3, -2, 1), GENERATE(0.0F, 0.9F), {2, 1, 0});
    const glm::vec3 normal(pose[2]);
    support::Model ball = support::pebble(4);
    for (glm::vec3& position : ball.positions) {
        position = glm::normalize(position);
    }
    for (const bool as_mesh : {false, true}) {
        rp::Scene<float> scene;
        const glm::mat4 transform = pose * scaled(1, 1, thickness) * spin;
        const auto id = as_mesh ? put(scene, tree_of(ball), transform)
                                : put(scene, rp::Sphere<float>{{0, 0, 0}, 1}, transform);
        CHECK(scene.info(id).value().transform == transform);
        for (const float side : {-1.0F, 1.0F}) {
            const glm::vec3 origin(pose * glm::vec4(2, 1, 6 * side, 1));
            const glm::vec3 inside(pose * glm::vec4(0.6F, -0.7F, 0, 1));
            const auto hit =
                rp::closest_hit({origin, inside - origin}, scene, {.cull = rp::Cull::back}).value();
            CHECK(hit.t == Approx(1));
            CHECK(test::gap(hit.position, inside) < 1e-5);
            CHECK(test::gap(hit.normal, side * normal) < 1e-5);
            CHECK_FALSE(
                rp::closest_hit({origin, glm::vec3(pose * glm::vec4(0.75F, -0.7F, 0, 1)) - origin}, scene));
        }
    }
}

TEST_CASE("Row vectors") {
    rp::Scene<float, rp::RowVectors> scene;
    const auto shape = scene.add_shape(tree_of(facing_triangle(0)));
    const glm::mat4 transform = glm::transpose(test::moved(7, 0, -2));
    const auto id = scene.add_object(shape, transform);
    CHECK(rp::closest_hit(down_from(7, 0, 0), scene).value().t == 2);
    CHECK(scene.info(*id).value().transform == transform);
    CHECK(test::fails(scene.add_object(shape, test::moved(7, 0, -2)), rp::ErrorCode::not_affine,
                      "vector policy"));
}

TEST_CASE("A centimetre is picked 6,400 km from the origin") {
    // A float stud on a float plate, on the surface of a planet, seen from two metres and from orbit.
    const glm::dmat4 site = glm::translate(glm::rotate(glm::dmat4(1), 0.8, {1, 2, 0.5}), {0, 0, 6.4e6});
    const auto at = [&site](double x, double y, double z) {
        return glm::dvec3(site * glm::dvec4(x, y, z, 1));
    };
    support::Model model = support::box({0.2F, 0.3F, 0}, {0.21F, 0.31F, 0.01F});
    model.append(support::box({-5, -5, -1}, {5, 5, 0}));
    rp::Scene<double> scene;
    put(scene, tree_of(model), site);

    for (const double height : {2.0, 4e5}) {
        const glm::dmat4 view =
            glm::lookAtRH(at(0.3 * height, 0, height), at(0.2, 0.3, 0), glm::dvec3(site[1]));
        const auto camera = test::square_camera<double>(0.1, 1000, view);
        const auto hit_toward = [&](const glm::dvec3& target) {
            auto ray = camera.ray(camera.project(target).value().window).value();
            ray.t_max = rp::unbounded<double>;
            return rp::closest_hit(ray, scene).value();
        };
        const auto on_stud = hit_toward(at(0.209, 0.301, 0.01));
        CHECK(on_stud.primitive < 12);
        CHECK(test::gap(on_stud.position, at(0.209, 0.301, 0.01)) < 1e-5);
        CHECK(hit_toward(at(0.205, 0.313, 0)).primitive >= 12);
    }
}

TEST_CASE("The front of a flattened object shows, with a predicate or without") {
    rp::Scene<float> scene;
    put(scene, tree_of(support::box({-1, -1, -1}, {1, 1, 1})), scaled(1, 1, 0));
    const auto ray = down_from(0.5, 0.2, 5);
    CHECK(rp::closest_hit(ray, scene).value().front_facing);
    CHECK(rp::closest_hit(ray, scene, {.accept = [](const auto&) { return true; }}).value().front_facing);
    CHECK(rp::all_hits(ray, scene).at(0).front_facing);
}

TEST_CASE("No ray from far away slips between two objects with the same transform") {
    rp::Scene<float> scene;
    for (const float x : {0.0F, 1.0F}) {
        put(scene, tree_of({{x, 0, 0}, {x + 1, 0, 0}, {x + 1, 1, 0}, {x, 0, 0}, {x + 1, 1, 0}, {x, 1, 0}}));
    }
    test::Random random(23);
    for (int round = 0; round < 2000; ++round) {
        const glm::vec3 origin = random.point<float>(100) + glm::vec3(0, 0, 150);
        REQUIRE(rp::closest_hit({origin, glm::normalize(glm::vec3(1, random.between(0.1, 0.9), 0) - origin)},
                                scene));
    }
}
