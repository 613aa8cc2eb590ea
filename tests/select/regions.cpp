#include <numbers>

#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>

#include "support/flat_view.hpp"

namespace {

using test::Numbers;
using test::Objects;

/// One unit at distance d covers 100 / d units of the window.
struct Selecting {
    rp::Camera<float> camera = test::square_camera(0.1, 200);
    rp::Scene<float> scene;
    rp::Region middle = rp::Region::rectangle({150, 50}, {50, 150});
    rp::SelectOptions<float> through{.visibility = rp::Visibility::through};
    rp::SelectOptions<float> enclosed{.containment = rp::Containment::enclosed};

    rp::ObjectId box(const glm::vec3& lo, const glm::vec3& hi) {
        return test::put(scene, test::tree_of(support::box(lo, hi)));
    }
    [[nodiscard]] Objects objects(const rp::Region& region,
                                  const rp::SelectOptions<float>& options = {}) const {
        return *rp::select_objects(camera, region, scene, options);
    }
};

}  // namespace

TEST_CASE_METHOD(Selecting, "Nothing behind the camera is selected, and a floor that passes under it is") {
    const auto cloud = test::put(scene, test::points({{1, 1, -5}, {1, 1, 5}}));
    CHECK(*rp::select_elements(camera, middle, scene, cloud, through) == Numbers{0});
    box({-1, -1, 3}, {1, 1, 4});
    const auto floor = box({-500, -3, -500}, {400, -2, 600});
    const auto ground = test::put(scene, rp::Plane<float>{{0, -9, 0}, {0, 1, 0}});
    CHECK(objects(middle, through) == Objects{cloud, floor, ground});
    CHECK(objects(rp::Region::circle({100, 180}, 5)) == Objects{floor});
    CHECK(objects(rp::Region::rectangle({0, 0}, {200, 90}), through) == Objects{cloud});
    CHECK(objects(rp::Region::rectangle({0, 0}, {200, 200}), enclosed) == Objects{cloud});
}

TEST_CASE_METHOD(Selecting, "More than the centre is tested") {
    // On the screen it spans x 0 to 100 and y 45 to 55.
    const auto bar = GENERATE(false, true)
                         ? box({-10, 4.5F, -10.001F}, {0, 5.5F, -10})
                         : test::put(scene, rp::Aabb<float>{{-10, 4.5F, -10.001F}, {0, 5.5F, -10}});
    const auto over_its_end = rp::Region::rectangle({80, 40}, {120, 60});
    CHECK(objects(over_its_end) == Objects{bar});
    CHECK(objects(over_its_end, enclosed).empty());
    CHECK(objects(over_its_end, {.containment = rp::Containment::center}).empty());
    CHECK(objects(rp::Region::circle({50, 50}, 2), {.containment = rp::Containment::center}) == Objects{bar});
    CHECK(objects(rp::Region::circle({50, 50}, 51), enclosed) == Objects{bar});
}

TEST_CASE_METHOD(Selecting, "Real geometry decides, not bounds") {
    // A ball of about 31 units' radius on the screen, and a speck far smaller than a pixel.
    const auto ball = test::put(scene, rp::Sphere<float>{{0, 0, -10}, 3});
    const auto speck = test::put(scene, rp::Sphere<float>{{-70.13F, 70.21F, -100}, 0.001F});
    CHECK(objects(rp::Region::rectangle({124, 124}, {140, 140})).empty());
    CHECK(objects(rp::Region::circle({100, 100}, 33), enclosed) == Objects{ball});
    CHECK(objects(rp::Region::circle({100, 100}, 30), enclosed).empty());
    CHECK(objects(rp::Region::circle({28, 31}, 5), enclosed) == Objects{speck});
}

TEST_CASE_METHOD(Selecting, "What is hidden is selected only through, and filters apply") {
    const auto wall = box({-9, -9, -6}, {0, 9, -5});
    const auto hidden = box({-3, -1, -11}, {-1, 1, -10});
    const auto peeking = box({-3, 2, -11}, {0.3F, 3, -10});
    const auto hidden_ball = test::put(scene, rp::Sphere<float>{{-4, -3, -20}, 2});
    CHECK(objects(middle) == Objects{wall, peeking});
    CHECK(objects(rp::Region::rectangle({50, 50}, {99, 150})) == Objects{wall});
    CHECK(objects(middle, through).size() == 4);
    const Objects all_but_wall{hidden, peeking, hidden_ball};
    CHECK(objects(middle, {.filter = {.ignore = {wall}}}) == all_but_wall);
    CHECK(objects(middle, {.filter = {.accept = [&](const auto& hit) { return hit.object != wall; }}}) ==
          all_but_wall);
    CHECK(objects(middle, {.filter = {.sections = {{{0, 0, -8}, {0, 0, -1}}}}}) == all_but_wall);
    REQUIRE(scene.set_layers(wall, 2));
    CHECK(objects(middle, {.filter = {.layers = 1, .blockers = 3}}) == Objects{peeking});
    CHECK(rp::select_elements(camera, middle, scene, hidden,
                              {.visibility = rp::Visibility::through, .filter = {.cull = rp::Cull::back}})
              ->size() == 4);
}

TEST_CASE_METHOD(Selecting,
                 "On a dense mesh, every face in plain view is selected and none on the far side") {
    // 32,768 faces on a ball some 45 pixels across, with a second skin just under the first.
    support::Model ball = support::pebble(6);
    for (glm::vec3& position : ball.positions) {
        position = glm::normalize(position);
    }
    const auto shape = scene.add_shape(test::tree_of(ball));
    const auto outer = *scene.add_object(shape, test::moved(0, 0, -4.5F));
    const auto inner = *scene.add_object(shape, test::moved(0, 0, -4.5F) * test::scaled(0.99F, 0.99F, 0.99F));
    const auto selected = rp::select_elements(camera, middle, scene, outer);
    int wrong = 0;
    for (std::uint32_t face = 0; face < ball.triangle_count(); ++face) {
        const auto [a, b, c] = *ball.view().triangle(face);
        const float facing =
            glm::dot(glm::normalize(glm::cross(b - a, c - a)), glm::normalize(glm::vec3(0, 0, 4.5F) - a));
        wrong += std::abs(facing) > 0.02F && selected->contains(face) != (facing > 0) ? 1 : 0;
    }
    CHECK(wrong == 0);
    CHECK(rp::select_elements(camera, middle, scene, inner)->empty());
}

TEST_CASE_METHOD(Selecting, "A region with no area selects nothing, and a bad one is an error") {
    const auto id = box({-9, -9, -6}, {9, 9, -5});
    for (const auto& region : {rp::Region::rectangle({9, 9}, {9, 90}), rp::Region::circle({50, 50}, 0),
                               rp::Region::lasso({}), rp::Region::lasso({{1, 1}, {50, 50}, {90, 90}}),
                               rp::Region::lasso({{1, 1}, {50, 9}, {90, 90}, {50, 9}}),
                               rp::Region::rectangle({-90, -90}, {-9, -9})}) {
        CHECK(objects(region).empty());
    }
    CHECK(
        test::fails(rp::select_objects(camera, rp::Region::lasso({{1, 1}, {9, test::nan()}, {9, 1}}), scene),
                    rp::ErrorCode::not_finite, "point 1"));
    CHECK(test::fails(rp::select_objects(camera, rp::Region::circle({1, 1}, test::infinity()), scene),
                      rp::ErrorCode::not_finite, "radius"));

    std::vector<rp::WindowPoint> points;
    while (points.size() < rp::max_lasso_points) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(points.size()) / rp::max_lasso_points;
        points.emplace_back(100 + 900 * std::cos(angle), 100 + 900 * std::sin(angle));
    }
    CHECK(objects(rp::Region::lasso(points), enclosed) == Objects{id});
    points.emplace_back(0, 0);
    CHECK(test::fails(rp::select_objects(camera, rp::Region::lasso(points), scene), rp::ErrorCode::too_large,
                      "65536"));

    CHECK(test::fails(rp::select_elements(camera, middle, scene, {}), rp::ErrorCode::stale_id, "object"));
    CHECK(test::fails(rp::select_vertices(camera, middle, scene, id, {}), rp::ErrorCode::invalid_argument,
                      "not the one"));
    CHECK(test::fails(rp::select_elements(camera, middle, scene, test::put(scene, rp::Sphere<float>{})),
                      rp::ErrorCode::invalid_argument, "no elements"));
}

TEST_CASE_METHOD(Selecting,
                 "Shapes that stick out off the screen or between pixels, and regions thinner than a pixel") {
    const auto ball = test::put(scene, rp::Sphere<float>{{10, 0, -10}, 3});
    const auto rod = test::put(scene, rp::Capsule<float>{{-5, 0, -10}, {5, 0, -10}, 0.005F});
    CHECK(objects(rp::Region::rectangle({152, 20}, {210, 180}), enclosed).empty());
    CHECK(objects(rp::Region::rectangle({90, 90}, {110, 110}), enclosed).empty());
    CHECK(objects(rp::Region::rectangle({40, 20}, {300, 180}), enclosed) == Objects{ball, rod});
    CHECK(objects(rp::Region::rectangle({190.6, 80}, {191.4, 90})) == Objects{ball});
    CHECK(objects(rp::Region::lasso({{180, 90}, {195, 90}, {195, 110}, {195, 100}, {195, 90}, {185, 90}}))
              .empty());
}

TEST_CASE("A flat grid that is seen edge-on hides none of its own vertices, and a card hides some") {
    constexpr std::uint32_t side = 60;
    support::Model grid;
    std::vector<std::uint32_t> uncovered;
    for (std::uint32_t vertex = 0; vertex < side * side; ++vertex) {
        const glm::uvec2 at(vertex % side, vertex / side);
        grid.positions.emplace_back(20 + at.x, 50, at.y);
        if (at.x > 0 && at.y > 0) {
            grid.indices.insert(grid.indices.end(), {vertex, vertex - 1, vertex - side, vertex - 1,
                                                     vertex - side - 1, vertex - side});
        }
        if (at.x < 30 || at.y > 40) {
            uncovered.push_back(vertex);
        }
    }
    test::FlatView view(100, 100);
    const auto sheet = test::put(view.scene, test::tree_of(grid));
    view.card({49.7F, 0}, {100, 100}, 40.5F);
    CHECK(*rp::select_vertices(view.camera, view.whole, view.scene, sheet, grid.view()) ==
          test::Numbers(uncovered));
}
