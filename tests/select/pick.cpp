#include <raypick/select/pick.hpp>

#include "support/cameras.hpp"
#include "support/flat_view.hpp"
#include "support/reference.hpp"
#include "support/scenes.hpp"

namespace {

/// One unit at distance d covers 500 / d units of the window.
struct Picking {
    rp::Camera<float> camera = test::square_camera();
    rp::Scene<float> scene;
    rp::WindowPoint cursor{500, 500};

    template <class Shape>
    rp::ObjectId put(Shape shape, rp::LayerMask layers = 1) {
        return test::put(scene, std::move(shape), glm::mat4(1), {.layers = layers});
    }
    rp::ObjectId box(const glm::vec3& lo, const glm::vec3& hi, rp::LayerMask layers = 1) {
        return put(test::tree_of(support::box(lo, hi)), layers);
    }
    rp::ObjectId wall(float z, rp::LayerMask layers = 1) {
        return box({-50, -40, z - 1}, {60, 70, z}, layers);
    }

    [[nodiscard]] rp::ObjectId picked(const rp::PickOptions<float>& options = {.radius = 5}) const {
        const auto pick = rp::pick(camera, cursor, scene, options);
        return pick ? pick->object : rp::ObjectId{};
    }
};

constexpr rp::ObjectId nothing{};

}  // namespace

TEST_CASE_METHOD(Picking, "The radius is in the cursor's units") {
    put(test::points({{0.4F, 0, -100}, {0.05F, 0, -1}}));
    const auto pick = rp::pick(camera, cursor, scene, {.radius = 5}).value();
    CHECK(pick.primitive == 0);
    CHECK(pick.kind == rp::ElementKind::point);
    CHECK(pick.distance == Approx(2));
    CHECK(pick.position == glm::vec3(0.4F, 0, -100));
    CHECK(picked({.radius = 1.9}) == nothing);
    CHECK(picked({}) == nothing);

    // Twice the pixels behind the same window change nothing.
    camera = *rp::Camera<float>::create(glm::perspectiveRH_NO(glm::radians(90.0F), 1.0F, 0.1F, 1000.0F),
                                        {.window = {1000, 1000}, .framebuffer = {2000, 2000}});
    CHECK(rp::pick(camera, cursor, scene, {.radius = 5}).value().distance == Approx(2));
    CHECK_FALSE(rp::pick(camera, {-1, 500}, scene, {.radius = 900}));
}

TEST_CASE_METHOD(Picking, "A point wins over a line, and a line over the surface that it lies on") {
    const auto surface = wall(-10);
    CHECK(picked() == surface);
    const auto line = put(test::lines({{-3, 0.04F, -10}, {4, 0.04F, -10}}));
    CHECK(picked() == line);
    const auto point = put(test::points({{0.08F, 0, -10}}));
    CHECK(picked() == point);
    CHECK(picked({.radius = 3}) == line);
    CHECK(picked({.radius = 1}) == surface);
}

TEST_CASE_METHOD(Picking, "Nothing hidden wins") {
    const auto surface = wall(-10);
    put(test::points({{0, 0, -10.01F}}));
    const auto sunken = put(test::lines({{-1, 0, -10.002F}, {1, 0, -10.002F}}));
    CHECK(picked() == surface);
    CHECK(picked({.radius = 5, .depth_tolerance = 0.005}) == sunken);
}

TEST_CASE_METHOD(Picking, "A line is picked where it comes out from behind something") {
    box({-5, -5, -10.001F}, {0.06F, 5, -10});
    const auto line = put(test::lines({{-9, 0, -20}, {9, 0, -20}}));
    const auto pick = rp::pick(camera, cursor, scene, {.radius = 5}).value();
    CHECK(pick.object == line);
    CHECK(pick.window.x == Approx(503.25).margin(0.3));
    CHECK(picked({.radius = 2.5}) != line);
}

TEST_CASE_METHOD(Picking, "A line on a tilted floor is picked at a grazing view") {
    const glm::mat4 tilt = glm::rotate(test::moved(0.3F, -0.4F, 0), 0.02F, {1, 0.2F, 3});
    test::put(scene, test::tree_of(support::box({-300, -1, -400}, {200, 0, 9})), tilt);
    const auto line = test::put(scene, test::lines({{1, 0, 5}, {-7, 0, -300}}), tilt);
    for (float part = 0.03F; part < 1; part *= 1.2F) {
        const auto seen = camera.project(tilt * glm::vec4(1 - 8 * part, 0, 5 - 305 * part, 1)).value();
        cursor = {seen.window.x + 1, seen.window.y + 1};
        REQUIRE(picked() == line);
    }
}

TEST_CASE_METHOD(Picking, "A line that crosses the near plane") {
    put(test::lines({{1, 0, 10}, {1, 0, -30}}));
    const auto pick = rp::pick(camera, {600, 502}, scene, {.radius = 5}).value();
    CHECK(test::gap(pick.position, {1, 0, -5}) < 1e-5);
    CHECK(pick.barycentric.x == Approx(0.375));
    CHECK_FALSE(rp::pick(camera, {400, 500}, scene, {.radius = 5}));
}

TEST_CASE_METHOD(Picking, "Thin and distant things are picked, even against a backdrop") {
    const auto backdrop = GENERATE(false, true) ? wall(-900) : nothing;
    const int kind = GENERATE(0, 1, 2, 3);
    const auto id = kind == 0   ? box({0.6F, -20, -100}, {0.601F, 30, -99.999F})
                    : kind == 1 ? box({0.6F, 0, -100}, {0.601F, 0.001F, -99.999F})
                    : kind == 2 ? put(rp::Sphere<float>{{0.6F, 0, -100}, 0.001F})
                                : put(rp::Capsule<float>{{0.613F, -20, -100}, {0.613F, 30, -100}, 0.001F});
    CAPTURE(kind);
    CHECK(picked() == id);
    CHECK(rp::pick(camera, cursor, scene, {.radius = 5}).value().distance == Approx(3).margin(0.1));
    CHECK(picked({.radius = 2.5}) == backdrop);
}

TEST_CASE_METHOD(Picking, "A surface under the cursor wins over a large neighbour") {
    const auto neighbour = GENERATE(false, true) ? box({0.04F, 0.04F, -11}, {5, 5, -10})
                                                 : put(rp::Sphere<float>{{3.1F, 0, -20}, 3});
    CHECK(picked() == neighbour);
    const auto backdrop = wall(-40);
    CHECK(picked() == backdrop);
}

TEST_CASE_METHOD(Picking, "Filters apply to what is nearby") {
    const auto glass = wall(-5, 2);
    const auto point = put(test::points({{0.05F, 0, -10}}));
    CHECK(picked() == glass);
    CHECK(picked({.radius = 5, .filter = {.layers = 1}}) == point);
    CHECK(picked({.radius = 5, .filter = {.blockers = 1}}) == point);
    CHECK(picked({.radius = 5, .filter = {.layers = 1, .blockers = 2}}) == nothing);
    CHECK(picked({.radius = 5, .filter = {.ignore = {glass}}}) == point);
    CHECK(picked({.radius = 5, .filter = {.sections = {{{0, 0, -7}, {0, 0, -1}}}}}) == point);
    CHECK(picked({.radius = 5, .filter = {.sections = {{{0, 0, -11}, {0, 0, -1}}}}}) == nothing);
    CHECK(picked({.radius = 5, .filter = {.accept = [&](const auto& hit) { return hit.object != glass; }}}) ==
          point);
    CHECK(picked({.radius = 5, .filter = {.accept = [](const auto&) { return false; }}}) == nothing);
}

TEST_CASE_METHOD(Picking, "Everything under the cursor, and clicking through it") {
    const auto back = wall(-30);
    const auto front = wall(-10);
    const auto hidden_line = put(test::lines({{-1, 0.1F, -20}, {1, 0.1F, -20}}));
    const auto on_front = put(test::points({{0.05F, 0, -10}}));
    const auto aside = box({5, 5, -3}, {6, 6, -2});

    std::vector<rp::ObjectId> order;
    for (const auto& pick : rp::pick_all(camera, cursor, scene, {.radius = 5})) {
        order.push_back(pick.object);
    }
    CHECK(order == std::vector{front, on_front, hidden_line, back});
    CHECK(rp::pick_all(camera, cursor, scene).size() == 2);

    rp::ObjectId last = aside;
    for (const rp::ObjectId expected : {on_front, front, hidden_line, back, on_front}) {
        last = rp::pick_next(camera, cursor, scene, last, {.radius = 5}).value().object;
        CHECK(last == expected);
    }
    CHECK_FALSE(rp::pick_next(camera, {-5, 0}, scene, last));
}

TEST_CASE("The nearest segment is the one that projecting them all finds, in every projection") {
    test::Random random(15);
    std::vector<glm::dvec3> ends(400);
    for (std::size_t i = 0; i < ends.size(); ++i) {
        ends[i] = i % 2 == 0 ? random.point(2) : ends[i - 1] + random.point(0.3);
    }
    for (const auto& projection : test::projections()) {
        const auto convention = rp::vulkan.reversed_z();
        const auto camera = *rp::Camera<double>::create(test::adapted(projection.matrix, convention),
                                                        test::plain_screen(700, 500, convention));
        const glm::dmat4 model =
            glm::translate(glm::dmat4(1), {0, 0, 14 * projection.forward_z}) * test::any_transform(random, 0);
        rp::Scene<double> scene;
        test::put(scene, *rp::Polyline<double>::build(ends, {.topology = rp::LineTopology::list}), model);
        const auto on_screen = [&](const glm::dvec3& local) {
            const auto window = camera.project(model * glm::dvec4(local, 1)).value().window;
            return glm::dvec2(window.x, window.y);
        };
        for (int round = 0; round < 40; ++round) {
            const glm::dvec2 cursor = on_screen(random.point(1.5));
            double least = 99;
            for (std::size_t i = 0; i < ends.size(); i += 2) {
                least = std::min(
                    least, test::distance_to_segment(cursor, on_screen(ends[i]), on_screen(ends[i + 1])));
            }
            const auto pick = rp::pick(camera, {cursor.x, cursor.y}, scene, {.radius = 3});
            REQUIRE(pick.has_value() == (least <= 3));
            if (pick) {
                REQUIRE(pick->distance == Approx(least).margin(2e-3));
                REQUIRE(test::gap(camera.project(pick->position).value().window, pick->window.x,
                                  pick->window.y) < 1e-6);
            }
        }
    }
}

TEST_CASE_METHOD(Picking,
                 "A cable on a floor is picked from either side, and a rod that runs into the distance") {
    box({-50, -3, -90}, {60, -2, 9});
    const auto cable = box({-5, -2, -10.001F}, {5, -1.99F, -10});
    for (const double y : {597.5, 602.0}) {
        cursor = {500, y};
        CHECK(picked() == cable);
    }
    const auto rod = put(rp::Capsule<float>{{-0.5F, -0.5F, -2.5F}, {10, 10, -200}, 0.001F});
    cursor = {526, 473};
    CHECK(picked() == rod);
}

TEST_CASE_METHOD(Picking, "A blocker does not hide what lies in its own plane") {
    wall(-10, 2);
    const auto decal = wall(-10, 1);
    CHECK(picked({.filter = {.layers = 1, .blockers = 3}}) == decal);
}

TEST_CASE_METHOD(Picking, "A crowd of hidden points is not tried one by one") {
    const auto surface = box({-5, -5, -6}, {0.03F, 5, -5});
    test::Random random(24);
    std::vector<glm::vec3> crowd(20'000);
    std::generate(crowd.begin(), crowd.end(),
                  [&] { return random.point<float>(0.2) + glm::vec3(0, 0, -100); });
    put(test::points(crowd));
    int tried = 0;
    const rp::PickOptions<float> counting{
        .radius = 5, .filter = {.accept = [&tried](const auto&) { return ++tried > 0; }}};
    CHECK(picked(counting) == surface);
    CHECK(tried < 500);

    crowd.emplace_back(0.9F, 0, -100);
    const auto with_one_in_view = put(test::points(crowd));
    CHECK(picked() == with_one_in_view);
}

TEST_CASE("A point under the ground of a planet is hidden") {
    rp::Scene<double> scene;
    const auto planet = test::put(scene, rp::Sphere<double>{{0, 0, 0}, 6.4e6},
                                  glm::translate(glm::dmat4(1), {0, 0, -6.4e6 - 2}));
    test::put(scene, test::points({{0, 0, -2.1F}}));
    CHECK(rp::pick(test::square_camera(), {500, 500}, scene, {.radius = 4}).value().object == planet);
}

TEST_CASE("A thin object under the cursor is not robbed by a thin neighbour") {
    test::FlatView view(200, 200);
    const bool is_analytic = GENERATE(false, true);
    const auto rod = [&](float x) {
        return is_analytic
                   ? test::put(view.scene, rp::Capsule<float>{{x, 20, 0}, {x, 180, 0}, 1})
                   : test::put(view.scene, test::tree_of(support::tube({x, 20, 0}, {x, 180, 0}, 1, 16)));
    };
    const std::array rods{rod(100), rod(104)};
    view.card({0, 0}, {200, 200}, -20);
    for (const double offset : {-0.9, 0.0, 0.9}) {
        CHECK(rp::pick(view.camera, {100 + offset, 77}, view.scene, {.radius = 6})->object == rods[0]);
        CHECK(rp::pick(view.camera, {104 + offset, 77}, view.scene, {.radius = 6})->object == rods[1]);
    }
    // Either still wins over the wall behind it.
    CHECK(rp::pick(view.camera, {108, 77}, view.scene, {.radius = 6})->object == rods[1]);
}

TEST_CASE_METHOD(Picking, "A click beside an outline gives the face that shows there, and not one behind") {
    // Only the side at z = -8 shows. Its outline is 125 units from the middle of the window.
    support::Model cube = support::box({-2, -2, -12}, {2, 2, -8});
    const bool is_inside_out = GENERATE(false, true);
    const bool is_cut = GENERATE(false, true);
    const float scale = is_cut ? 100.0F : 125.0F;
    CAPTURE(is_inside_out, is_cut);
    if (is_inside_out) {
        std::reverse(cube.indices.begin(), cube.indices.end());
    }
    test::put(scene, test::tree_of(cube), glm::mat4(1), {.style = {.capped = true}});
    rp::PickOptions<float> options{.radius = 5};
    if (is_cut) {
        options.filter.sections = {{{0, 0, -10}, {0, 0, -1}}};
    }
    const auto beside = GENERATE(glm::vec2(1, 0.3F), glm::vec2(-1, 0.7F), glm::vec2(0.2F, 1),
                                 glm::vec2(-0.6F, -1), glm::vec2(1, 1), glm::vec2(-1, 1));
    const glm::vec2 off = scale * beside + 2.0F * glm::trunc(beside);
    cursor = {500 + off.x, 500 - off.y};
    CAPTURE(beside);
    const auto all = rp::pick_all(camera, cursor, scene, options);
    for (const auto& pick : {rp::pick(camera, cursor, scene, options).value(), all.at(0)}) {
        CHECK(pick.is_cap == is_cut);
        CHECK(pick.front_facing == (is_cut || !is_inside_out));
        CHECK(std::abs(pick.normal.z) == Approx(1));
        CHECK(test::gap(pick.position, glm::vec3(2.0F * beside, is_cut ? -10 : -8)) < 2e-5);
        // A section keeps four rounding steps beyond its plane, which widens this outline by 5e-5 units.
        CHECK(pick.distance == Approx(2 * glm::length(glm::trunc(beside))).margin(is_cut ? 1e-4 : 0));
    }
}

TEST_CASE("A click beside a solid is on its near side, however it is turned and wherever it stands") {
    test::Random random(41);
    const support::Model model = GENERATE(support::box({-1, -2, -0.5F}, {1.5F, 1, 1}), support::pebble(2),
                                          support::box({-4, 0, 0}, {4, 0.05F, 0.03F}));
    int found = 0;
    for (int view = 0; view < 60; ++view) {
        const glm::vec3 place = random.point<float>(view % 2 == 0 ? 1 : 300);
        const glm::vec3 eye = place + glm::vec3(12.0 * random.direction());
        const auto camera = test::square_camera(0.1, 1000, glm::lookAtRH(eye, place, {0, 1, 0}));
        rp::Scene<float> scene;
        test::put(scene, test::tree_of(model), glm::translate(glm::mat4(1), place));
        const rp::WindowPoint cursor{random.between(350, 650), random.between(350, 650)};
        if (const auto pick = rp::pick(camera, cursor, scene, {.radius = 100}); pick && pick->distance > 0) {
            CAPTURE(view);
            CHECK(glm::dot(pick->normal, eye - pick->position) > 0);
            ++found;
        }
    }
    CHECK(found > 20);
}

TEST_CASE("A sphere that is far from the origin does not hide its own outline") {
    test::Random random(8);
    for (int view = 0; view < 20; ++view) {
        const glm::vec3 place = random.point<float>(300);
        const glm::vec3 eye = place + glm::vec3(13.0 * random.direction());
        const auto camera = test::square_camera(0.1, 1000, glm::lookAtRH(eye, place, {0, 1, 0}));
        rp::Scene<float> scene;
        test::put(scene, rp::Sphere<float>{{0, 0, 0}, 5}, glm::translate(glm::mat4(1), place));
        // The tangent from the eye is 12 long.
        CAPTURE(view);
        CHECK(rp::pick(camera, {502 + 500 * 5.0 / 12, 500}, scene, {.radius = 4}));
    }
}
