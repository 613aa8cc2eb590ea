#include <raypick/shapes/moller_trumbore.hpp>

#include "support/common.hpp"
#include "support/reference.hpp"

namespace {

template <class T>
using TriangleTest = std::optional<rp::Hit<T>> (*)(const rp::Ray<T>&, const rp::Triangle<T>&);

template <class T>
std::array<TriangleTest<T>, 2> both_tests() {
    return {rp::intersect<T>, rp::moller_trumbore<T>};
}

}  // namespace

TEMPLATE_TEST_CASE("Triangle tests have no absolute epsilon", "", float, double) {
    using T = TestType;
    for (const auto intersect : both_tests<T>()) {
        for (const T s : {T(0x1p-14), T(0x1p-70), T(0x1p70)}) {
            const auto hit =
                intersect({{s / 4, s / 4, 1}, {0, 0, -1}}, {{0, 0, 0}, {s, 0, 0}, {0, s, 0}}).value();
            CHECK(hit.t == 1);
            CHECK(hit.barycentric == rp::Vec2<T>(0.25, 0.25));
            CHECK(hit.normal == rp::Vec3<T>(0, 0, 1));
        }
        CHECK(intersect({{0.25, 0.25, T(1e-9)}, {0, 0, T(-1e-9)}}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})
                  .value()
                  .t == 1);
    }
}

TEMPLATE_TEST_CASE("Edges, vertices and the ends of the ray count", "", float, double) {
    using T = TestType;
    const rp::Triangle<T> triangle{{0, 0, 0}, {4, 0, 0}, {0, 2, 0}};
    for (const auto intersect : both_tests<T>()) {
        for (const auto& [x, y] : {std::pair{0.0, 0.0}, {4, 0}, {0, 2}, {1, 0}, {0, 0.5}, {1, 1.5}}) {
            const auto hit = intersect(test::down_from<T>(x, y, 3), triangle).value();
            CHECK(hit.t == 3);
            CHECK(test::gap(hit.barycentric, x / 4, y / 2) == 0);
        }
        CHECK(intersect({{1, 1, 3}, {0, 0, -1}, 3, 3}, triangle));
        CHECK_FALSE(intersect({{1, 1, 3}, {0, 0, -1}, 0, T(2.999)}, triangle));
        CHECK_FALSE(intersect({{1, 1, -3}, {0, 0, -1}}, triangle));
        CHECK_FALSE(intersect({{-1, 0.5, 0}, {1, 0, 0}}, triangle));
        CHECK_FALSE(intersect(test::down_from<T>(1, 0, 3), {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}));
    }
}

TEMPLATE_TEST_CASE("Triangle tests agree with algebra", "", float, double) {
    using T = TestType;
    const double tolerance = std::is_same_v<T, float> ? 1e-3 : 1e-11;
    test::Random random(3);
    int hits = 0;
    for (int round = 0; round < 4000; ++round) {
        const rp::Triangle<T> triangle{random.point<T>(2), random.point<T>(2), random.point<T>(2)};
        const auto ray = random.ray<T>(4, 1);
        const auto expected = test::cross_plane(ray, triangle.a, triangle.b, triangle.c);
        if (std::abs(expected.inside) < tolerance || std::abs(expected.slant) < 0.01) {
            continue;
        }
        for (const auto intersect : both_tests<T>()) {
            const auto hit = intersect(ray, triangle);
            REQUIRE(hit.has_value() == (expected.inside > 0 && expected.t >= 0));
            if (hit) {
                ++hits;
                REQUIRE(std::abs(hit->t - expected.t) < tolerance);
                REQUIRE(test::gap(hit->barycentric, expected.u, expected.v) < tolerance);
                REQUIRE(test::gap(hit->position, ray.at(static_cast<T>(expected.t))) < tolerance);
                REQUIRE(test::gap(hit->normal, expected.normal) < tolerance);
                REQUIRE(hit->front_facing == (expected.slant < 0));
            }
        }
    }
    CHECK(hits > 500);
}

TEST_CASE("A double edge function whose products tie is settled exactly") {
    // (1 + e)(1 - e) and 1 * 1 round to the same double, so only the rounded-off e² puts the ray to one side.
    const double e = 0x1p-30;
    const glm::dvec3 p{1 + e, 1, 0};
    const glm::dvec3 q{-1, -(1 - e), 0};
    CHECK(
        rp::intersect(test::down_from<double>(0, 0, 1), rp::Triangle<double>{p, q, {1, -1, 0}}).has_value() !=
        rp::intersect(test::down_from<double>(0, 0, 1), rp::Triangle<double>{q, p, {-1, 1, 0}}).has_value());
}

TEST_CASE("A sliver of doubles that is ten billion times as long as it is wide is hit where it lies") {
    test::Random random(41);
    for (int i = 0; i < 200; ++i) {
        // It lies in the plane x = 1, so the ray's x alone gives the distance.
        const glm::dvec3 tip(1, 1e10 + random.point<double>(1e9).y, 4e10);
        const rp::Triangle<double> sliver{{1, 0, 4}, {1, 4, 0}, tip};
        const glm::dvec3 inside = 0.25 * sliver.a + 0.25 * sliver.b + 0.5 * tip;
        const glm::dvec3 direction(-0.6, 1, -0.7);
        const auto hit = rp::intersect(rp::Ray<double>{inside - 5.0 * direction, direction}, sliver);
        // Coordinates of this size are rounded to steps of 8e-6.
        CHECK(hit.value().t == Approx(5).margin(1e-4));
    }
}
