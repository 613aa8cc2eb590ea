#include <numeric>

#include <raypick/bvh/bvh.hpp>

#include "support/meshes.hpp"

namespace {

void check_matches_view(const rp::Bvh<float>& bvh, const rp::MeshView<float>& mesh, test::Random& random) {
    for (int round = 0; round < 40; ++round) {
        const auto [a, b, c] = *mesh.triangle(random.below(mesh.triangle_count()));
        const glm::vec3 origin = random.point<float>(4);
        const rp::Ray<float> ray{origin, (a + b + c) / 3.0F - origin};
        REQUIRE(test::same_hits(rp::all_hits(ray, bvh), rp::all_hits(ray, mesh)));
    }
}

std::vector<std::uint32_t> triangles_using(const support::Model& model, std::uint32_t vertex) {
    std::vector<std::uint32_t> triangles;
    for (std::uint32_t corner = 0; corner < model.indices.size(); ++corner) {
        if (model.indices[corner] == vertex) {
            triangles.push_back(corner / 3);
        }
    }
    return triangles;
}

}  // namespace

TEST_CASE("A refitted tree answers for the mesh as it now is") {
    test::Random random(9);
    support::Model model = support::pebble(3);
    if (GENERATE(false, true)) {
        // As a soup, so that moving one vertex parts it from those that shared its position.
        std::vector<glm::vec3> soup;
        for (const std::uint32_t index : model.indices) {
            soup.push_back(model.positions[index]);
        }
        model.positions = soup;
        std::iota(model.indices.begin(), model.indices.end(), 0U);
    }
    auto bvh = rp::Bvh<float>::build(model.view());
    for (int round = 0; round < 60; ++round) {
        if (round % 20 == 10) {
            for (glm::vec3& position : model.positions) {
                position += round == 50 ? random.point<float>(0.02)
                                        : glm::vec3(0.3F * std::sin(3 * position.y), 0.1F, 0);
            }
            REQUIRE(bvh->refit(model.view()));
        } else {
            const std::uint32_t vertex = random.below(model.positions.size());
            model.positions[vertex] += random.point<float>(2);
            const auto touched = triangles_using(model, vertex);
            REQUIRE(bvh->refit(model.view(), touched));
            const auto [a, b, c] = *model.view().triangle(touched[0]);
            const rp::Ray<float> at_touched{{5, 6, 7}, (a + b + c) / 3.0F - glm::vec3(5, 6, 7)};
            REQUIRE(test::same_hits(rp::all_hits(at_touched, *bvh), rp::all_hits(at_touched, model.view())));
        }
        check_matches_view(*bvh, model.view(), random);
    }
}

TEST_CASE("Triangles may cease to be finite, and start again") {
    test::Random random(10);
    support::Model model = support::pebble(2);
    auto bvh = rp::Bvh<float>::build(model.view());
    const bool partly = GENERATE(false, true);
    for (const float x : {test::nan(), test::nan(), 1.5F}) {
        model.positions[0].x = x;
        REQUIRE((partly ? bvh->refit(model.view(), triangles_using(model, 0)) : bvh->refit(model.view())));
        CHECK(rp::all_hits({{5, 0.01F, 0.01F}, {-1, 0, 0}}, *bvh).size() == (x == 1.5F ? 2 : 1));
        check_matches_view(*bvh, model.view(), random);
    }
}

TEST_CASE("A refit says when the tree is worth rebuilding") {
    support::Model model = support::pebble(4);
    auto bvh = rp::Bvh<float>::build(model.view());
    for (glm::vec3& position : model.positions) {
        position = 7.0F * position + 3.0F;
    }
    CHECK(bvh->refit(model.view())->slowdown == Approx(1).epsilon(1e-3));

    std::shuffle(model.positions.begin(), model.positions.end(), std::mt19937(1));
    std::vector<std::uint32_t> all(model.triangle_count());
    std::iota(all.begin(), all.end(), 0U);
    const rp::Refit in_parts = *bvh->refit(model.view(), all);
    CHECK(in_parts.worth_rebuilding());
    CHECK(bvh->refit(model.view())->slowdown == Approx(in_parts.slowdown));
}

TEST_CASE("A failed refit changes nothing") {
    support::Model model = support::box({0, 0, 0}, {1, 1, 1});
    auto bvh = rp::Bvh<float>::build(model.view());
    model = support::box({0, 0, 0}, {1, 1, 2});
    const std::vector<std::uint32_t> first{0};
    const std::vector<std::uint32_t> past_the_end{12};
    CHECK(test::fails(bvh->refit(model.view(), past_the_end), rp::ErrorCode::out_of_range, "triangle 12"));
    CHECK(test::fails(bvh->refit({}), rp::ErrorCode::invalid_argument, "build a new one"));
    CHECK(test::fails(bvh->refit({}, first), rp::ErrorCode::invalid_argument, "build a new one"));
    model.indices[34] = 99;
    CHECK(test::fails(bvh->refit(model.view()), rp::ErrorCode::out_of_range, "triangle 11"));
    CHECK(test::fails(bvh->refit(model.view(), first), rp::ErrorCode::out_of_range, "triangle 11"));
    CHECK(rp::closest_hit(test::down_from(0.3, 0.6, 5), *bvh).value().t == 4);
}

TEST_CASE("A piece that has fallen far neither hides a spoilt tree nor condemns a sound one") {
    const bool is_partial = GENERATE(false, true);
    test::Random random(31);
    std::vector<glm::vec3> debris(3 * 6000);
    const auto scatter = [&] {
        for (std::size_t i = 0; i < debris.size(); ++i) {
            debris[i] = i % 3 == 0 ? random.point<float>(100) : debris[i - i % 3] + random.point<float>(1);
        }
    };
    std::vector<std::uint32_t> all(debris.size() / 3);
    std::iota(all.begin(), all.end(), 0U);
    scatter();
    auto bvh = *rp::Bvh<float>::build(rp::MeshView<float>{debris});
    const auto refit_with_one_fallen = [&] {
        for (std::size_t i = 0; i < 3; ++i) {
            debris[i] += glm::vec3(2e4F, -2e4F, 0);
        }
        return is_partial ? *bvh.refit(rp::MeshView<float>{debris}, all)
                          : *bvh.refit(rp::MeshView<float>{debris});
    };
    CHECK(refit_with_one_fallen().slowdown == Approx(1).epsilon(0.3));
    scatter();
    // Nearly every ray now meets nearly all of about 1,200 leaves, where it met a dozen or two.
    CHECK(refit_with_one_fallen().slowdown > 20);
}
