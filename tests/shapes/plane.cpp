#include <raypick/shapes/disc.hpp>

#include "support/common.hpp"

TEST_CASE("Plane") {
    const rp::Plane<float> plane{{0, 0, 1}, {0, 3, 4}};
    const auto hit = rp::intersect(rp::Ray<float>{{7, 4, 6}, {0, 0, -2}}, plane).value();
    CHECK(hit.t == 4);
    CHECK(hit.position == glm::vec3(7, 4, -2));
    CHECK(test::gap(hit.normal, {0, 0.6, 0.8}) < 1e-7);
    CHECK(hit.front_facing);

    const auto from_behind = rp::intersect(rp::Ray<float>{{0, 0, -1}, {0, 0, 1}}, plane).value();
    CHECK_FALSE(from_behind.front_facing);
    CHECK(from_behind.normal == hit.normal);
    CHECK_FALSE(rp::intersect(rp::Ray<float>{{0, 0, 1}, {1, 0, 0}}, plane));
    CHECK_FALSE(rp::intersect(test::down_from(0, 0, 0), plane));
}

TEST_CASE("Disc") {
    const rp::Disc<double> disc{{1, 2, 3}, {0, 0, 1}, 5};
    CHECK(rp::intersect(test::down_from<double>(4, 6, 9), disc).value().t == 6);
    CHECK_FALSE(rp::intersect(test::down_from<double>(4, 6.001, 9), disc));
}
