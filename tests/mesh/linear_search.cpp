#include <raypick/mesh/mesh_view.hpp>

#include "support/meshes.hpp"
#include "support/reference.hpp"

TEST_CASE("The loop finds what algebra finds") {
    test::Random random(5);
    const support::Model model = test::tangle(random, 150);
    std::size_t hits = 0;
    for (int round = 0; round < 600; ++round) {
        const auto ray = random.ray<float>(3, 1);
        std::vector<std::pair<double, std::uint32_t>> expected;
        bool doubtful = false;
        for (std::uint32_t primitive = 0; primitive < model.triangle_count(); ++primitive) {
            const auto corner = [&](std::size_t k) {
                return model.positions[model.indices[3 * std::size_t{primitive} + k]];
            };
            const auto crossing = test::cross_plane(ray, corner(0), corner(1), corner(2));
            doubtful = doubtful || std::abs(crossing.inside) < 1e-4;
            if (crossing.inside > 0 && crossing.t >= 0) {
                expected.emplace_back(crossing.t, primitive);
            }
        }
        if (doubtful) {
            continue;
        }
        std::sort(expected.begin(), expected.end());
        const auto all = rp::all_hits(ray, model.view());
        REQUIRE(all.size() == expected.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            REQUIRE(all[i].primitive == expected[i].second);
            REQUIRE(all[i].t == Approx(expected[i].first).margin(1e-4));
        }
        REQUIRE(test::same_hit(rp::closest_hit(ray, model.view()),
                               all.empty() ? std::nullopt : std::optional(all[0])));
        REQUIRE(rp::any_hit(ray, model.view()).has_value() == !all.empty());
        hits += all.size();
    }
    CHECK(hits > 500);
}

TEST_CASE("A bare view skips an index out of range") {
    const auto positions = test::facing_triangle(-2);
    const std::vector<std::uint32_t> indices{0, 1, 4'000'000'000, 0, 1, 2};
    CHECK(rp::closest_hit(test::down_from(0, 0, 0), rp::MeshView<float>{positions, indices})
              .value()
              .primitive == 1);
}
