// Styles as rays and edits meet them.
#include <raypick/gpu/flat_scene.hpp>
#include <raypick/scene/proximity.hpp>

#include "support/allocations.hpp"
#include "support/scenes.hpp"

using test::down_from;
using test::facing_triangle;
using test::put;
using test::tree_of;

namespace {

std::vector<rp::ObjectId> objects_along(const rp::Ray<float>& ray, const rp::Scene<float>& scene,
                                        const rp::SceneFilter<float>& filter = {}) {
    std::vector<rp::ObjectId> objects;
    for (const auto& hit : rp::all_hits(ray, scene, filter)) {
        objects.push_back(hit.object);
    }
    return objects;
}

}  // namespace

TEST_CASE("An object's culling overrides the filter's") {
    rp::Scene<float> scene;
    const auto one_sided =
        put(scene, tree_of(facing_triangle(0)), glm::mat4(1), {.style = {.cull = rp::Cull::back}});
    const auto two_sided =
        put(scene, tree_of(facing_triangle(1)), glm::mat4(1), {.style = {.cull = rp::Cull::none}});
    const auto plain = put(scene, tree_of(facing_triangle(2)));
    const rp::Ray<float> from_behind{{0, 0, -5}, {0, 0, 1}};
    CHECK(objects_along(from_behind, scene) == std::vector{two_sided, plain});
    CHECK(objects_along(from_behind, scene, {.cull = rp::Cull::back}) == std::vector{two_sided});
    CHECK(objects_along(down_from(0, 0, 5), scene, {.cull = rp::Cull::front}) ==
          std::vector{two_sided, one_sided});
    CHECK(rp::closest_point({0, 0, -5}, scene).value().object == two_sided);
}

TEST_CASE("A renderer that does not flip mirrored objects shows their other side") {
    rp::Scene<float> scene;
    const rp::DrawStyle style{.cull = rp::Cull::back, .mirroring = rp::Mirroring::swaps_front};
    const auto cube = put(scene, tree_of(support::box(glm::vec3(-1), glm::vec3(1))), test::scaled(-1, 1, 1),
                          {.style = style});
    const auto inside = rp::closest_hit(down_from(0.3, 0.1, 5), scene).value();
    CHECK((inside.t == 6 && inside.front_facing && inside.normal == glm::vec3(0, 0, 1)));
    scene.set_transform(cube, test::scaled(-1, -1, 1));
    CHECK(rp::closest_hit(down_from(0.3, 0.1, 5), scene).value().t == 4);
}

TEST_CASE("A ray passes through what a mask discards") {
    rp::Scene<float> scene;
    const auto mask = [](std::uint32_t primitive, glm::vec2 weights) {
        return primitive == 1 || weights.y > 0.5F;
    };
    const auto object = put(scene, tree_of(test::joined(facing_triangle(1), facing_triangle(0))),
                            glm::mat4(1), {.style = {.mask = mask}});
    CHECK(rp::closest_hit(down_from(0, 0.5, 5), scene).value().t == 4);
    CHECK(rp::closest_hit(down_from(0, -0.5, 5), scene).value().t == 5);
    CHECK(rp::all_hits(down_from(0, -0.5, 5), scene).size() == 1);
    CHECK(!rp::any_hit({{0, -0.5F, 5}, {0, 0, -1}, 0, 4.5F}, scene));
    CHECK(rp::closest_point({0, -0.5F, 5}, scene).value().primitive == 1);
    scene.set_style(object, {});
    CHECK(rp::closest_hit(down_from(0, -0.5, 5), scene).value().t == 4);
}

TEST_CASE("A decal wins every ray, whichever way the rounding falls") {
    test::Random random(151);
    for (int round = 0; round < 60; ++round) {
        // The two are tessellated and placed apart, so they share a plane only within rounding.
        const glm::dmat4 frame = test::any_transform(random, round % 2 == 0 ? 3 : 300);
        rp::Scene<float> scene;
        const auto add_decal = [&] {
            return put(scene, tree_of(support::quad({-0.5F, -0.5F, 0}, {1, 0, 0}, {0, 1, 0})),
                       glm::mat4(glm::translate(frame, {1, 2, 0.7})), {.style = {.order = 1}});
        };
        const auto early = round % 4 < 2 ? add_decal() : rp::ObjectId{};
        const auto wall =
            put(scene, tree_of(support::quad({-9, -7, 0.7F}, {20, 0, 0}, {0, 30, 0})), glm::mat4(frame));
        const auto decal = scene.contains(early) ? early : add_decal();
        const auto ray_to = [&](const glm::dvec3& local) {
            const glm::dvec3 from(frame * glm::dvec4(random.point(6) + glm::dvec3(0, 0, 8), 1));
            return rp::Ray<float>{glm::vec3(from),
                                  glm::vec3(glm::dvec3(frame * glm::dvec4(local, 1)) - from)};
        };
        for (int nth = 0; nth < 20; ++nth) {
            const auto ray = ray_to(glm::dvec3(1, 2, 0.7) + random.point(0.45) * glm::dvec3(1, 1, 0));
            CHECK(rp::closest_hit(ray, scene).value().object == decal);
            CHECK(objects_along(ray, scene) == std::vector{decal, wall});
        }
        // A gap that is more than rounding is not a tie.
        scene.set_transform(decal, glm::mat4(glm::translate(frame, {1, 2, 0.68})));
        CHECK(rp::closest_hit(ray_to({1, 2, 0.68}), scene).value().object == wall);
    }
}

TEST_CASE("Overlays come first along a ray, by order and then by depth") {
    rp::Scene<float> scene;
    const auto overlay = [&](double z, int order, rp::LayerMask layers = 1) {
        return put(scene, tree_of(facing_triangle(z)), glm::mat4(1),
                   {.layers = layers, .style = {.order = order, .depth_test = rp::DepthTest::always}});
    };
    const auto wall =
        put(scene, tree_of(facing_triangle(4)), glm::mat4(1), {.layers = 2, .style = {.order = 99}});
    const auto low = overlay(3, -5);
    const auto top_behind = overlay(-2, 7, 4);
    const auto top = overlay(-1, 7, 4);
    const auto twin = overlay(-1, 7, 4);
    const auto ray = down_from(0, 0, 5);
    CHECK(objects_along(ray, scene) == std::vector{top, twin, top_behind, low, wall});

    const std::size_t before = test::allocations();
    const auto first = rp::closest_hit(ray, scene);
    CHECK(test::allocations() == before);
    CHECK((first.value().object == top && first->t == 6));

    std::vector<std::optional<rp::SceneHit<float>>> hits(40);
    REQUIRE(rp::closest_hit(std::vector(40, ray), scene, hits));
    CHECK(hits[39].value().object == top);

    CHECK(rp::closest_hit(ray, scene, {.layers = 1, .blockers = 3}).value().object == low);
    CHECK(!rp::any_hit(ray, scene, {.layers = 3, .blockers = 7}));
    CHECK(objects_along(ray, scene, {.layers = 6, .blockers = 7}) == std::vector{top, twin, top_behind});
}

TEST_CASE("A ray meets a cap wherever the section is inside the solid") {
    // A hollow block with a bar through one of its walls, all in one mesh.
    support::Model block = support::box({0, 0, 0}, {6, 4, 4});
    support::Model cavity = support::box({1, 1, 1}, {3, 3, 3});
    std::reverse(cavity.indices.begin(), cavity.indices.end());
    block.append(cavity);
    block.append(support::box({5, 1, 0.5F}, {8, 2, 2.5F}));
    rp::Scene<float> scene;
    const auto object = put(scene, tree_of(block), glm::mat4(1), {.style = {.capped = true}});
    const rp::SceneFilter<float> filter{.sections = {{{0, 0, 2}, {0, 0, -3}}}};

    // Some of these pass through the diagonals of the faces below.
    for (int step = 0; step < 36 * 8; ++step) {
        const glm::dvec2 at =
            glm::dvec2(glm::ivec2(step % 36, step / 36)) * glm::dvec2(0.25, 0.5) + glm::dvec2(0.125, 0.125);
        const bool is_solid = (at.x < 6 && !(at.x > 1 && at.x < 3 && at.y > 1 && at.y < 3)) ||
                              (at.x > 5 && at.x < 8 && at.y > 1 && at.y < 2);
        const auto hit = rp::closest_hit(down_from(at.x, at.y, 7), scene, filter);
        CAPTURE(at.x, at.y);
        CHECK((hit && hit->is_cap) == is_solid);
    }
    const auto cap = rp::closest_hit(down_from(3, 3.5, 7), scene, filter).value();
    CHECK((cap.object == object && cap.t == 5 && cap.position == glm::vec3(3, 3.5F, 2) &&
           cap.normal == glm::vec3(0, 0, 1) && cap.front_facing));

    const rp::Ray<float> upwards{{4, 3.5F, -1}, {0, 0, 1}};
    const auto through = rp::all_hits(upwards, scene, filter);
    REQUIRE(through.size() == 2);
    CHECK((!through[0].is_cap && through[1].is_cap && through[1].t == 3 && !through[1].front_facing));
    CHECK(rp::all_hits(upwards, scene, {.cull = rp::Cull::back, .sections = filter.sections}).size() == 1);

    const auto top =
        rp::closest_hit(down_from(3, 3.5, 7), scene, {.sections = {{{0, 0, 4}, {0, 0, -1}}}}).value();
    CHECK((!top.is_cap && top.t == 3));
    CHECK(!rp::closest_hit(down_from(3, 3.5, 7), scene,
                           {.sections = {filter.sections[0], {{4, 0, 0}, {1, 0, 0}}}}));
}

TEST_CASE("A ray along the outline of a cap meets the cap, and not the far side") {
    rp::Scene<float> scene;
    put(scene, tree_of(support::box({0, 0, 0}, {6, 4, 4})), glm::mat4(1), {.style = {.capped = true}});
    const auto at = GENERATE(glm::dvec2(0, 1), glm::dvec2(6, 1), glm::dvec2(2, 0), glm::dvec2(2, 4),
                             glm::dvec2(0, 0), glm::dvec2(6, 4), glm::dvec2(0, 4), glm::dvec2(6, 0));
    CAPTURE(at);
    CHECK(rp::closest_hit(down_from(at.x, at.y, 7), scene, {.sections = {{{0, 0, 2}, {0, 0, -1}}}})
              .value()
              .is_cap);
}

TEST_CASE("Solid primitives are capped, and sheets are not") {
    const rp::SceneFilter<float> filter{.sections = {{{0, 0, 0.5F}, {0, 0, -1}}}};
    const auto first_hit = [&](auto shape) {
        rp::Scene<float> scene;
        put(scene, shape, glm::mat4(1), {.style = {.capped = true}});
        return rp::closest_hit(down_from(0.1, 0.2, 3), scene, filter).value();
    };
    CHECK(first_hit(rp::Sphere<float>{{0, 0, 0}, 1}).t == 2.5F);
    CHECK(first_hit(rp::Aabb<float>{glm::vec3(-1), glm::vec3(1)}).is_cap);
    CHECK(!first_hit(rp::Disc<float>{{0, 0, 0}, {0, 1, -1}, 2}).is_cap);
}

TEST_CASE("A style that cannot be right is refused, and changes nothing") {
    rp::Scene<float> scene;
    const rp::ShapeId shape = scene.add_shape(test::points({{0, 0, 0}}));
    const auto object = *scene.add_object(shape, glm::mat4(1), {.style = {.point_size = 3, .order = 2}});
    CHECK(test::fails(scene.set_style(object, {.point_size = -1}), rp::ErrorCode::invalid_argument,
                      "point_size"));
    CHECK(test::fails(scene.set_style(object, {.line_width = test::nan()}), rp::ErrorCode::not_finite,
                      "line_width"));
    CHECK(test::fails(scene.set_style(object, {.pixels_per_unit = 1e9}), rp::ErrorCode::too_large,
                      "pixels_per_unit"));
    CHECK(test::fails(scene.set_style(object, {.billboard = static_cast<rp::Billboard>(7)}),
                      rp::ErrorCode::invalid_argument, "enum"));
    CHECK((scene.info(object)->style.point_size == 3 && scene.info(object)->style.order == 2));
    CHECK(test::fails(scene.add_object(shape, glm::mat4(1), {.style = {.line_width = -2}}),
                      rp::ErrorCode::invalid_argument, "line_width"));
    CHECK(scene.object_count() == 1);
    scene.remove_object(object);
    CHECK(test::fails(scene.set_style(object, {}), rp::ErrorCode::stale_id, "stale"));
    CHECK(scene.info(*scene.add_object(shape))->style.point_size == 0);
}

TEST_CASE("Rays follow styles through every kind of edit") {
    test::Random random(152);
    rp::Scene<float> scene;
    const std::array shapes{scene.add_shape(tree_of(facing_triangle(0))),
                            scene.add_shape(test::points({{0, 0, 0}}))};
    std::vector<rp::ObjectId> objects(100);
    for (rp::ObjectId& object : objects) {
        object = *scene.add_object(shapes[0]);
    }
    const auto any_place = [&] { return test::moved(0, 0, static_cast<float>(random.below(1000))); };
    for (int step = 0; step < 600; ++step) {
        rp::ObjectId& object = objects[random.below(objects.size())];
        const rp::DrawStyle style{
            .point_size = static_cast<double>(random.below(3)),
            .depth_test = random.chance(0.3) ? rp::DepthTest::always : rp::DepthTest::nearer,
            .billboard = random.chance(0.3) ? rp::Billboard::eye : rp::Billboard::none};
        if (step % 50 == 0) {
            std::vector<glm::mat4> places(objects.size());
            std::generate(places.begin(), places.end(), any_place);
            scene.set_transforms(objects, places);
        } else if (step % 7 == 0) {
            scene.remove_object(object);
            object = *scene.add_object(shapes[random.below(2)], any_place(), {.style = style});
        } else if (step % 5 == 0) {
            random.chance(0.5) ? scene.set_shape(object, shapes[random.below(2)])
                               : scene.set_visible(object, random.chance(0.5));
        } else {
            scene.set_style(object, style);
        }
        const auto is_hit = [&](rp::ObjectId id) {
            const auto info = *scene.info(id);
            return info.visible && info.shape == shapes[0] && info.style.billboard == rp::Billboard::none;
        };
        REQUIRE(std::ssize(objects_along(down_from(0, 0, 2000), scene)) ==
                std::count_if(objects.begin(), objects.end(), is_hit));
    }
}

TEST_CASE("The GPU export names the style that it cannot honour") {
    rp::Scene<float> scene;
    const auto object = put(scene, tree_of(facing_triangle(0)), glm::mat4(1), {.layers = 2});
    put(scene, test::points({{0, 0, 0}}), glm::mat4(1), {.style = {.point_size = 4, .order = 1}});
    const auto geometry = *rp::FlatGeometry::create(scene);
    const std::vector<std::pair<rp::DrawStyle, std::string>> refused{
        {{.mask = [](std::uint32_t, glm::vec2) { return true; }}, "`mask`"},
        {{.order = -1}, "`order`"},
        {{.depth_test = rp::DepthTest::always}, "`depth_test`"},
        {{.billboard = rp::Billboard::eye}, "`billboard`"},
        {{.pixels_per_unit = 2}, "`pixels_per_unit`"}};
    for (const auto& [style, name] : refused) {
        scene.set_style(object, style);
        CHECK(test::fails(rp::FlatObjects::create(scene, geometry), rp::ErrorCode::invalid_argument, name));
        CHECK(rp::FlatObjects::create(scene, geometry, 1));
    }
    scene.set_style(object, {.cull = rp::Cull::back, .point_size = 3, .capped = true});
    CHECK(rp::FlatObjects::create(scene, geometry));
}
