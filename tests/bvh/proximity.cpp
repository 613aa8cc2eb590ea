#include <raypick/bvh/proximity.hpp>

#include "support/meshes.hpp"
#include "support/reference.hpp"

TEST_CASE("Spheres and closest points agree with measuring every triangle") {
    test::Random random(11);
    const support::Model model = test::tangle(random, 300);
    const auto bvh = rp::Bvh<float>::build(model.view());
    std::size_t found = 0;
    for (int round = 0; round < 150; ++round) {
        const rp::Sphere<float> sphere{random.point<float>(2), static_cast<float>(random.between(0, 1))};
        std::vector<std::uint32_t> expected;
        double least = 99;
        for (std::uint32_t primitive = 0; primitive < model.triangle_count(); ++primitive) {
            const auto [a, b, c] = *model.view().triangle(primitive);
            const double distance = test::distance_to_triangle(sphere.center, a, b, c);
            least = a == b || b == c || c == a ? least : std::min(least, distance);
            if (distance <= sphere.radius) {
                expected.push_back(primitive);
            }
        }
        REQUIRE(rp::triangles_within(sphere, *bvh) == expected);
        REQUIRE(rp::closest_point(sphere.center, *bvh, {.max_distance = sphere.radius}).has_value() ==
                (least <= sphere.radius));
        const auto closest = rp::closest_point(sphere.center, *bvh).value();
        REQUIRE(closest.t == Approx(least));
        REQUIRE(test::gap(closest.position, sphere.center) == Approx(least).margin(1e-6));
        REQUIRE(test::gap(model.view().interpolate(closest, model.positions).value(), closest.position) <
                1e-5);
        found += expected.size();
    }
    CHECK(found > 500);
    CHECK_FALSE(rp::closest_point({test::nan(), 0, 0}, *bvh));
    CHECK(rp::triangles_within({{0, 0, 0}, -1}, *bvh).empty());
}

TEST_CASE("One far vertex does not hide what is near from a sphere") {
    const std::vector<glm::vec3> soup =
        test::joined(test::facing_triangle(-9), {{0, 0, 0}, {1, 0, 0}, {0, 0, 3e17F}});
    const auto bvh = rp::Bvh<float>::build(rp::MeshView<float>{soup});
    CHECK(rp::triangles_within(rp::Sphere<float>{{0, 0, -9}, 1}, *bvh) == std::vector{0U});
}
