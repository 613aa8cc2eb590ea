// Shapes that have no triangles, which the screen queries find with rays.
#include <raypick/select/draw_ids.hpp>
#include <raypick/select/pick.hpp>

#include "support/flat_view.hpp"

TEST_CASE("Shapes without triangles hide meshes and are hidden by them") {
    test::FlatView view(300, 100);
    const auto ball = test::put(view.scene, rp::Sphere<float>{{50, 50, 0}, 30});
    view.card({40, 40}, {60, 60}, -40);
    const auto wall = view.card({150, 0}, {300, 100}, 40);
    test::put(view.scene, rp::Sphere<float>{{250, 50, 0}, 30});
    const auto peeping = test::put(view.scene, rp::Sphere<float>{{178, 50, 0}, 30});
    const auto cloud =
        test::put(view.scene, test::points({{50, 50, 30}, {50, 50, 29}, {20, 50, -9}, {19.9F, 50, -9}}));
    CHECK(view.objects(view.whole) == test::Objects{ball, wall, peeping, cloud});
    CHECK(view.faces(cloud, view.whole) == test::Numbers{0, 3});
}

TEST_CASE("An analytic shape that lies between two rows of samples is found all along its length") {
    // Each shape reaches from x = 50 to x = 250 along y = 50, and is a hundredth of a pixel high.
    test::FlatView view(300, 100);
    const glm::mat4 centered = test::moved(150, 50, 0);
    const glm::mat4 needle = centered * test::scaled(100, 0.005F, 0.005F);
    const float diagonal = std::sqrt(0.5F);
    const rp::Aabb<float> cube{glm::vec3(-1), glm::vec3(1)};
    const std::vector<std::function<rp::ObjectId()>> shapes{
        [&] {
            return test::put(view.scene, rp::Sphere<float>{{0, 0, 0}, 1}, needle);
        },
        [&] {
            return test::put(view.scene, rp::Disc<float>{{0, 0, 0}, {0, 0, 1}, 1}, needle);
        },
        [&] { return test::put(view.scene, cube, needle); },
        [&] {
            return test::put(view.scene, cube, glm::rotate(needle, glm::half_pi<float>(), {0, 0, 1}));
        },
        [&] {
            return test::put(view.scene, rp::Capsule<float>{{0, -0.5F, 0}, {0, 0.5F, 0}, 1}, needle);
        },
        [&] {
            return test::put(view.scene, rp::Capsule<float>{{50, 50, 9}, {250, 50, -9}, 0.005F});
        },
        [&] {
            return test::put(view.scene, rp::Triangle<float>{{50, 50, 0}, {250, 50, 0}, {250, 50.01F, 0}});
        },
        [&] {
            return test::put(view.scene, rp::Triangle<float>{{50, 50, 0}, {250, 50, 0}, {99, 50.01F, 0}});
        },
        [&] {
            // This is a square plate that is seen edge-on, across its diagonal.
            const float half = 100 * diagonal;
            return test::put(view.scene, rp::OrientedBox<float>{{150, 50, 0},
                                                                {half, 0.005F, half},
                                                                {diagonal, 0, diagonal},
                                                                {0, 1, 0},
                                                                {-diagonal, 0, diagonal}});
        }};
    const std::size_t number = GENERATE_COPY(range<std::size_t>(0, 9));
    const rp::ObjectId thin = shapes.at(number)();
    for (const double x : {55.0, 111.0, 150.0, 244.0}) {
        CAPTURE(number, x);
        CHECK(view.objects(rp::Region::rectangle({x - 2, 41}, {x + 2, 53})) == test::Objects{thin});
        CHECK(view.objects(rp::Region::circle({x, 48}, 3), rp::Visibility::through) == test::Objects{thin});
        CHECK(view.objects(rp::Region::rectangle({x - 2, 41}, {x + 2, 49.9})).empty());
        const auto picked = rp::pick(view.camera, {x, 47}, view.scene, {.radius = 4});
        REQUIRE(picked);
        CHECK(std::abs(picked->distance - 3) < 0.02);
    }
    const auto is_enclosed_by = [&](double right) {
        return !rp::select_objects(view.camera, rp::Region::rectangle({45, 41}, {right, 53}), view.scene,
                                   {.containment = rp::Containment::enclosed})
                    ->empty();
    };
    CHECK(is_enclosed_by(255));
    CHECK_FALSE(is_enclosed_by(180));
}

TEST_CASE(
    "Analytic shapes are drawn wherever a ray finds them first, however they are nested and stretched") {
    constexpr int side = 96;
    test::Random random(GENERATE(range(1U, 9U)));
    const glm::vec3 eye(random.direction() * random.between(1.5, 6));
    const glm::mat4 projection = random.chance(0.5) ? glm::perspectiveRH_NO(1.1F, 1.0F, 0.1F, 50.0F)
                                                    : glm::orthoRH_NO(-3.0F, 3.0F, -3.0F, 3.0F, 0.1F, 50.0F);
    const auto camera = *rp::Camera<float>::create(projection * glm::lookAtRH(eye, {0, 0, 0}, {0, 1, 0}),
                                                   {rp::opengl, {side, side}, {side, side}});
    rp::Scene<float> scene;
    const auto add = [&](const auto& shape) {
        const glm::mat4 transform(test::any_transform(random, 2));
        test::put(scene, shape, transform);
        test::put(scene, shape, transform * test::scaled(0.98F, 1.01F, 0.97F));
    };
    for (int i = 0; i < 2; ++i) {
        add(rp::Sphere<float>{random.point<float>(0.3), 0.5F});
        add(rp::Capsule<float>{random.point<float>(1), random.point<float>(1), 0.1F});
        add(rp::Aabb<float>{{-0.5F, -0.2F, 0.1F}, {0.3F, 0.4F, 0.3F}});
        add(rp::Disc<float>{random.point<float>(0.3), random.point<float>(1), 0.6F});
        add(rp::Triangle<float>{random.point<float>(1), random.point<float>(1), random.point<float>(1)});
    }
    const auto image = rp::draw_ids(camera, scene);
    int covered = 0;
    for (int pixel = 0; pixel < side * side; ++pixel) {
        const rp::WindowPoint cursor{pixel % side + 0.5, static_cast<int>(pixel / side) + 0.5};
        const auto first = rp::closest_hit(*camera.ray(cursor), scene);
        const auto drawn = rp::pick_id(camera, cursor, image->view());
        REQUIRE(drawn.has_value() == first.has_value());
        if (first && drawn->id != rp::image_id(first->object)) {
            // Two surfaces cross here, and either may win.
            const auto second = rp::closest_hit(*camera.ray(cursor), scene, {.ignore = {first->object}});
            REQUIRE((second && second->t - first->t < 1e-5F));
        }
        covered += first ? 1 : 0;
    }
    CHECK(covered > side * side / 20);
}
