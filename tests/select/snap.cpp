#include <raypick/select/snap.hpp>

#include "support/cameras.hpp"
#include "support/scenes.hpp"

TEST_CASE("Snapping goes by priority, and only to what is in view") {
    // The box's front spans x 550 to 750 and y 250 to 450. Its back corner (1, 1, -12) shows at (541.7,
    // 458.3).
    const auto camera = test::square_camera();
    rp::Scene<float> scene;
    const auto box = test::put(scene, test::tree_of(support::box({1, 1, -12}, {5, 5, -10})));
    const auto snaps_to = [&](rp::WindowPoint cursor, rp::SnapTo kind, const glm::dvec3& position,
                              const rp::SnapOptions<float>& options = {}) {
        const auto snap = rp::snap(camera, cursor, scene, options);
        return snap && snap->kind == kind && test::gap(snap->position, position) < 1e-4;
    };
    CHECK(snaps_to({746, 255}, rp::SnapTo::vertex, {5, 5, -10}));
    CHECK(snaps_to({754, 356}, rp::SnapTo::midpoint, {5, 3, -10}));
    CHECK(snaps_to({754, 400}, rp::SnapTo::edge, {5, 2, -10}));
    CHECK(snaps_to({700, 400}, rp::SnapTo::face, {4, 2, -10}));
    CHECK(snaps_to({753, 255}, rp::SnapTo::edge, {5, 4.9, -10},
                   {.priority = {rp::SnapTo::edge, rp::SnapTo::vertex}}));
    CHECK(snaps_to({540, 460}, rp::SnapTo::vertex, {1, 1, -12}));
    CHECK(rp::snap(camera, {746, 255}, scene).value().hit.value().object == box);

    // The far top right corner is behind the front face, at (708.3, 291.7).
    CHECK_FALSE(rp::snap(camera, {708, 292}, scene, {.priority = {rp::SnapTo::vertex}}));
    CHECK_FALSE(rp::snap(camera, {746, 255}, scene, {.filter = {.ignore = {box}}}));
    CHECK_FALSE(rp::snap(camera, {-3, 255}, scene));

    const rp::SnapOptions<float> with_grid{.grid = rp::SnapGrid<float>{{0, 0, -20}, {2, 0, 0}, {0, 2, 0}}};
    CHECK(snaps_to({404, 597}, rp::SnapTo::grid, {-4, -4, -20}, with_grid));
    CHECK_FALSE(rp::snap(camera, {425, 575}, scene, with_grid));
    CHECK(snaps_to({700, 400}, rp::SnapTo::face, {4, 2, -10}, with_grid));

    test::put(scene, test::lines({{-8, 0, -10}, {-2, 0, -10}}));
    test::put(scene, test::points({{-3, 0.1F, -10}}));
    CHECK(snaps_to({253, 503}, rp::SnapTo::midpoint, {-5, 0, -10}));
    CHECK(snaps_to({353, 501}, rp::SnapTo::vertex, {-3, 0.1, -10}));
}

TEST_CASE("The hub of a fan is snapped to, and not that of a fan just behind it") {
    constexpr std::uint32_t blades = 500;
    support::Model fan{{{0, 0, 0}}, {}};
    for (std::uint32_t i = 0; i < blades; ++i) {
        const float angle = glm::two_pi<float>() * static_cast<float>(i) / blades;
        fan.positions.emplace_back(std::cos(angle), std::sin(angle), 0);
        fan.indices.insert(fan.indices.end(), {0, i + 1, (i + 1) % blades + 1});
    }
    // The fans are a thousandth of a pixel's width apart.
    rp::Scene<float> scene;
    test::put(scene, test::tree_of(fan), test::moved(0, 0, -10.00002F));
    const auto front = test::put(scene, test::tree_of(fan), test::moved(0, 0, -10));
    const rp::SnapTo kind = GENERATE(rp::SnapTo::vertex, rp::SnapTo::edge);
    const auto snap = rp::snap(test::square_camera(), {500, 500}, scene, {.priority = {kind}});
    REQUIRE(snap);
    CHECK(snap->hit.value().object == front);
    CHECK(test::gap(snap->position, glm::dvec3(0, 0, -10)) < 1e-5);
}
