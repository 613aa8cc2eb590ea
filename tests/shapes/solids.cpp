// The sphere, the capsule and the oriented box, against their signed distances.
#include <functional>

#include <raypick/shapes/capsule.hpp>
#include <raypick/shapes/oriented_box.hpp>

#include "support/common.hpp"

namespace {

using Distance = std::function<double(const glm::dvec3&)>;

/// Steps by the distance to the surface, which cannot pass it. Negative for a miss.
double creep(const rp::Ray<double>& ray, const Distance& distance) {
    double t = 0;
    for (int step = 0; step < 100'000 && t < 1000; ++step) {
        const double away = std::abs(distance(ray.at(t)));
        if (away < 1e-11) {
            return t;
        }
        t += away / glm::length(ray.direction);
    }
    return -1;
}

template <class Solid>
void check_against(const Solid& solid, const Distance& distance) {
    test::Random random(4);
    std::array<int, 3> outcomes{};
    for (int round = 0; round < 1500; ++round) {
        const auto ray = random.ray<double>(3, 2);
        const double t = creep(ray, distance);
        const auto hit = rp::intersect(ray, solid);
        REQUIRE(hit.has_value() == (t >= 0));
        ++outcomes.at(!hit ? 0 : 1 + std::size_t{hit->front_facing});
        if (hit) {
            REQUIRE(hit->t == Approx(t).margin(1e-7));
            REQUIRE(std::abs(distance(hit->position)) < 1e-12);
            REQUIRE(distance(hit->position + 0.25 * hit->normal) == Approx(0.25));
            REQUIRE(hit->front_facing == (distance(ray.origin) > 0));
        }
    }
    CHECK(*std::min_element(outcomes.begin(), outcomes.end()) > 10);
}

}  // namespace

TEST_CASE("Sphere") {
    const rp::Sphere<double> sphere{{0.3, -0.2, 0.5}, 1.3};
    check_against(sphere,
                  [&](const glm::dvec3& p) { return glm::distance(p, sphere.center) - sphere.radius; });

    const auto far_and_small =
        rp::intersect(test::down_from(0.006, 0, 1e5), rp::Sphere<float>{{0, 0, 0}, 0.01F}).value();
    CHECK(test::gap(far_and_small.normal, {0.6, 0, 0.8}) < 1e-6);
    CHECK_FALSE(rp::intersect(test::down_from(0, 0, 3), rp::Sphere<float>{{0, 0, 0}, -1}));
    CHECK_FALSE(
        rp::intersect(rp::Ray<float>{{0, 0, 3}, {0, 0, -1}, 0, 1.5F}, rp::Sphere<float>{{0, 0, 0}, 1}));
}

TEST_CASE("Capsule") {
    const rp::Capsule<double> capsule{{-1, 0.2, -0.4}, {1.2, 0.9, 0.5}, 0.9};
    check_against(capsule, [&](const glm::dvec3& p) {
        const glm::dvec3 ab = capsule.b - capsule.a;
        return glm::distance(
                   p, capsule.a + ab * glm::clamp(glm::dot(p - capsule.a, ab) / glm::dot(ab, ab), 0.0, 1.0)) -
               capsule.radius;
    });

    CHECK(rp::intersect(test::down_from(0.6, 0, 9), rp::Capsule<float>{{0, 0, 0}, {0, 0, 2}, 1}).value().t ==
          Approx(6.2));
    CHECK(rp::intersect(test::down_from(0, 0, 9), rp::Capsule<float>{{0, 0, 1}, {0, 0, 1}, 2}).value().t ==
          6);
}

TEST_CASE("Oriented box") {
    const glm::dmat3 axes(glm::rotate(glm::dmat4(1), 0.7, {1, 2, 3}));
    const rp::OrientedBox<double> box{{0.2, 0.1, -0.3}, {1.5, 0.6, 1}, axes[0], axes[1], axes[2]};
    check_against(box, [&](const glm::dvec3& p) {
        const glm::dvec3 over = glm::abs(glm::inverse(axes) * (p - box.center)) - box.half_size;
        return glm::length(glm::max(over, 0.0)) + std::min(std::max({over.x, over.y, over.z}), 0.0);
    });

    CHECK(rp::intersect(test::down_from(1, 0, 4), rp::OrientedBox<float>{{0, 0, 0}, {1, 1, 0}})
              .value()
              .normal == glm::vec3(0, 0, 1));
}
