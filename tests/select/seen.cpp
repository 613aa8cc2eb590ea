// The seven rules of docs/seen.md, each on the plainest scene that shows it.
#include <numbers>

#include <raypick/select/draw_ids.hpp>
#include <raypick/select/pick.hpp>
#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>
#include <raypick/select/snap.hpp>

#include "support/flat_view.hpp"

namespace {

using test::FlatView;
using test::Numbers;
using test::Objects;

const support::Model cube = support::box(glm::vec3(-1), glm::vec3(1));

/// Those of a convex model's faces that are turned towards a homogeneous point, by more than rounding.
Numbers faces_toward(const support::Model& model, const glm::dvec4& eye) {
    std::vector<std::uint32_t> faces;
    for (std::uint32_t face = 0; face < model.triangle_count(); ++face) {
        const auto corner = [&](std::size_t i) {
            return glm::dvec3(model.positions[model.indices[3 * std::size_t{face} + i]]);
        };
        const glm::dvec3 normal = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
        if (glm::dot(normal, glm::dvec3(eye) - eye.w * corner(0)) > 1e-4) {
            faces.push_back(face);
        }
    }
    return Numbers(faces);
}

/// The corners of some faces.
Numbers vertices_of(const support::Model& model, const Numbers& faces) {
    std::vector<std::uint32_t> vertices;
    for (const std::uint32_t face : faces) {
        const auto first = model.indices.begin() + 3 * std::ptrdiff_t{face};
        vertices.insert(vertices.end(), first, first + 3);
    }
    return Numbers(vertices);
}

}  // namespace

TEST_CASE("Rule 1: no pixel is skipped, however large the framebuffer") {
    const int width = GENERATE(5120, 7680, 20'000);
    FlatView view(width, 2880);
    const auto target = view.card({0, 0}, {width, 2880}, -9);
    // The target's own middles are far from the slit, so only a sample can find it.
    const float left = static_cast<float>(width) * 0.9F + GENERATE(0.0F, 0.3F, 0.7F);
    const auto wall = view.card({0, 0}, {left, 2880}, -1);
    const auto other_wall = view.card({left + 1.6F, 0}, {width, 2880}, -1);
    CHECK(view.objects(view.whole) == Objects{target, wall, other_wall});
}

TEST_CASE("Rule 1: samples are the framebuffer's, not the window's") {
    for (const double scale : {1.0, 3.0}) {
        FlatView view(60, 60, scale);
        const auto target = view.card({0, 0}, {60, 60}, -50);
        // At three pixels to a unit, one sample is at 50.83.
        view.card({0, 0}, {50.7F, 60}, -1);
        view.card({50.9F, 0}, {60, 60}, -1);
        CHECK(view.objects(view.whole).contains(target) == (scale == 3));
    }
}

TEST_CASE("Rule 2: the winner is the nearest fragment that survives") {
    FlatView view(40, 40);
    view.card({0, 0}, {40, 40}, 101);   // before the near plane
    view.card({0, 0}, {40, 40}, -101);  // past the far one
    CHECK(view.objects(view.whole).empty());
    const auto sectioned = view.card({0, 0}, {40, 40}, 9);
    const auto turned_away = view.card({40, 0}, {0, 40}, 8);
    const auto refused = view.card({0, 0}, {40, 40}, 7);
    const auto last = view.card({0, 0}, {40, 40}, 6);
    const auto check_winner = [&](rp::ObjectId winner) {
        CHECK(view.objects(view.whole) == Objects{winner});
        CHECK(rp::pick(view.camera, {20, 20}, view.scene, {3, view.filter})->object == winner);
        CHECK(rp::snap(view.camera, {3, 3}, view.scene, {.filter = view.filter})->hit->object == winner);
        const rp::IdImage image = *rp::draw_ids(view.camera, view.scene, {.filter = view.filter});
        CHECK(*rp::select_ids(view.camera, view.whole, image.view()) == Numbers{rp::image_id(winner)});
    };
    check_winner(sectioned);
    view.filter.sections = {{{0, 0, 8.5F}, {0, 0, -1}}};
    check_winner(turned_away);
    view.filter.cull = rp::Cull::back;
    check_winner(refused);
    view.filter.accept = [&](const rp::SceneHit<float>& hit) { return hit.object != refused; };
    check_winner(last);
}

TEST_CASE("Rule 2: a predicate is asked at each fragment") {
    FlatView view(400, 300);
    const auto card = view.card({100, 50}, {300, 250}, 0);
    const auto behind = view.card({105, 55}, {115, 65}, -5);
    const auto hidden = view.card({190, 140}, {210, 160}, -5);
    // The disc does not hold the middle of either of the card's triangles.
    view.filter.accept = [&](const rp::SceneHit<float>& hit) {
        return hit.object != card || glm::distance(glm::vec2(hit.position), {200, 150}) <= 40;
    };
    CHECK(view.objects(view.whole) == Objects{card, behind});
    CHECK(view.objects(view.whole, rp::Visibility::through) == Objects{card, behind, hidden});
    CHECK(view.faces(card, view.whole) == Numbers{0, 1});
    CHECK(view.faces(card, view.whole, rp::Visibility::through) == Numbers{0, 1});
    CHECK(view.objects(rp::Region::rectangle({250, 50}, {300, 250}), rp::Visibility::through).empty());

    for (const auto visibility : {rp::Visibility::visible_only, rp::Visibility::through}) {
        const auto encloses = [&](double half_side) {
            const auto box =
                rp::Region::rectangle({200 - half_side, 150 - half_side}, {200 + half_side, 150 + half_side});
            return rp::select_objects(view.camera, box, view.scene,
                                      {rp::Containment::enclosed, visibility, view.filter})
                ->contains(card);
        };
        CHECK(!encloses(5));
        CHECK(!encloses(38));
        CHECK(encloses(41));
    }

    const auto picked = rp::pick(view.camera, {244, 150}, view.scene, {5, view.filter});
    REQUIRE(picked);
    CHECK(picked->object == card);
    CHECK(picked->distance == Approx(4).margin(0.1));
    CHECK(!rp::pick(view.camera, {246, 150}, view.scene, {5, view.filter}));
}

TEST_CASE("Rule 2: a floor that passes behind the eye is the same with its back culled") {
    rp::Scene<float> scene;
    const auto floor = test::put(scene, test::tree_of(support::quad({-2, -1, 90}, {4, 0, 0}, {0, 0, -100})));
    const auto camera = test::square_camera(0.1, 200);
    const auto region = rp::Region::rectangle({0, 100}, {200, 200});
    for (const auto visibility : {rp::Visibility::visible_only, rp::Visibility::through}) {
        for (const auto cull : {rp::Cull::none, rp::Cull::back, rp::Cull::front}) {
            const rp::SelectOptions<float> options{.visibility = visibility, .filter = {.cull = cull}};
            CHECK(*rp::select_elements(camera, region, scene, floor, options) ==
                  (cull == rp::Cull::front ? Numbers{} : Numbers{0, 1}));
            CHECK(rp::select_objects(camera, region, scene, options)->empty() == (cull == rp::Cull::front));
        }
    }
}

TEST_CASE("Rule 3: a box round a cube takes the six triangles that face the eye") {
    rp::Scene<float> scene;
    const auto object = test::put(scene, test::tree_of(cube), GENERATE(glm::mat4(1), test::scaled(-1, 1, 1)));
    const glm::vec3 eye(2, -5, 3);
    const auto camera = *rp::Camera<float>::create(glm::lookAtRH(eye, {0, 0, 0}, {0, 0, 1}),
                                                   glm::perspectiveRH_NO(0.8F, 4 / 3.0F, 0.1F, 100.0F),
                                                   test::plain_screen(800, 600));
    const auto region = rp::Region::rectangle({0, 0}, {800, 600});
    const Numbers expected =
        faces_toward(cube, glm::inverse(scene.info(object)->transform) * glm::vec4(eye, 1));
    REQUIRE(expected.size() == 6);
    CHECK(*rp::select_elements(camera, region, scene, object) == expected);
    CHECK(*rp::select_vertices(camera, region, scene, object, cube.view()) == vertices_of(cube, expected));
    // Nine of the cube's own edges, and three diagonals.
    CHECK(rp::select_edges(camera, region, scene, object, cube.view())->size() == 12);
}

TEST_CASE("Rule 3: faces smaller than a pixel are selected without holes, and the back of a mesh is not") {
    support::Model ball = support::pebble(4);
    for (glm::vec3& position : ball.positions) {
        position = glm::normalize(position);
    }
    rp::Scene<float> scene;
    const auto object = test::put(scene, test::tree_of(ball));
    // It is about 8 pixels across, or a twelfth of one.
    const glm::vec3 eye = glm::vec3(0.3F, 0.2F, 1) * GENERATE(5.0F, 500.0F);
    const auto camera = test::square_camera(0.1, 40, glm::lookAtRH(eye, {0, 0, 0}, {0, 1, 0}));
    const Numbers selected = *rp::select_elements(camera, rp::Region::circle({20, 20}, 15), scene, object);
    const Numbers facing = faces_toward(ball, {eye, 1});
    CHECK(std::includes(facing.begin(), facing.end(), selected.begin(), selected.end()));
    // The ball is convex, so only a face that is all but edge-on may be left out.
    for (const std::uint32_t face : facing) {
        const glm::vec3 corner = ball.positions[ball.indices[3 * std::size_t{face}]];
        CHECK((selected.contains(face) || glm::dot(corner, glm::normalize(eye - corner)) < 0.1F));
    }
}

TEST_CASE("Rule 3: a face is judged by its part in the region") {
    FlatView view(100, 100);
    const auto card = view.card({10, 10}, {90, 90}, 0);
    view.card({0, 0}, {70, 100}, 5);
    CHECK(view.faces(card, rp::Region::rectangle({0, 0}, {69, 100})).empty());
    // These hold no sample.
    CHECK(view.faces(card, rp::Region::rectangle({80.1, 50.1}, {80.3, 50.3})).size() == 1);
    CHECK(view.faces(card, rp::Region::circle({80, 50}, 0.1)).size() == 1);
    CHECK(view.faces(card, rp::Region::lasso({{80.1, 50.1}, {80.3, 50.1}, {80.1, 50.3}})).size() == 1);
    CHECK(view.faces(card, rp::Region::rectangle({60.1, 50.1}, {60.3, 50.3})).empty());
}

TEST_CASE("Rule 3: a flattened mesh shows only its front") {
    FlatView view(100, 100);
    const glm::mat4 flat = test::moved(50, 50, 0) * test::scaled(30, 20, 0);
    CHECK(view.faces(test::put(view.scene, test::tree_of(cube), flat), view.whole) ==
          faces_toward(cube, {0, 0, 1, 0}));
}

TEST_CASE("Rule 4: what lies on a surface is not hidden by it, however it is tilted") {
    const float tilt = GENERATE(0.0F, 0.7F, 1.55F);
    const glm::mat4 place = glm::rotate(test::moved(0.3F, -0.2F, -7), -tilt, {1, 0.1F, 0});
    const support::Model sheet = subdivided(subdivided(support::quad({-2, -2, 0}, {4, 0, 0}, {0, 4, 0})));
    rp::Scene<float> scene;
    const auto mesh = test::put(scene, test::tree_of(sheet), place);
    // These are other objects, rounded apart from the sheet. The last point and the last segment are under
    // it.
    std::vector<glm::vec3> on_it;
    for (const glm::vec3& local :
         {glm::vec3(-1.3F, 0.4F, 0), {0.1F, 1.1F, 0}, {1.7F, -1.9F, 0}, {0.5F, 0.5F, -0.002F}}) {
        on_it.emplace_back(place * glm::vec4(local, 1));
    }
    const auto cloud = test::put(scene, test::points(on_it));
    const auto line = test::put(scene, test::lines({on_it[0], on_it[1], on_it[2]}));
    const auto sunk = test::put(scene, test::lines({{-1, 0, -0.002F}, {1, 0.5F, -0.002F}}), place);

    const auto camera = test::square_camera(0.1, 300);
    const auto region = rp::Region::rectangle({0, 0}, {300, 300});
    CHECK(rp::select_vertices(camera, region, scene, mesh, sheet.view())->size() == 25);
    CHECK(rp::select_edges(camera, region, scene, mesh, sheet.view())->size() == 56);
    CHECK(*rp::select_elements(camera, region, scene, cloud) == Numbers{0, 1, 2});
    CHECK(*rp::select_elements(camera, region, scene, line) == Numbers{0, 1});
    CHECK(*rp::select_objects(camera, region, scene) == Objects{mesh, cloud, line});
    CHECK(rp::select_objects(camera, region, scene, {.depth_tolerance = 0.003})->contains(sunk));
}

TEST_CASE("Rule 4: a line is seen by any stretch of it that shows") {
    FlatView view(600, 40);
    const auto line = test::put(view.scene, test::lines({{5, 10, -9}, {595, 30, -9}}));
    view.card({0, 0}, {500, 40}, 0);
    view.card({502, 0}, {600, 40}, 0);
    CHECK(view.objects(view.whole).contains(line));
    CHECK(!view.objects(rp::Region::rectangle({0, 0}, {499, 40})).contains(line));
    const auto picked = rp::pick(view.camera, {497, 13}, view.scene, {.radius = 6});
    CHECK((picked->object == line && picked->position.x >= 500 && picked->position.x < 500.6F));
}

TEST_CASE("Rules 3, 5 and 6: along an axis, a cube shows one side, however the view was made") {
    // A quarter turn in `float` is not exact, so the four sides are edge-on only to within rounding.
    const int turns_about_x = GENERATE(range(0, 4));
    const int turns_about_y = GENERATE(range(0, 4));
    const float depth_range = GENERATE(10.0F, 1e4F, 1e6F);
    const auto turned = [](int turns, const glm::vec3& axis) {
        return glm::rotate(glm::mat4(1), static_cast<float>(turns) * std::numbers::pi_v<float> / 2, axis);
    };
    const glm::mat4 rotation = turned(turns_about_x, {1, 0, 0}) * turned(turns_about_y, {0, 1, 0});
    rp::Scene<float> scene;
    const auto object = test::put(scene, test::tree_of(cube));
    // With 102 pixels the silhouette passes through samples, and with 100 between them.
    const int side = GENERATE(100, 102);
    const auto camera = *rp::Camera<float>::create(
        test::moved(0, 0, -5) * rotation,
        glm::orthoRH_NO(-2.0F, 2.0F, -2.0F, 2.0F, -depth_range, depth_range), test::plain_screen(side, side));
    const auto region = rp::Region::rectangle({0, 0}, {side, side});
    CAPTURE(turns_about_x, turns_about_y, depth_range, side);

    const Numbers front = faces_toward(cube, glm::vec4(0, 0, 1, 0) * rotation);
    REQUIRE(front.size() == 2);
    CHECK(*rp::select_elements(camera, region, scene, object) == front);
    CHECK(*rp::select_vertices(camera, region, scene, object, cube.view()) == vertices_of(cube, front));
    CHECK(rp::select_edges(camera, region, scene, object, cube.view())->size() == 5);
    const auto corner = rp::snap(camera, {side / 4.0 - 2, side / 4.0 - 1}, scene);
    CHECK(test::gap(glm::mat3(rotation) * corner.value().position, {-1, 1, 1}) < 1e-5);
}

TEST_CASE("Rule 5: what is straight behind a silhouette is hidden") {
    FlatView view(100, 100);
    const float edge = GENERATE(30.0F, 30.5F, 30.3F);
    const auto front = view.card({edge, edge}, {70, 70}, 0);
    const auto same_size = view.card({edge, edge}, {70, 70}, -0.01F);
    const auto cloud = test::put(
        view.scene, test::points({{edge, 50, -9}, {edge, edge, -0.01F}, {edge - 0.01F, 50, -0.01F}}));
    test::put(view.scene, test::lines({{edge, edge, -1}, {edge, 70, -1}}));
    CHECK(view.objects(view.whole) == Objects{front, cloud});
    CHECK(view.faces(cloud, view.whole) == Numbers{2});
    CHECK(view.objects(view.whole, rp::Visibility::through).contains(same_size));
}

TEST_CASE("Rule 5: a face in a section plane is kept, at every click") {
    rp::Scene<float> scene;
    const auto cap = test::put(scene, test::tree_of(support::quad({-1, 0.3F, 1}, {2, 0, 0}, {0, 0, -2})));
    const rp::SceneFilter<float> filter{.sections = {{{0, 0.3F, 0}, {0, GENERATE(-1, 1), 0}}}};
    const auto camera =
        test::square_camera(0.1, 400, glm::lookAtRH(glm::vec3(1.1F, 3.3F, 1.7F), {0, 0, 0}, {0, 1, 0}));
    test::Random random(61);
    for (int click = 0; click < 500; ++click) {
        const rp::WindowPoint cursor =
            camera.project(random.point<float>(0.95) * glm::vec3(1, 0, 1) + glm::vec3(0, 0.3F, 0))->window;
        REQUIRE(rp::closest_hit(*camera.ray(cursor), scene, filter));
        REQUIRE(rp::pick(camera, cursor, scene, {.filter = filter}));
    }
    const auto region = rp::Region::rectangle({0, 0}, {400, 400});
    CHECK(*rp::select_elements(camera, region, scene, cap, {.filter = filter}) == Numbers{0, 1});
    CHECK(*rp::select_ids(camera, region, rp::draw_ids(camera, scene, {.filter = filter})->view()) ==
          Numbers{rp::image_id(cap)});
}

TEST_CASE("Rule 5: a face that only touches a section plane is cut away, wherever the plane is") {
    const float z = GENERATE(-9.0F, -1.0F, 0.0F, 0.5F, 2.0F, 3.0F, 16.0F, 1000.0F);
    rp::Scene<float> scene;
    const auto block = test::put(scene, test::tree_of(cube), test::moved(0, 0, z));
    const auto camera =
        test::square_camera(0.1, 400, glm::lookAtRH(glm::vec3(3, 4, z + 5), {0, 0, z}, {0, 1, 0}));
    const auto faces =
        rp::select_elements(camera, rp::Region::rectangle({0, 0}, {400, 400}), scene, block,
                            {.visibility = GENERATE(rp::Visibility::visible_only, rp::Visibility::through),
                             .filter = {.sections = {{{0, 0, z + 1}, {0, 0, 1}}}}});
    CHECK(*faces == faces_toward(cube, {0, 0, 1, 0}));
}

TEST_CASE("Rule 6: a gap of a thousandth is told apart at any depth range") {
    const glm::mat4 projection = GENERATE(glm::orthoRH_NO(-3.0F, 3.0F, -3.0F, 3.0F, 0.1F, 10.0F),
                                          glm::orthoRH_NO(-3.0F, 3.0F, -3.0F, 3.0F, -1e4F, 1e4F),
                                          glm::orthoRH_NO(-3.0F, 3.0F, -3.0F, 3.0F, -1e6F, 10.0F),
                                          glm::perspectiveRH_NO(1.0F, 1.0F, 1e-5F, 1e6F),
                                          glm::perspectiveRH_NO(1.0F, 1.0F, 2.0F, 9.0F));
    const auto camera = *rp::Camera<float>::create(glm::lookAtRH(glm::vec3(1, 2, 5), {0, 0, 0}, {0, 1, 0}),
                                                   projection, test::plain_screen(200, 200));
    rp::Scene<float> scene;
    const auto put_square = [&](float half_side, float z) {
        return test::put(scene, test::tree_of(support::quad({-half_side, -half_side, z},
                                                            {2 * half_side, 0, 0}, {0, 2 * half_side, 0})));
    };
    const auto wall = put_square(1, 0);
    put_square(0.7F, -0.001F);
    const auto decal = put_square(0.2F, 0.001F);
    const auto cloud = test::put(scene, test::points({{0.5F, 0.5F, 0}, {-0.5F, 0.5F, -0.001F}}));
    const auto region = rp::Region::rectangle({0, 0}, {200, 200});
    CHECK(*rp::select_objects(camera, region, scene) == Objects{wall, decal, cloud});
    CHECK(*rp::select_elements(camera, region, scene, cloud) == Numbers{0});
    CHECK(*rp::select_objects(camera, rp::Region::circle({100, 100}, 2), scene) == Objects{decal});
    CHECK(rp::pick(camera, {100, 100}, scene)->object == decal);
    CHECK(rp::pick(camera, camera.project({-0.5F, 0.5F, 0})->window, scene, {.radius = 3})->object == wall);
}

TEST_CASE("Rule 6: a Scene<double> is as exact far from the origin") {
    const glm::dvec3 far_off(3e8, -5e7, 6.4e6);
    const glm::dvec3 eye(2, -5, 3);
    rp::Scene<double> scene;
    const glm::dmat4 place = glm::translate(glm::dmat4(1), far_off);
    const auto object = test::put(scene, test::tree_of(cube), place);
    test::put(scene, test::tree_of(cube), glm::scale(place, glm::dvec3(0.999)));
    const auto camera = *rp::Camera<double>::create(glm::lookAtRH(far_off + eye, far_off, {0, 0, 1}),
                                                    glm::perspectiveRH_NO(0.8, 1.0, 0.1, 100.0),
                                                    test::plain_screen(300, 300));
    const auto region = rp::Region::rectangle({0, 0}, {300, 300});
    CHECK(*rp::select_objects(camera, region, scene) == Objects{object});
    CHECK(*rp::select_elements(camera, region, scene, object) == faces_toward(cube, {eye, 1}));
    const rp::WindowPoint near_corner = camera.project(far_off + glm::dvec3(0.99, -0.99, 0.99))->window;
    CHECK(test::gap(rp::snap(camera, near_corner, scene)->position, far_off + glm::dvec3(1, -1, 1)) < 1e-6);
}

TEST_CASE("Rule 7: through includes all that is visible") {
    test::Random random(62);
    rp::Scene<float> scene;
    for (int i = 0; i < 12; ++i) {
        const glm::mat4 place = test::moved(0, 0, -7) * glm::mat4(test::any_transform(random, 3));
        if (i % 4 == 0) {
            test::put(scene, rp::Capsule<float>{{0, 0, 0}, {3, 1, 0}, 0.01F * static_cast<float>(1 + 4 * i)},
                      place);
        } else if (i % 4 == 1) {
            test::put(scene, test::lines(cube.positions), place);
        } else {
            test::put(scene, test::tree_of(support::pebble(i % 4)), place);
        }
    }
    const auto camera = test::square_camera(0.1, 90);
    std::size_t hidden = 0;
    for (int round = 0; round < 60; ++round) {
        const glm::dvec3 at = 45.0 + random.point(25);
        const auto region = round % 2 == 0 ? rp::Region::circle({at.x, at.y}, at.z / 3)
                                           : rp::Region::lasso({{at.x, at.y}, {at.y, at.z}, {at.z, at.x}});
        rp::SelectOptions<float> visible{.containment = static_cast<rp::Containment>(round % 3),
                                         .filter = {.cull = static_cast<rp::Cull>(random.below(3))}};
        if (random.chance(0.5)) {
            visible.filter.accept = [](const rp::SceneHit<float>& hit) {
                return std::sin(9 * hit.position.x) > 0.6F;
            };
        }
        rp::SelectOptions<float> through = visible;
        through.visibility = rp::Visibility::through;
        const auto check = [&](const auto& part, const auto& whole) {
            CHECK(std::includes(whole->begin(), whole->end(), part->begin(), part->end()));
            hidden += whole->size() - part->size();
        };
        CAPTURE(round);
        check(rp::select_objects(camera, region, scene, visible),
              rp::select_objects(camera, region, scene, through));
        check(rp::select_all_elements(camera, region, scene, visible),
              rp::select_all_elements(camera, region, scene, through));
    }
    CHECK(hidden > 500);
}
