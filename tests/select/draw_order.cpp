// Order, overlays, billboards and caps, on the screen.
#include <raypick/select/draw_ids.hpp>
#include <raypick/select/snap.hpp>

#include "support/flat_view.hpp"

using test::FlatView;
using test::Objects;
using test::put;
using test::tree_of;

namespace {

rp::DrawStyle overlay_style(int order) {
    return {.order = order, .depth_test = rp::DepthTest::always};
}

/// Returns the object that a click gives, after checking that an ID image holds the same.
rp::ObjectId shown_at(const rp::Camera<float>& camera, rp::WindowPoint cursor, const rp::Scene<float>& scene,
                      const rp::SceneFilter<float>& filter = {}) {
    const auto picked = rp::pick(camera, cursor, scene, {.filter = filter});
    const auto image = *rp::draw_ids(camera, scene, {rp::pixels_for(camera, cursor), filter});
    CHECK(image.texels.at(0).id == (picked ? rp::image_id(picked->object) : 0));
    return picked ? picked->object : rp::ObjectId{};
}

}  // namespace

TEST_CASE("A button wins over its background, whichever was added first") {
    const bool is_button_first = GENERATE(true, false);
    FlatView view(100, 80);
    const auto early = is_button_first ? view.card({20, 20}, {60, 40}, 0) : rp::ObjectId{};
    const auto background = view.card({0, 0}, {100, 80}, 0);
    const auto button = is_button_first ? early : view.card({20, 20}, {60, 40}, 0);
    // This is all under the button.
    const auto dot = view.card({30, 25}, {34, 29}, 0);
    view.scene.set_style(button, {.order = 1});
    CHECK(shown_at(view.camera, {32.5, 52.5}, view.scene) == button);
    CHECK(view.objects(rp::Region::rectangle({22, 42}, {58, 58})) == Objects{button});
    CHECK(view.objects(view.whole) == Objects{button, background});
    CHECK(rp::pick_all(view.camera, {32.5, 52.5}, view.scene).front().object == button);
    CHECK(rp::snap(view.camera, {30, 54}, view.scene, {.radius = 3, .priority = {rp::SnapTo::vertex}}) ==
          std::nullopt);

    // Of equal orders, the lower index shows, and a region sees both.
    view.scene.set_style(dot, {.order = 1});
    CHECK(shown_at(view.camera, {32.5, 52.5}, view.scene) == button);
    CHECK(view.objects(rp::Region::rectangle({22, 42}, {58, 58})) == Objects{button, dot});

    view.scene.set_layers(button, 2);
    CHECK(shown_at(view.camera, {45.5, 52.5}, view.scene, {.layers = 1, .blockers = 3}) == rp::ObjectId{});
    CHECK(shown_at(view.camera, {32.5, 52.5}, view.scene, {.layers = 1, .blockers = 3}) == dot);
}

TEST_CASE("A decal wins at each of its pixels on a slanting wall") {
    const glm::mat4 frame = glm::rotate(test::moved(0.3F, -0.2F, -6), GENERATE(0.3F, 1.2F),
                                        glm::normalize(glm::vec3(1, 2, 0.3F)));
    const auto camera = test::square_camera(0.1, 90);
    rp::Scene<float> scene;
    const auto wall = GENERATE(true, false)
                          ? put(scene, tree_of(support::quad({-4, -4, 0.3F}, {8, 0, 0}, {0, 8, 0})), frame)
                          : put(scene, rp::Plane<float>{{0, 0, 0.3F}, {0, 0, 1}}, frame);
    const auto decal = put(scene, tree_of(support::quad({-1, -1, 0}, {3, 0, 0}, {0, 2, 0})),
                           glm::translate(frame, {0, 0, 0.3F}), {.style = {.order = 1}});
    const auto alone = *rp::draw_ids(camera, scene, {.filter = {.ignore = {wall}}});
    const auto image = *rp::draw_ids(camera, scene);
    int pixels = 0;
    for (int i = 0; i < 90 * 90; ++i) {
        if (const rp::Pixel pixel{i % 90, i / 90}; alone.view().at(pixel)) {
            ++pixels;
            CHECK(image.view().at(pixel).value().id == rp::image_id(decal));
            CHECK(rp::pick(camera, camera.to_window(pixel.center()), scene).value().object == decal);
        }
    }
    CHECK(pixels > 50);
}

TEST_CASE("A point ties with a large floor only within the rounding of its corners") {
    const auto camera = test::square_camera(0.1, 100);
    rp::Scene<float> scene;
    const auto floor = put(scene, tree_of({{-400, -2, 300}, {500, -2, 300}, {0, -2, -600}}));
    const auto point = put(scene, test::points({{0, 0, 0}}), glm::mat4(1), {.style = {.point_size = 5}});
    // The sample at (50.5, 62.5) meets the floor at a depth of 8.
    for (const auto& [depth, shown] : {std::pair(8.0F, point), {8.005F, floor}}) {
        scene.set_transform(point, test::moved(0.01F * depth, -0.25F * depth, -depth));
        CHECK(shown_at(camera, {50.5, 62.5}, scene) == shown);
    }
}

TEST_CASE("An object beyond the far plane does not blur an orthographic image's depths") {
    FlatView view(10, 10);
    view.card({0, 0}, {10, 10}, 33.3F);
    view.card({0, 0}, {10, 10}, -1e7F);
    CHECK(std::abs(rp::draw_ids(view.camera, view.scene)->texels[0].depth - 0.3335) < 1e-6);
}

TEST_CASE("Overlays are drawn over everything, by order and then by depth") {
    FlatView view(100, 80);
    const auto wall = view.card({0, 0}, {100, 80}, 50);
    const auto vertex = put(view.scene, test::points({{58, 30, 60}}));
    const auto low = view.card({10, 10}, {60, 60}, 0);
    const auto high_behind = view.card({30, 10}, {50, 60}, -30);
    const auto high = view.card({40, 10}, {55, 60}, -20);
    const auto buried = view.card({32, 20}, {38, 30}, 70);
    const auto ball =
        put(view.scene, rp::Sphere<float>{{80, 40, -50}, 8}, glm::mat4(1), {.style = overlay_style(0)});
    view.scene.set_style(low, overlay_style(-3));
    view.scene.set_style(buried, overlay_style(1));
    const int top = GENERATE(2, 2'000'000'000);
    view.scene.set_style(high_behind, overlay_style(top));
    view.scene.set_style(high, overlay_style(top));

    const auto shown = [&](double x) { return shown_at(view.camera, {x, 40.5}, view.scene); };
    CHECK(std::vector{shown(5.5), shown(20.5), shown(35.5), shown(45.5), shown(80.5)} ==
          std::vector{wall, low, high_behind, high, ball});
    CHECK(view.objects(view.whole) == Objects{wall, low, high_behind, high, ball});
    CHECK(view.objects(rp::Region::rectangle({41, 30}, {54, 50})) == Objects{high});
    CHECK(rp::pick(view.camera, {58, 50}, view.scene, {.radius = 1.5}).value().object == low);
    CHECK(view.objects(view.whole, rp::Visibility::through).contains(vertex));

    // The image holds an overlay's own depth.
    const auto image = *rp::draw_ids(view.camera, view.scene);
    CHECK(test::gap(rp::pick_id(view.camera, {45, 40}, image.view()).value().position.value(),
                    {45.5, 39.5, -20}) < 1e-4);
}

TEST_CASE("A gizmo's handle wins a click over the points behind it") {
    FlatView view(100, 80);
    put(view.scene, test::points({{50, 43, 10}}));
    rp::DrawStyle style = overlay_style(0);
    style.line_width = 2;
    const auto handle =
        put(view.scene, test::lines({{20, 40, -10}, {80, 40, -10}}), glm::mat4(1), {.style = style});
    CHECK(rp::pick(view.camera, {50, 37}, view.scene, {.radius = 5}).value().object == handle);
}

TEST_CASE("One scene shows a billboard to several cameras") {
    rp::Scene<float> scene;
    const glm::vec3 origin(3, 1, -2);
    // It is lopsided, so that a flip on either axis would show. Its own rotation about y must not matter.
    const auto sign =
        put(scene, tree_of(support::quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0})),
            glm::scale(glm::rotate(glm::translate(glm::mat4(1), origin), 1.0F, {0, 1, 0}), {2, 1, 1}));
    for (const glm::vec3& eye : {glm::vec3(0, 4, 9), {-8, -2, -5}, {12, 6, -3}}) {
        const glm::mat4 view = glm::lookAtRH(eye, glm::vec3(0), {0, 1, 0});
        const glm::mat3 camera_axes = glm::transpose(glm::mat3(view));
        const auto camera = test::square_camera(0.1, 1000, view);
        const glm::vec3 to_eye = glm::normalize(eye - origin);
        const auto across = [](const glm::vec3& up, const glm::vec3& z) {
            return glm::normalize(glm::cross(up, z));
        };
        const glm::vec3 y(0, 1, 0);
        const std::vector<std::tuple<rp::Billboard, glm::vec3, glm::vec3>> ways{
            {rp::Billboard::screen, camera_axes[0], camera_axes[1]},
            {rp::Billboard::eye, across(camera_axes[1], to_eye),
             glm::cross(to_eye, across(camera_axes[1], to_eye))},
            {rp::Billboard::axial_screen, across(y, camera_axes[2]), y},
            {rp::Billboard::axial_eye, across(y, to_eye), y}};
        for (const auto& [billboard, right, up] : ways) {
            for (const double pixels_per_unit : {0.0, 40.0}) {
                scene.set_style(
                    sign,
                    {.cull = rp::Cull::back, .billboard = billboard, .pixels_per_unit = pixels_per_unit});
                const float scale = pixels_per_unit > 0 ? 40 * -(view * glm::vec4(origin, 1)).z / 500 : 1;
                const glm::vec3 inside = origin + scale * (1.9F * right + 0.9F * up);
                const rp::WindowPoint cursor = camera.project(inside)->window;
                CHECK(test::gap(rp::pick(camera, cursor, scene).value().position, inside) < 1e-4);
                CHECK(rp::select_objects(camera, rp::Region::circle(cursor, 1), scene)->contains(sign));
                CHECK(!rp::pick(camera, camera.project(origin + scale * (2.1F * right + 0.5F * up))->window,
                                scene));
                const glm::vec3 corner = origin + scale * (2.0F * right + up);
                CHECK(test::gap(rp::snap(camera, cursor, scene, {.radius = 15}).value().position, corner) <
                      1e-4);
                CHECK(!rp::closest_hit(*camera.ray(cursor), scene));
            }
        }
    }
}

TEST_CASE("An icon shows while its origin is off the screen, but not behind the eye") {
    rp::Scene<float> scene;
    const auto icon = put(scene, tree_of(support::box(glm::vec3(-1), glm::vec3(1))),
                          test::moved(-510, 0, -500), {.style = {.pixels_per_unit = 30}});
    const auto camera = test::square_camera();
    CHECK(shown_at(camera, {10.5, 500.5}, scene) == icon);
    scene.set_transform(icon, test::moved(0, 0, 5));
    CHECK(rp::select_objects(camera, rp::Region::rectangle({0, 0}, {1000, 1000}), scene,
                             {.visibility = rp::Visibility::through})
              ->empty());
}

TEST_CASE("A click on a cut column gives the column, and not the floor") {
    const auto camera = *rp::Camera<float>::create(
        glm::lookAtRH(glm::vec3(0, 10, 0), glm::vec3(0), {0, 0, -1}),
        glm::orthoRH_NO(-4.0F, 4.0F, -4.0F, 4.0F, 0.1F, 100.0F), test::plain_screen(800, 800));
    const bool is_slab_first = GENERATE(true, false);
    rp::Scene<float> scene;
    const auto add_slab = [&] {
        return put(scene, tree_of(support::box({-3, -0.25F, -3}, {3, 0, 3})), glm::mat4(1),
                   {.style = {.capped = true}});
    };
    const auto early = is_slab_first ? add_slab() : rp::ObjectId{};
    const support::Model shaft = support::box({-0.25F, 0, -0.25F}, {0.25F, 3, 0.25F});
    const auto column = put(scene, tree_of(shaft), glm::mat4(1), {.style = {.capped = true}});
    const auto slab = is_slab_first ? early : add_slab();
    const auto rebar = put(scene, test::lines({{-0.1F, 1.49F, 0}, {0.1F, 1.49F, 0.1F}}));
    const rp::SceneFilter<float> filter{.cull = GENERATE(rp::Cull::none, rp::Cull::back),
                                        .sections = {{{0, 1.5F, 0}, {0, -1, 0}}}};

    const auto picked = rp::pick(camera, {405, 402}, scene, {4, filter}).value();
    CHECK((picked.object == column && picked.is_cap && picked.position.y == 1.5F &&
           picked.kind == rp::ElementKind::surface));
    CHECK(shown_at(camera, {424.5, 375.5}, scene, filter) == column);
    CHECK(shown_at(camera, {425.5, 375.5}, scene, filter) == slab);
    const auto snapped = rp::snap(camera, {405, 402}, scene, {.filter = filter}).value();
    CHECK((snapped.kind == rp::SnapTo::face && snapped.hit.value().is_cap));
    CHECK(rp::pick_all(camera, {427, 402}, scene, {4, filter}).size() == 2);

    const auto inside = rp::Region::rectangle({380, 380}, {420, 420});
    CHECK(*rp::select_objects(camera, inside, scene, {.filter = filter}) == Objects{column});
    CHECK(*rp::select_objects(camera, inside, scene,
                              {.visibility = rp::Visibility::through, .filter = filter}) ==
          Objects{column, slab, rebar});
    CHECK(rp::select_objects(camera, inside, scene,
                             {.containment = rp::Containment::enclosed, .filter = filter})
              ->empty());
    CHECK(rp::select_elements(camera, rp::Region::rectangle({300, 300}, {500, 500}), scene, column,
                              {.filter = filter})
              ->empty());
}

TEST_CASE("Caps leave no crack at their rims or between them") {
    const glm::vec3 center(GENERATE(0.0F, 1000.0F));
    const float angle = GENERATE(0.0F, 0.01F, 0.7F);
    rp::Scene<float> scene;
    const glm::mat4 place = glm::translate(glm::mat4(1), center);
    const auto block =
        put(scene, tree_of(support::box(glm::vec3(-1), glm::vec3(1))), place, {.style = {.capped = true}});
    put(scene, tree_of(support::box({-0.95F, -0.95F, -0.95F}, {0.95F, 0.95F, -0.9F})), place);
    const rp::SceneFilter<float> filter{.sections = {{center, {std::sin(angle), 0, -std::cos(angle)}},
                                                     {center, {-std::sin(angle), 0, -std::cos(angle)}}}};
    const auto camera =
        test::square_camera(0.1, 300, glm::lookAtRH(center + glm::vec3(1.6F, 1.4F, 1.5F), center, {0, 1, 0}));
    const auto whole = rp::Region::rectangle({0, 0}, {300, 300});
    CHECK(*rp::select_objects(camera, whole, scene, {.filter = filter}) == Objects{block});
    // These are the two triangles of each of the sides +x and +y.
    CHECK(rp::select_elements(camera, whole, scene, block, {.filter = filter})->size() == 4);
}

TEST_CASE("The top one of many layers shows, and those that it covers are not selected") {
    test::Random random(156);
    FlatView view(120, 90);
    std::vector<std::pair<rp::Aabb<float>, int>> layers;
    for (int nth = 0; nth < 60; ++nth) {
        const glm::vec2 corner(glm::ivec2{random.below(90), random.below(60)});
        // One is nearer than the rest, and has the lowest order.
        const float z = nth == 30 ? 1 : 0;
        const int order = nth == 30 ? -9 : nth * 37 % 60 - 5;
        view.scene.set_style(view.card(corner, corner + 30.0F, z), {.order = order});
        layers.push_back({{{corner, z}, {corner + 30.0F, z}}, nth == 30 ? 99 : order});
    }
    const auto image = *rp::draw_ids(view.camera, view.scene);
    std::vector<std::uint32_t> expected;
    std::vector<std::uint32_t> drawn;
    for (int i = 0; i < 120 * 90; ++i) {
        const glm::vec2 at = glm::vec2(glm::ivec2(i % 120, i / 120)) + 0.5F;
        std::uint32_t top = 0;
        for (std::uint32_t id = 1; id <= layers.size(); ++id) {
            const auto& [box, order] = layers[id - 1];
            const bool covers = box.lo.x < at.x && at.x < box.hi.x && box.lo.y < at.y && at.y < box.hi.y;
            top = covers && (top == 0 || order > layers[top - 1].second) ? id : top;
        }
        expected.push_back(top);
        drawn.push_back(image.view().at({i % 120, i / 120}).value_or(rp::IdSample{}).id);
    }
    CHECK(drawn == expected);
    CHECK(view.objects(view.whole) == rp::objects_of(test::Numbers(expected), view.scene));
}

TEST_CASE("An ID radius can prefer a marker to its backdrop") {
    FlatView view(100, 80, GENERATE(1.0, 2.0));
    const auto backdrop = view.card({0, 0}, {100, 80}, 0);
    const auto marker = view.card({48, 38}, {52, 42}, 1);
    const auto twin = view.card({41, 38}, {45, 42}, 1);
    view.card({70, 0}, {100, 80}, 1);
    const auto clicked = [&](rp::WindowPoint cursor, rp::IdPriority priority) {
        const rp::IdPickOptions options{8, priority};
        const auto image =
            *rp::draw_ids(view.camera, view.scene, {.rect = rp::pixels_for(view.camera, cursor, options)});
        return rp::object_of(rp::pick_id(view.camera, cursor, image.view(), options).value().id, view.scene);
    };
    CHECK(clicked({55.5, 40.5}, rp::IdPriority::under_cursor) == backdrop);
    CHECK(clicked({55.5, 40.5}, rp::IdPriority::thin) == marker);
    CHECK(rp::pick(view.camera, {55.5, 40.5}, view.scene, {.radius = 8}).value().object == marker);
    CHECK(clicked({44.5, 40.5}, rp::IdPriority::thin) == twin);
    CHECK(clicked({67.5, 40.5}, rp::IdPriority::thin) == backdrop);
}

TEST_CASE("A late ID that has changed hands stands for nothing") {
    FlatView view(100, 80);
    const auto gone = view.card({0, 0}, {50, 80}, 0);
    const auto kept = view.card({50, 0}, {100, 80}, 0);
    const rp::SceneStamp drawn_at = view.scene.stamp();
    const auto image = *rp::draw_ids(view.camera, view.scene);
    view.scene.remove_object(gone);
    const auto newcomer = view.card({0, 0}, {5, 5}, 0);
    view.scene.set_transform(kept, test::moved(1, 0, 0));
    const rp::Scene<float> moved = std::move(view.scene);

    const std::uint32_t id = rp::pick_id(view.camera, {20, 20}, image.view()).value().id;
    CHECK(rp::object_of(id, moved) == newcomer);
    CHECK(!rp::object_of(id, moved, drawn_at));
    CHECK(rp::object_of(id, moved, moved.stamp()) == newcomer);
    CHECK(rp::objects_of(*rp::select_ids(view.camera, view.whole, image.view()), moved, drawn_at) ==
          Objects{kept});
}

TEST_CASE("Logarithmic depths are written and read by their formula") {
    const rp::Convention convention = GENERATE(true, false) ? rp::opengl : rp::vulkan.reversed_z();
    const double w = GENERATE(0.7, 40.0, 3e5);
    const std::vector<std::pair<rp::LogDepth, double>> formulas{
        {{1e7}, std::log(w + 1) / std::log(1e7 + 1)},
        {{1e7, 0.001}, std::log(0.001 * w + 1) / std::log(1e4 + 1)},
        {{1e7, 2, 0.5}, std::log(w / 0.5) / std::log(1e7 / 0.5)}};
    const glm::dmat4 view = glm::lookAtRH(glm::dvec3(1, 2, 3), {2, 2, 0}, {0, 1, 0});
    const glm::dmat4 projection =
        test::adapted(glm::frustumRH_NO(-0.2, 0.4, -0.3, 0.2, 0.5, 1e7), convention);
    rp::Scene<double> scene;
    put(scene, rp::Plane<double>{{0, 0, -w}, {0, 0, 1}}, glm::inverse(view));
    for (const auto& [formula, fraction] : formulas) {
        rp::Screen screen = test::plain_screen(40, 30, convention);
        screen.log_depth = formula;
        const auto camera = *rp::Camera<double>::create(view, projection, screen);
        const double stored = convention == rp::opengl ? fraction : 1 - fraction;
        const glm::dvec3 world = camera.unproject(rp::WindowPoint{7, 21}, stored).value();
        CHECK(std::abs((view * glm::dvec4(world, 1)).z + w) < 1e-9 * w);
        CHECK(test::gap(camera.project(world)->window, 7, 21) < 1e-6);
        CHECK(std::abs(camera.project(world)->depth - stored) < 1e-9);
        CHECK(std::abs(camera.linear_depth(rp::Pixel{3, 4}, stored).value() - w) < 1e-9 * w);
        CHECK(std::abs(rp::draw_ids(camera, scene)->texels[77].depth - stored) < 1e-6);
    }
    rp::Screen screen = test::plain_screen(40, 30, convention);
    screen.log_depth = rp::LogDepth{};
    CHECK(test::fails(rp::Camera<double>::create(view, projection, screen), rp::ErrorCode::invalid_argument,
                      "log_depth"));
}
