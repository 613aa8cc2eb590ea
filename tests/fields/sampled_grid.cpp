#include <raypick/fields/sampled_grid.hpp>

#include "support/lattice.hpp"
#include "support/meshes.hpp"
#include "support/noise.hpp"

namespace {

using GridView = rp::SampledGridView<float>;

rp::Ray<float> ray_into(test::Random& random, float side) {
    const glm::vec3 origin = side / 2 + random.point<float>(side);
    return {origin, glm::normalize(side / 2 + random.point<float>(side / 2) - origin)};
}

}  // namespace

TEST_CASE("Three crossings in one cell") {
    // Along the diagonal this is (s - 0.2)(s - 0.5)(s - 0.9), and trilinear interpolation reproduces it
    // exactly.
    const support::Lattice cell(
        2, [](const glm::ivec3& at) { return (at.x - 0.2) * (at.y - 0.5) * (at.z - 0.9); });
    const auto hits = rp::all_hits({{-1, -1, -1}, {1, 1, 1}}, *GridView::create(cell.samples, glm::ivec3(2)));
    REQUIRE(hits.size() == 3);
    CHECK((hits[0].t == Approx(1.2) && hits[1].t == Approx(1.5) && hits[2].t == Approx(1.9)));
    CHECK((!hits[0].front_facing && hits[1].front_facing));
    CHECK(test::gap(hits[1].normal, {0, -1, 0}) < 1e-6);
}

TEST_CASE("A wall thinner than a cell, and a surface on the samples themselves") {
    const double half = GENERATE(1e-4, 0.0);
    const support::Lattice wall(10, [half](const glm::ivec3& at) { return std::abs(at.x - 4) - half; });
    const rp::SampledGrid grid(*GridView::create(wall.samples, glm::ivec3(10)));
    const auto hits = rp::all_hits({{-1, 3, 2.5F}, {1, 0.2F, 0.3F}}, grid);
    CHECK(hits.size() == 2);
    CHECK(hits.at(0).t == Approx(5 - half));
    CHECK(hits.at(0).normal == glm::vec3(-1, 0, 0));

    const support::Lattice floor(10, [](const glm::ivec3& at) { return at.y - 4; });
    const rp::SampledGrid level(*GridView::create(floor.samples, glm::ivec3(10)));
    CHECK(rp::all_hits({{1, 9, 1}, {0.6F, -1, 0.2F}}, level).size() == 1);
    CHECK(rp::closest_hit({{3, 9, 4}, {0, -1, 0}}, level).value().t == 5);
}

TEST_CASE("On noise, no crossing is later than a very fine march finds, before or after edits") {
    test::Random random(20);
    support::Lattice lattice(23, [](const glm::ivec3& at) {
        return std::min(at.y - 9 + 6 * support::noise(glm::dvec3(at) / 3.0), 0.9 + support::noise(at));
    });
    const auto view = *GridView::create(lattice.samples, glm::ivec3(23));
    rp::SampledGrid grid(view);
    int agreed = 0;
    for (int round = 0; round < 400; ++round) {
        const glm::ivec3 edited(random.point(11.4) + 11.5);
        lattice.samples[static_cast<std::size_t>((edited.z * 23 + edited.y) * 23 + edited.x)] *= -3;
        REQUIRE(grid.update(view, {edited, edited}));
        auto ray = ray_into(random, 22);
        ray.direction = round % 2 == 0
                            ? ray.direction
                            : glm::normalize(glm::vec3(edited) + random.point<float>(0.5) - ray.origin);

        const auto hit = rp::closest_hit(ray, grid);
        REQUIRE(test::same_hits(rp::all_hits(ray, grid), rp::all_hits(ray, view)));
        const auto reference = lattice.step_along(rp::Ray<double>{ray.origin, ray.direction}, 0.005, 30);
        REQUIRE((!reference || hit.value().t <= *reference + 1e-5));
        if (hit) {
            REQUIRE(std::abs(lattice.at(glm::dvec3(hit->position))) < 1e-3);
            agreed += reference && hit->t > *reference - 1e-5 ? 1 : 0;
        }
    }
    CHECK(agreed > 250);
}

TEST_CASE("Strides, spacing, a level and small integers") {
    // z changes fastest, rows are padded, and the solid is above 100: where x + 2y + 4z > 5 in samples.
    std::vector<std::uint8_t> samples(3 * 20, 255);
    for (std::size_t i = 0; i < 27; ++i) {
        samples[i % 3 * 20 + i / 3 % 3 * 5 + i / 9] =
            static_cast<std::uint8_t>(50 + 10 * (i % 3 + i / 3 % 3 * 2 + i / 9 * 4));
    }
    const auto view = rp::SampledGridView<double, std::uint8_t>::create(
        samples, glm::ivec3(3), {{10, 0, 0}, {2, 1, 4}, 100, rp::Inside::above, {20, 5, 1}});
    const auto hit = rp::closest_hit({{12, 0.5, -1}, {0, 0, 1}}, rp::SampledGrid(*view)).value();
    CHECK(hit.t == Approx(4));
    CHECK(test::gap(hit.normal, -glm::normalize(glm::dvec3(0.5, 2, 1))) < 1e-12);
    CHECK(hit.front_facing);
}

TEST_CASE("A bad grid is named, and a NaN hides nothing") {
    support::Lattice floor(
        6, [](const glm::ivec3& at) { return at == glm::ivec3(2, 4, 2) ? test::nan() : at.y - 1.5; });
    CHECK(test::fails(GridView::create(floor.samples, {6, 6, 7}), rp::ErrorCode::out_of_range,
                      "needs 252 samples"));
    CHECK(test::fails(GridView::create(floor.samples, {6, 1, 6}), rp::ErrorCode::invalid_argument,
                      "two samples"));
    CHECK(
        test::fails(GridView::create(floor.samples, glm::ivec3(2000)), rp::ErrorCode::too_large, "may have"));
    CHECK(test::fails(GridView::create(floor.samples, glm::ivec3(6), {.spacing = {1, -1, 1}}),
                      rp::ErrorCode::invalid_argument, "spacing"));
    rp::SampledGrid grid(*GridView::create(floor.samples, glm::ivec3(6)));
    CHECK(test::fails(grid.update(*GridView::create(floor.samples, glm::ivec3(5)), {}),
                      rp::ErrorCode::invalid_argument, "another size"));
    CHECK(rp::closest_hit({{2.2F, 9, 2.3F}, {0, -1, 0}}, grid).value().t == 7.5F);
}
