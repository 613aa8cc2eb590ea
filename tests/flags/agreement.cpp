#include <raypick/fields/heightfield.hpp>

#include "support/instruction_sets.hpp"
#include "support/rays.hpp"

TEMPLATE_TEST_CASE("Every instruction set agrees with the loop", "", float, double) {
    using T = TestType;
    test::Random random(8);
    int hits = 0;
    for (const std::size_t size : {1U, 2U, 16U, 17U, 130U, 700U}) {
        const support::Model model = test::tangle(random, size);
        const std::vector<rp::Vec3<T>> positions(model.positions.begin(), model.positions.end());
        const rp::MeshView<T> mesh{positions, model.indices};
        const auto bvh = rp::Bvh<T>::build(mesh);
        for (int round = 0; round < 600; ++round) {
            // Vertices lie on the faces of boxes, so aim at them: from near, from far, and along an axis.
            rp::Ray<T> ray = random.ray<T>(round % 8 == 1 ? 1000 : 3, 1);
            const rp::Vec3<T> vertex = positions[random.below(positions.size())];
            if (round % 4 == 2) {
                ray.direction = rp::Vec3<T>(0);
                ray.direction[round % 3] = round % 8 == 2 ? 1 : -1;
                ray.origin = vertex - T(3) * ray.direction;
            } else if (round % 4 != 0) {
                ray.direction = vertex - ray.origin;
            }
            const auto expected = rp::closest_hit(ray, mesh);
            hits += expected ? 1 : 0;
            for (const test::InstructionSet set : test::instruction_sets<T>()) {
                REQUIRE(test::same_hit(test::closest_with(set, ray, *bvh), expected));
            }
            REQUIRE(test::same_hits(rp::all_hits(ray, *bvh), rp::all_hits(ray, mesh)));
        }
    }
    CHECK(hits > 1500);
}

TEST_CASE("Bundles of rays round a vertex agree with single rays") {
    test::Random random(34);
    const support::Model model = support::pebble(3);
    const auto bvh = rp::Bvh<float>::build(model.view());
    int hits = 0;
    for (const glm::vec3& vertex : model.positions) {
        const double gap = std::pow(10, random.between(-8, -2));
        hits += test::require_batch_agrees(test::side_by_side<float>(random, vertex, gap, 16, 4), *bvh);
    }
    CHECK(hits > 3500);
}

TEST_CASE("Bundles agree with single rays on faces that coincide, cross and are culled") {
    test::Random random(37);
    support::Model model = support::box({-1, -1, -1}, {1, 1, 1});
    model.append(support::box({-1, -1, -1}, {1, 1, 1}));
    model.append(support::box({-2, -0.5F, 0}, {0.5F, 2, 1}));
    int hits = 0;
    for (const auto front_face : {rp::Winding::counter_clockwise, rp::Winding::clockwise}) {
        const auto bvh = rp::Bvh<float>::build({model.positions, model.indices, {.front_face = front_face}});
        for (int round = 0; round < 120; ++round) {
            auto rays = test::side_by_side<float>(random, random.point(1), 0.02, 16, 4);
            // The end of a ray counts, and so does its start.
            if (const auto hit = rp::closest_hit(rays[5], *bvh)) {
                (round % 2 == 0 ? rays[5].t_max : rays[5].t_min) = hit->t;
            }
            hits += test::require_batch_agrees(rays, *bvh,
                                               {.filter = {.cull = static_cast<rp::Cull>(round % 3)}});
        }
    }
    CHECK(hits > 3000);
}

TEST_CASE("A heightfield agrees with the loop over its triangles") {
    test::Random random(38);
    const glm::ivec2 size(19, 16);
    std::vector<float> heights(static_cast<std::size_t>(size.x * size.y));
    std::generate(heights.begin(), heights.end(), [&] { return static_cast<float>(random.between(-1, 1)); });
    const auto field = rp::Heightfield::build(heights, size, {{-9, -7}, {1, 0.9F}});
    std::vector<glm::vec3> soup;
    while (const auto triangle = field->triangle(static_cast<std::uint32_t>(soup.size() / 3))) {
        soup.insert(soup.end(), {triangle->a, triangle->b, triangle->c});
    }
    int hits = 0;
    for (int round = 0; round < 600; ++round) {
        const glm::vec3 origin = random.point<float>(12);
        const glm::vec3 target = soup[random.below(soup.size())] + random.point<float>(round % 2);
        const rp::Ray<float> ray{origin, target - origin};
        const auto expected = rp::closest_hit(ray, rp::MeshView<float>{soup});
        REQUIRE(test::same_hit(rp::closest_hit(ray, *field), expected));
        hits += expected ? 1 : 0;
    }
    CHECK(hits > 500);
}
