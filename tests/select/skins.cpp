// Questions on the screen get the same answers from a posed skin as from a mesh that was skinned first.
#include <raypick/select/draw_ids.hpp>
#include <raypick/select/pick.hpp>
#include <raypick/select/select_elements.hpp>
#include <raypick/select/select_objects.hpp>
#include <raypick/select/snap.hpp>

#include "support/cameras.hpp"
#include "support/skins.hpp"

TEST_CASE("A posed skin is drawn, picked, snapped to and selected as its skinned vertices are") {
    test::Random random(8);
    const test::AwkwardSkin<float> skin(random, 8, 24);
    const auto camera = test::square_camera(0.1, 300, test::moved(0, -0.9F, -1.8F));
    rp::Scene<float> scene;
    rp::Scene<float> fresh;
    const rp::ShapeId shape = scene.add_shape(*rp::SkinnedMesh<float>::build(skin.view(), skin.options()));
    std::vector<rp::ObjectId> objects;
    for (const glm::mat4& transform :
         {test::moved(-0.4F, 0, -0.3F), test::moved(0.3F, 0, 0) * test::scaled(-1, 1, 1)}) {
        objects.push_back(*scene.add_object(shape, transform));
        test::put(fresh, test::tree_of(skin.figure.model), transform);
    }
    // The view must notice each new pose.
    rp::SceneView<float> view(scene);
    int picked = 0;
    int centered = 0;
    for (int step = 0; step < 8; ++step) {
        CAPTURE(step);
        for (const rp::ObjectId object : objects) {
            REQUIRE(scene.set_pose(object, skin.any_pose(random).view()));
            const support::Model model{test::baked(scene, object, skin.view()), skin.figure.model.indices};
            // A refit keeps the same leaves. The allowance for a sample on an edge follows the size of its
            // leaf.
            REQUIRE(fresh.refit(fresh.info(object)->shape, model.view()));
        }
        const rp::IdImage image = *rp::draw_ids(camera, scene);
        const rp::IdImage expected = *rp::draw_ids(camera, fresh);
        CHECK(std::equal(image.texels.begin(), image.texels.end(), expected.texels.begin(),
                         expected.texels.end(), [](const rp::IdTexel& a, const rp::IdTexel& b) {
                             return a.id == b.id && a.primitive == b.primitive;
                         }));

        const rp::Region region =
            rp::Region::circle({random.between(130, 170), random.between(110, 170)}, 45);
        const auto elements = *rp::select_all_elements(camera, region, fresh);
        CHECK(elements.size() > 50);
        CHECK((*rp::select_all_elements(camera, region, view) == elements));
        const rp::SelectOptions<float> through{.visibility = rp::Visibility::through};
        CHECK((*rp::select_edges(camera, region, scene, objects[0], skin.view(), through) ==
               *rp::select_edges(camera, region, fresh, objects[0], skin.view(), through)));
        CHECK((*rp::select_vertices(camera, region, scene, objects[1], skin.view()) ==
               *rp::select_vertices(camera, region, fresh, objects[1], skin.view())));
        // A circle of a pixel holds the centre only if the bounds are the vertices' own.
        const support::Model first{test::baked(scene, objects[0], skin.view()), {}};
        const glm::vec3 center = first.bounds().center() + glm::vec3(-0.4F, 0, -0.3F);
        const rp::Region at_center = rp::Region::circle(camera.project(center).value().window, 1);
        const rp::SelectOptions<float> by_center{.containment = rp::Containment::center,
                                                 .visibility = rp::Visibility::through};
        CHECK(*rp::select_objects(camera, at_center, scene, by_center) ==
              *rp::select_objects(camera, at_center, fresh, by_center));
        centered += rp::select_objects(camera, at_center, scene, by_center)->contains(objects[0]) ? 1 : 0;
        for (int round = 0; round < 20; ++round) {
            const rp::WindowPoint cursor{random.between(90, 210), random.between(70, 230)};
            const auto pick = rp::pick(camera, cursor, scene, {.radius = 6});
            const auto expected_pick = rp::pick(camera, cursor, fresh, {.radius = 6});
            REQUIRE(pick.has_value() == expected_pick.has_value());
            CHECK((!pick || test::gap(pick->position, expected_pick->position) < 1e-6));
            const auto snap = rp::snap(camera, cursor, scene);
            const auto expected_snap = rp::snap(camera, cursor, fresh);
            REQUIRE(snap.has_value() == expected_snap.has_value());
            CHECK((!snap || test::gap(snap->position, expected_snap->position) < 1e-6));
            picked += pick ? 1 : 0;
        }
    }
    CHECK(picked > 50);
    CHECK(centered > 0);
}
