#include "support/flat_view.hpp"
#include "support/seeded_view.hpp"

TEST_CASE("A kept view answers as the plain calls do") {
    for (unsigned round = 0; round < 9; ++round) {
        test::Random random(100 + round);
        test::SeededView seeded(random, test::projections().at(round));
        test::put(seeded.scene, rp::Sphere<float>{{1, 0, 2}, 0.8F});
        test::put(seeded.scene, test::lines(support::pebble(1).positions), test::scaled(3, 3, 3));
        if (round % 2 == 1) {
            seeded.add_section(random);
            seeded.cull_back_faces();
        }
        if (round % 4 == 2) {
            seeded.cut_out_stripes();
        }
        const rp::SelectOptions<float> options{
            static_cast<rp::Containment>(round % 3),
            round == 7 ? rp::Visibility::through : rp::Visibility::visible_only, seeded.filter};
        const auto& camera = seeded.camera;
        const auto& scene = seeded.scene;
        rp::SceneView view(scene, options);
        for (int ask = 0; ask < 6; ++ask) {
            CAPTURE(round, ask);
            const rp::Region region =
                test::SeededRegion(random, static_cast<oracle::Area::Kind>(ask % 3)).region;
            CHECK(*rp::select_objects(camera, region, view) ==
                  *rp::select_objects(camera, region, scene, options));
            for (int i = 0; i < 3; ++i) {
                const auto& object = seeded.objects[random.below(seeded.objects.size())];
                const auto mesh = object.model.view();
                CHECK(*rp::select_elements(camera, region, view, object.id) ==
                      *rp::select_elements(camera, region, scene, object.id, options));
                CHECK(*rp::select_vertices(camera, region, view, object.id, mesh) ==
                      *rp::select_vertices(camera, region, scene, object.id, mesh, options));
                CHECK(*rp::select_edges(camera, region, view, object.id, mesh) ==
                      *rp::select_edges(camera, region, scene, object.id, mesh, options));
            }
            CHECK(*rp::select_all_elements(camera, region, view) ==
                  *rp::select_all_elements(camera, region, scene, options));
        }
    }
}

TEST_CASE("A kept view is never stale") {
    test::FlatView flat(100, 100);
    const auto back = flat.card({20, 20}, {80, 80}, 0);
    rp::SceneView view(flat.scene, {.filter = {.layers = 1}});
    const auto brush = rp::Region::circle({50, 50}, 10);
    const auto seen = [&] { return *rp::select_objects(flat.camera, brush, view); };
    CHECK(seen() == test::Objects{back});

    support::Model model = support::quad({30, 30, 5}, {40, 0, 0}, {0, 40, 0});
    const rp::ShapeId shape = flat.scene.add_shape(test::tree_of(model));
    const rp::ObjectId front = *flat.scene.add_object(shape);
    const test::Objects in_front{front};
    const test::Objects behind{back};
    CHECK(seen() == in_front);
    flat.scene.set_visible(front, false);
    CHECK(seen() == behind);
    flat.scene.set_visible(front, true);
    CHECK(seen() == in_front);
    flat.scene.set_layers(front, 2);
    CHECK(seen() == behind);
    flat.scene.set_layers(front, 1);
    CHECK(seen() == in_front);
    flat.scene.set_transform(front, test::moved(0, 0, -9));
    CHECK(seen() == behind);
    for (glm::vec3& position : model.positions) {
        position.z = 20;
    }
    flat.scene.refit(shape, model.view());
    CHECK(seen() == in_front);

    const rp::Camera<float> camera = flat.camera;
    flat.camera = *rp::Camera<float>::create(test::scaled(1, 1, -1),
                                             glm::orthoRH_NO(0.0F, 100.0F, 0.0F, 100.0F, -100.0F, 100.0F),
                                             camera.screen());
    CHECK(seen() == behind);
    flat.camera = camera;
    CHECK(seen() == in_front);
    flat.scene.remove_object(front);
    CHECK(seen() == behind);

    // Another scene in its place, which has had as many edits.
    test::FlatView first(100, 100);
    test::FlatView second(100, 100);
    first.card({20, 20}, {80, 80}, 0);
    second.card({0, 0}, {5, 5}, 0);
    rp::SceneView of_first(first.scene);
    CHECK(rp::select_objects(first.camera, brush, of_first)->size() == 1);
    first.scene = std::move(second.scene);
    CHECK(rp::select_objects(first.camera, brush, of_first)->empty());
}

TEST_CASE("A kept view serves a screen that is larger than it can keep") {
    test::FlatView flat(7680, 4320);
    std::vector<rp::ObjectId> cards;
    for (int i = 0; i < 40; ++i) {
        const glm::vec2 at(190 * i + 7, 4300 - 107 * i);
        cards.push_back(flat.card(at, at + 5.0F, 0));
        flat.card(at + 1.0F, at + 4.0F, -1);
    }
    rp::SceneView view(flat.scene);
    for (int ask = 0; ask < 2; ++ask) {
        CHECK(*rp::select_objects(flat.camera, flat.whole, view) == test::Objects(cards));
        CHECK(*rp::select_objects(flat.camera, rp::Region::rectangle({7400, 4000}, {7680, 4320}), view) ==
              test::Objects{cards.back()});
    }
}
