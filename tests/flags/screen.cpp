// The rasteriser leaves no crack in a closed mesh, whatever the flags.
#include <raypick/select/draw_ids.hpp>
#include <raypick/select/select_elements.hpp>

#include "support/cameras.hpp"
#include "support/scenes.hpp"

TEST_CASE("From inside a closed mesh, every pixel is drawn and nothing outside is seen") {
    rp::Scene<float> scene;
    // The box's edges and diagonals pass through samples.
    const auto room = test::put(
        scene, test::tree_of(GENERATE(subdivided(subdivided(support::box(glm::vec3(-1), glm::vec3(1)))),
                                      support::pebble(3))));
    test::put(scene, test::tree_of(support::pebble(2)), test::scaled(3, 3, 3));
    const auto camera = test::square_camera(0.01, 65);
    const auto region = rp::Region::rectangle({0, 0}, {65, 65});
    const rp::IdImage image = *rp::draw_ids(camera, scene);
    CHECK(std::all_of(image.texels.begin(), image.texels.end(),
                      [&](const rp::IdTexel& texel) { return texel.id == rp::image_id(room); }));
    const auto faces = *rp::select_all_elements(camera, region, scene);
    CHECK(faces.size() >= 32);
    CHECK(std::all_of(faces.begin(), faces.end(),
                      [&](const rp::ObjectElement& face) { return face.object == room; }));
}
