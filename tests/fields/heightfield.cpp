#include <raypick/fields/heightfield.hpp>
#include <raypick/mesh/mesh_view.hpp>

#include "support/meshes.hpp"

TEST_CASE("A heightfield gives the hits of its triangles, with holes and after edits") {
    const auto diagonal = GENERATE(rp::Diagonal::through_origin, rp::Diagonal::across);
    const glm::ivec2 size = GENERATE(glm::ivec2(2, 2), glm::ivec2(8, 15), glm::ivec2(31, 18));
    test::Random random(21);
    std::vector<float> heights;
    support::Model model;
    const auto row = static_cast<std::uint32_t>(size.x);
    for (std::uint32_t i = 0; i < row * static_cast<std::uint32_t>(size.y); ++i) {
        const glm::ivec2 at(i % row, i / row);
        heights.push_back(i == 40 ? test::nan() : static_cast<float>(random.between(-1, 1)));
        model.positions.emplace_back(-3 + 0.5 * at.x, heights.back(), 1 + 0.75 * at.y);
        if (at.x + 1 < size.x && at.y + 1 < size.y) {
            model.indices = test::joined(model.indices,
                                         diagonal == rp::Diagonal::across
                                             ? std::vector{i + 1, i, i + row, i + row, i + row + 1, i + 1}
                                             : std::vector{i, i + row, i + row + 1, i + row + 1, i + 1, i});
        }
    }
    auto field = rp::Heightfield::build(heights, size, {{-3, 1}, {0.5F, 0.75F}, diagonal});
    REQUIRE(field->triangle(1).value().c == model.view().triangle(1)->c);
    REQUIRE_FALSE(field->triangle(static_cast<std::uint32_t>(model.triangle_count())));

    std::vector<bool> holes(model.triangle_count() / 2);
    std::size_t hits = 0;
    for (int round = 0; round < 400; ++round) {
        const std::uint32_t sample = random.below(model.positions.size());
        if (round % 4 == 0 && sample != 40) {
            model.positions[sample].y = static_cast<float>(random.between(-4, 4));
            REQUIRE(
                field->set_heights({&model.positions[sample].y, 1}, {sample % row, sample / row}, {1, 1}));
            const std::uint32_t cell = random.below(holes.size());
            const glm::ivec2 at(cell % (row - 1), cell / (row - 1));
            holes[cell] = !holes[cell];
            REQUIRE((holes[cell] ? field->cut_hole(at) : field->fill_hole(at)));
        }
        // At a sample, straight down at one, and anywhere.
        const glm::vec3 target =
            model.positions[sample] + (round % 3 == 2 ? random.point<float>(1) : glm::vec3(0));
        const glm::vec3 origin = target + (round % 3 == 1 ? glm::vec3(0, 9, 0) : random.point<float>(9));
        const rp::Ray<float> ray{origin, target - origin};
        const rp::HitOptions<float> without_holes{
            .accept = [&holes](const auto& hit) { return !holes[hit.primitive / 2]; }};
        const auto expected = rp::all_hits(ray, model.view(), without_holes);
        REQUIRE(test::same_hits(rp::all_hits(ray, *field), expected));
        REQUIRE(
            test::same_hit(rp::closest_hit(ray, *field), rp::closest_hit(ray, model.view(), without_holes)));
        hits += expected.size();
    }
    CHECK(hits > 100);
}

TEST_CASE("A bad heightfield or edit is named") {
    const std::vector<float> six(6);
    CHECK(test::fails(rp::Heightfield::build(six, {3, 3}), rp::ErrorCode::out_of_range, "needs 9 samples"));
    CHECK(test::fails(rp::Heightfield::build(six, {65'537, 2}), rp::ErrorCode::too_large, "65536"));
    CHECK(test::fails(rp::Heightfield::build(six, {-3, 2}), rp::ErrorCode::invalid_argument, "two samples"));
    auto field = rp::Heightfield::build(six, {3, 2});
    CHECK(test::fails(field->set_heights(six, {1, 0}, {3, 2}), rp::ErrorCode::out_of_range, "rectangle"));
    CHECK(test::fails(field->cut_hole({2, 0}), rp::ErrorCode::out_of_range, "cell (2, 0)"));
    CHECK(rp::closest_hit({{1, 5, 0.5F}, {0, -1, 0}}, *field).value().normal == glm::vec3(0, 1, 0));
}
