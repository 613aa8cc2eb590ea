#include "support/scenes.hpp"

namespace {

/// Three triangles in a row along -z, at 2, 5 and 7, each on its own layer.
struct ThreeLayers {
    rp::Scene<float> scene;
    std::vector<rp::ObjectId> ids{
        test::put(scene, test::tree_of(test::facing_triangle(-2)), glm::mat4(1), {.layers = 1}),
        test::put(scene, test::tree_of(test::facing_triangle(-5)), glm::mat4(1), {.layers = 2}),
        test::put(scene, test::tree_of(test::facing_triangle(-7)), glm::mat4(1), {.layers = 4})};

    [[nodiscard]] std::vector<float> found(const rp::SceneFilter<float>& filter) const {
        const auto ray = test::down_from(0, 0, 0);
        std::vector<float> all;
        for (const auto& hit : rp::all_hits(ray, scene, filter)) {
            all.push_back(hit.t);
        }
        const auto closest = rp::closest_hit(ray, scene, filter);
        REQUIRE((closest ? closest->t : -1) == (all.empty() ? -1 : all[0]));
        REQUIRE(rp::any_hit(ray, scene, filter).has_value() == !all.empty());
        return all;
    }
};

using Ts = std::vector<float>;

}  // namespace

TEST_CASE_METHOD(ThreeLayers, "What a filter refuses hides nothing") {
    CHECK(found({}) == Ts{2, 5, 7});
    CHECK(found({.layers = 6}) == Ts{5, 7});
    CHECK(found({.ignore = {ids[0], ids[2]}}) == Ts{5});
    CHECK(found({.accept = [this](const auto& hit) { return hit.object != ids[0]; }}) == Ts{5, 7});
    CHECK(found({.cull = rp::Cull::front}).empty());
    REQUIRE(scene.set_visible(ids[0], false));
    CHECK(found({}) == Ts{5, 7});
}

TEST_CASE_METHOD(ThreeLayers, "Sectioned geometry does not block") {
    const rp::Plane<float> beyond_3{{0, 0, -3}, {0, 0, -1}};
    CHECK(found({.sections = {beyond_3}}) == Ts{5, 7});
    CHECK(found({.sections = {beyond_3, {{0, 0, -5}, {0, 0, 9}}}}) == Ts{5});
    CHECK(found({.sections = {{{1, 0, 0}, {1, 0, 0}}}}).empty());
    CHECK(found({.sections = {{{-1, 0, 0}, {1, 0, 0}}}}).size() == 3);
    CHECK(found({.sections = {{{0, 0, test::nan()}, {0, 0, 1}}}}).empty());
}

TEST_CASE_METHOD(ThreeLayers, "Being pickable and being in the way are separate") {
    CHECK(found({.layers = 5, .blockers = 2}) == Ts{2});
    CHECK(found({.layers = 4, .blockers = rp::all_layers}).empty());
    CHECK(found({.layers = 4, .blockers = 2, .ignore = {ids[1]}}) == Ts{7});
}
