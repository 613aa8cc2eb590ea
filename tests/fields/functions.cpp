// Distance and density fields.
#include <raypick/fields/density_field.hpp>
#include <raypick/fields/distance_field.hpp>

#include "support/common.hpp"
#include "support/noise.hpp"

namespace {

const rp::Aabb<float> room{{-4, -4, -4}, {4, 4, 4}};

float ball(const glm::vec3& p) {
    return glm::distance(p, {0.5F, 0, 0}) - 2;
}

float torus(const glm::vec3& p) {
    return std::hypot(std::hypot(p.x, p.y) - 2, p.z) - 0.5F;
}

rp::Ray<float> along_x(float x, float y = 0, float z = 0) {
    return {{x, y, z}, {1, 0, 0}};
}

template <class T>
bool is_plain_miss(const rp::March<T>& march) {
    return !march.hit && !march.out_of_steps && !march.error;
}

}  // namespace

TEST_CASE("Both marches find a ball where algebra does, from outside and inside") {
    test::Random random(17);
    int hits = 0;
    for (int round = 0; round < 500; ++round) {
        const auto ray = random.ray<float>(round % 2 == 0 ? 9 : 1.5, 2);
        const glm::dvec3 offset = glm::dvec3(ray.origin) - glm::dvec3(0.5, 0, 0);
        const glm::dvec3 direction(ray.direction);
        const double a = glm::dot(direction, direction);
        const double b = glm::dot(offset, direction);
        const double c = glm::dot(offset, offset) - 4;
        const double discriminant = b * b - a * c;
        if (std::abs(discriminant) < 0.01 * a) {
            continue;
        }
        const double t = discriminant < 0 ? -1 : (-b - glm::sign(c) * std::sqrt(discriminant)) / a;
        for (const auto& march : {rp::march(ray, rp::DistanceField{ball, room}),
                                  rp::march(ray, rp::DensityField{ball, room, 0.1})}) {
            REQUIRE((t >= 0 ? march.hit.has_value() : is_plain_miss(march)));
            if (march.hit) {
                ++hits;
                REQUIRE(test::gap(march.hit->position, ray.at(static_cast<float>(t))) < 1e-5);
                REQUIRE(test::gap(march.hit->normal, (offset + t * direction) / 2.0) < 2e-3);
                REQUIRE(march.hit->front_facing == (c > 0));
            }
        }
    }
    CHECK(hits > 500);
}

TEST_CASE("The first of several crossings, in the ray's range") {
    const rp::DistanceField field{torus, room};
    for (const auto& [t_min, t] : {std::pair{0.0F, 6.6}, {6.7F, 7.4}, {7.5F, 10.6}, {10.7F, 11.4}}) {
        const rp::Ray<float> ray{{-9, 0, 0.3F}, {1, 0, 0}, t_min};
        CHECK(rp::march(ray, field).hit.value().t == Approx(t));
        CHECK(rp::march(ray, rp::DensityField{torus, room, 0.3}).hit.value().t == Approx(t));
    }
    CHECK(is_plain_miss(rp::march(rp::Ray<float>{{-9, 0, 0.3F}, {1, 0, 0}, 0, 6.5F}, field)));
    CHECK(is_plain_miss(rp::march(test::down_from(0, 0, 9), field)));
}

TEST_CASE("Sphere tracing does not jump a steep field, and catches a wrong bound where it can") {
    const auto steep = [](const glm::vec3& p) { return std::abs(4 * p.x) - 1; };
    CHECK(rp::march(along_x(-3), rp::DistanceField{steep, room, 4}).hit.value().t == 2.75F);
    const auto too_steep = [](const glm::vec3& p) { return 1.3F * ball(p); };
    CHECK(rp::march(along_x(-9), rp::DistanceField{too_steep, room}).hit.value().t == Approx(7.5));
}

TEST_CASE("Sphere tracing finds a shell of any thinness") {
    const float half = GENERATE(1e-2F, 1e-5F, 0.0F);
    const auto shell = [half](const glm::vec3& p) { return std::abs(ball(p)) - half; };
    const auto hit = rp::march(along_x(-9, 1.2F), rp::DistanceField{shell, room}).hit.value();
    CHECK(hit.t == Approx(9.5 - std::sqrt((2.0 + half) * (2.0 + half) - 1.44)).margin(2e-6));
    CHECK(test::gap(hit.normal, {-0.8, 0.6, 0}) < 0.03);
    CHECK(hit.front_facing);
}

TEST_CASE("Grazing rays, and a tolerance that follows the footprint") {
    const rp::DistanceField floor{[](const glm::vec3& p) { return p.y; }, room};
    CHECK(rp::march(rp::Ray<float>{{-4, 0.005F, 0}, {1, -0.001F, 0}}, floor).hit.value().t == Approx(5));
    CHECK(is_plain_miss(rp::march(along_x(-9, 0.001F), floor)));

    const rp::DistanceField field{ball, room};
    CHECK(is_plain_miss(rp::march(along_x(-99.5F, 2.05F), field)));
    CHECK(rp::march(along_x(-99.5F, 2.05F), field, {.tolerance_growth = 0.001}).hit.value().t ==
          Approx(100).margin(0.01));
    CHECK(is_plain_miss(rp::march(along_x(-9.5F, 2.05F), field, {.tolerance_growth = 0.001})));
}

TEST_CASE("A density has a level and a side") {
    const auto blob = [](const glm::vec3& p) { return std::exp(-glm::dot(p, p)); };
    const auto hit =
        rp::march(along_x(-9), rp::DensityField{blob, room, 0.2, std::exp(-4.0), rp::Inside::above})
            .hit.value();
    CHECK(hit.t == Approx(7));
    CHECK(hit.front_facing);
    CHECK(test::gap(hit.normal, {-1, 0, 0}) < 1e-4);
}

TEST_CASE("The last partial step is sampled, and exactly zero counts") {
    const auto wall = [](const glm::vec3& p) { return 3.99F - p.x; };
    CHECK(rp::march(along_x(-4), rp::DensityField{wall, room, 3}).hit.value().t == Approx(7.99));
    const auto kiss = [](const glm::vec3& p) { return p.x * p.x; };
    CHECK(rp::march(along_x(-4), rp::DensityField{kiss, room, 1}).hit.value().t == 4);
    CHECK(rp::march(along_x(0), rp::DensityField{kiss, room, 1}).hit.value().t == 0);
}

TEST_CASE("On noise, fixed and adaptive steps agree with very fine ones, and stay in the box") {
    const rp::Aabb<double> box{{-4, -4, -4}, {4, 4, 4}};
    int samples = 0;
    const auto terrain = [&](const glm::dvec3& p) {
        ++samples;
        return glm::clamp(p, -4.0, 4.0) == p ? p.y + support::noise(p) : test::nan();
    };
    test::Random random(18);
    std::array<int, 2> cost{};
    for (int round = 0; round < 60; ++round) {
        const glm::dvec3 origin = random.point(1) + glm::dvec3(0, 8, 0);
        const rp::Ray<double> ray{origin, glm::normalize(random.point(1) - origin)};
        double t = 4;
        while (ray.at(t).y + support::noise(ray.at(t)) > 0) {
            t += 2e-4;
        }
        for (const std::size_t adaptive : {0U, 1U}) {
            samples = 0;
            const auto march = rp::march(
                ray, rp::DensityField{terrain, box, 0.01, 0, rp::Inside::below, adaptive == 1 ? 6.2 : 0});
            REQUIRE(march.hit.value().t == Approx(t - 1e-4).margin(1.01e-4));
            cost.at(adaptive) += samples;
        }
    }
    CHECK(3 * cost[1] < cost[0]);
}

TEST_CASE("A march that cannot finish says why, and gives no hit") {
    const auto cut_short = rp::march(along_x(-9), rp::DensityField{ball, room, 0.01}, {.max_steps = 50});
    CHECK((cut_short.out_of_steps && !cut_short.hit && !cut_short.error));
    CHECK(rp::march(along_x(-9, 1.9F), rp::DistanceField{ball, room}, {.max_steps = 3}).out_of_steps);

    for (const double step : {0.0, -1.0, 1e-30, double{test::nan()}}) {
        const auto march = rp::march(along_x(-9), rp::DensityField{ball, room, step});
        CHECK((march.out_of_steps && !march.hit));
    }
    const auto holed = [](const glm::vec3& p) { return std::abs(p.x + 1.5F) < 0.1F ? test::nan() : ball(p); };
    for (const auto& march : {rp::march(along_x(-9), rp::DistanceField{holed, room}),
                              rp::march(along_x(-9), rp::DensityField{holed, room, 0.7})}) {
        CHECK((!march.hit && march.error.value().code == rp::ErrorCode::not_finite));
    }
    CHECK(rp::march(along_x(-9), rp::DistanceField{ball, room, 0}).error);
    CHECK(
        rp::march(along_x(-9), rp::DistanceField{ball, rp::Aabb<float>{{0, 0, 0}, {test::infinity(), 1, 1}}})
            .error);
    CHECK(is_plain_miss(rp::march(along_x(-9), rp::DistanceField{ball, rp::Aabb<float>{}})));
}

TEST_CASE("The checker finds a field that is not the bound it claims") {
    CHECK(rp::check_distance_bound(rp::DistanceField{torus, room}).holds);
    const auto rippled = [](const glm::vec3& p) { return p.y + 0.1F * std::sin(20 * p.x); };
    const auto check = rp::check_distance_bound(rp::DistanceField{rippled, room});
    CHECK_FALSE(check.holds);
    CHECK(check.steepest == Approx(std::sqrt(5)).epsilon(0.01));
    CHECK(rp::check_distance_bound(rp::DistanceField{rippled, room, 2.24}).holds);
    test::mask_traps();
    CHECK_FALSE(rp::check_distance_bound(
                    rp::DistanceField{[](const glm::vec3& p) { return std::sqrt(p.x); }, room, 1e9})
                    .holds);
    CHECK_FALSE(rp::check_distance_bound(
                    rp::DistanceField{[](const glm::vec3& p) { return p.x > 1 ? 3.0F : 1.0F; }, room})
                    .holds);
}

TEST_CASE(
    "Sphere tracing finds a thin wall that is within its tolerance of the ground, or of the ray's start") {
    const rp::Aabb<float> vast{glm::vec3(-500), glm::vec3(500)};
    const auto sheet = [](const glm::vec3& p) { return std::min(std::abs(p.y) - 0.001F, p.y + 0.03F); };
    for (int start = 0; start < 100; ++start) {
        const rp::Ray<float> ray{{0, 1 + 0.0137 * start, 0}, {1, -1, 0}};
        REQUIRE(rp::march(ray, rp::DistanceField{sheet, vast}).hit.value().position.y ==
                Approx(0.001).margin(1e-6));
    }
    const rp::DistanceField wall{[](const glm::vec3& p) { return std::abs(p.x) - 0.001F; }, vast};
    CHECK(rp::march(along_x(-0.01F), wall).hit.value().t == Approx(0.009));
    CHECK(is_plain_miss(rp::march(along_x(0.002F), wall)));
}
